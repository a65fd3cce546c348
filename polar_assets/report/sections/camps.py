"""Camps over longer periods: how strong they are, how many, and what they talk about."""

from collections.abc import Iterator
from functools import partial

from polar_assets.report import digits
from polar_assets.report.blocks import Block, Column, Note, Table
from polar_assets.report.results import Community, where
from polar_assets.report.sections.timelines import ALIGNMENT
from polar_core.analysis.features import SIGNIFICANCE
from polar_core.analysis.finding import counted

_SIDES = {1: "Larger", -1: "Smaller"}
_PERIOD_COLUMNS = [
    Column("Period", digits.label, "period"),
    Column("Replies", digits.count, "n_replies"),
    Column("Verdict", digits.label, "verdict"),
    Column("p", digits.p_value, "p_value"),
    ALIGNMENT,
    *(
        Column(
            f"Within the {side} side (users)",
            digits.beside(digits.fixed, digits.count),
            *(f"{side}_camp_cohesion", f"{side}_camp_users"),
        )
        for side in ("larger", "smaller")
    ),
    Column("Between the sides", digits.fixed, "agreement_across"),
]


def blocks(community: Community) -> Iterator[Block]:
    periods = community.rows("period_scores")
    if periods.empty:
        yield community.study.gap("The camps", "period_scores", "There are no usable replies.")
        return
    yield Table(
        "camps",
        "Camps over the whole study and by year",
        "A longer period has more ties, so it can show camps that no single month does. The "
        "last three columns say how well each side holds together: the mean sign of held-out "
        "replies, from −1 (all disagree) to 1 (all agree). The p-values are not corrected for the "
        "number of periods, and a small one alone does not make two camps.",
        periods[periods["span"] != "quarter"].sort_values(["span", "period"]),
        _PERIOD_COLUMNS,
    )
    yield Table(
        "camps_by_quarter",
        "Camps by quarter",
        "The columns are those of the table above.",
        where(periods, span="quarter"),
        _PERIOD_COLUMNS,
        folded=True,
    )
    yield _number_of_camps(community)
    yield from _words(community)


def _number_of_camps(community: Community) -> Block:
    rows = community.rows("camp_counts")
    if len(rows) < 2:
        reason = "There are too few ties to hold some out."
        return community.study.gap("The number of camps", "camp_counts", reason)
    sizes = community.study.query(
        "select count(*) as n from camp_memberships where community = ? and camp_number > 0 "
        "group by camp_number order by camp_number",
        community.name,
    )["n"]
    outcome = "Chosen"
    if len(sizes) > 2:
        outcome += f": {' + '.join(map(digits.count, sizes))} users"
    gain = partial(digits.fixed, places=4)
    return Table(
        "number_of_camps",
        "Could there be more than two camps?",
        "The whole study's ties, split into each number of camps, where 1 stands for no split. The "
        "gain is how much better a split predicts held-out signs. Camps are distinct when each "
        "agrees clearly more with itself than with any other (for two, by the verdict above). Of "
        "the distinct splits, the one with the largest gain is chosen.",
        rows.assign(
            camps_distinct=rows["camps_distinct"].astype("boolean").mask(rows["n_camps"] == 1),
            outcome=[outcome if chosen else "" for chosen in rows["chosen"]],
        ),
        [
            Column("Camps", digits.text, "n_camps"),
            Column(
                "Held-out gain (standard error)",
                digits.beside(gain, gain),
                *("held_out_gain", "held_out_gain_se"),
            ),
            Column("Distinct", digits.yes_or_no, "camps_distinct"),
            Column("Outcome", digits.text, "outcome"),
        ],
        paper="Limitations",
    )


def _words(community: Community) -> Iterator[Block]:
    words = community.rows("camp_words").sort_values("rank")
    if words.empty:
        reason = "It takes two camps over the whole study, and words that ten of their users share."
        yield community.study.gap("What sets the camps apart", "camp_words", reason)
        return
    is_shareable = words["is_shareable"].eq(True)
    if n_withheld := int((~is_shareable).sum()):
        yield Note(
            f"Of the {counted(len(words), 'distinctive word')}, this report leaves out "
            f"{n_withheld:,} that could be names, since they are rare in general use or match "
            "an author's. The warehouse's camp_words lists them all."
        )
    words = words[is_shareable]
    if words.empty:
        return
    words = words.assign(side=words["camp"].map(_SIDES)).sort_values("side", kind="stable")
    sizes = community.study.query(
        "select count(*) as n from user_sides where community = ? and camp != 0 "
        "group by camp order by camp desc",
        community.name,
    )["n"]
    split = (
        f"The sides are those of user_sides ({' and '.join(map(digits.count, sizes))} users), "
        "which also weighs who answers whom, and so can differ from the split above."
    )
    clear = words[words["p_adjusted"] <= SIGNIFICANCE]
    if clear.empty:
        yield Note("No word shown here sets a side apart by more than chance would.")
    else:
        yield Table(
            "distinctive_words",
            "Words that set each side apart",
            f"Those with a corrected p-value of {SIGNIFICANCE} or less, the most distinctive "
            f"first. A side may use a word in order to attack it. {split}",
            clear.groupby(["community", "side"], as_index=False).agg(words=("word", ", ".join)),
            [Column("Side", digits.label, "side"), Column("Words", digits.text, "words")],
        )
    yield Table(
        "camp_words",
        "Each side's most distinctive words, with their tests",
        "Log-odds with a prior, among words that at least ten authors use. Chance may have put a "
        f"word here unless its p-value is bold. {split}",
        words,
        [
            Column("Side", digits.label, "side"),
            Column("Word", digits.text, "word"),
            Column("Authors on this side", digits.count, "n_authors"),
            Column("On the other", digits.count, "n_authors_other"),
            Column("Log-odds", digits.fixed, "log_odds"),
            Column("Corrected p", digits.corrected_p, "p_adjusted"),
        ],
        folded=True,
    )
