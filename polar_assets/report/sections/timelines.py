"""The monthly scores, each beside what chance would give and beside the month's volume."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from polar_assets.report import digits, drawing
from polar_assets.report.blocks import Block, Column, Figure, Note, Table
from polar_assets.report.drawing import BLUE, GREY, INK, ORANGE, PALE, position
from polar_assets.report.labels import LABELS
from polar_assets.report.results import Community
from polar_core.analysis.finding import sentences
from polar_core.graph.replies import WEIGHTINGS

PAPER_SCORES = ("eigen_sign", "frustration")
VERDICTS = {"two_camps": BLUE, "one_camp": ORANGE, "no_evidence": INK, "too_little_data": GREY}
ALIGNMENT = Column(
    "Alignment (95% interval)",
    digits.with_interval(),
    *("alignment", "alignment_low", "alignment_high"),
)


def blocks(community: Community) -> Iterator[Block]:
    scores = community.rows("polarization_scores")
    if scores["eigen_sign"].isna().all():
        reason = "No month has a reply that agrees or disagrees."
        yield community.study.gap("The monthly scores", "polarization_scores", reason)
        return
    yield Note(
        sentences(
            "Camp alignment is how much more users agree inside their camp than across camps: 0 "
            "with no camps and 1 with perfect ones, however busy the month. It is measured on "
            "ties that played no part in finding the camps.",
            "The stance model's errors shrink it, so read it as a floor."
            if community.study.settings["stance.source"] == "model"
            else "",
        )
    )
    yield _alignment(community)
    yield Figure(
        "paper_scores",
        "The paper's two scores, against shuffled signs",
        "The grey band holds 95% of the scores that the same month's network gets with its signs "
        "shuffled. A score inside it reflects the network's size and shape, and says nothing of "
        "camps. By chance, one month in twenty lies outside. A higher frustration score means "
        "fewer ties that contradict the best split into two.",
        partial(_draw_paper_scores, community),
        height=4.4,
        paper="Section 4.2",
    )
    yield _monthly_alignment(community)
    yield _monthly_scores(scores)
    yield _agreement(community)


def _alignment(community: Community) -> Figure:
    months = community.monthly("polarization_scores", weights="continuous")
    changes = community.rows("findings", question="change", answer="yes")["month"].dropna()
    has_pooled, has_own = (months[name].notna().any() for name in ("alignment_pooled", "alignment"))
    has_values = has_pooled or has_own
    return Figure(
        "alignment",
        "Camp alignment, each month's verdict, and volume",
        sentences(
            "" if has_values else "No month has an alignment to draw.",
            "A dot measures the month against camps found in the other months."
            if has_pooled
            else "",
            "A diamond marks a month that shows two camps by itself." if has_own else "",
            "Intervals are 95%, and ups and downs within them may be noise." if has_values else "",
            "A month's verdict is not corrected for looking at many months, so a lone one may be "
            "chance: rely on the answers above. Too little data means that even strong camps "
            "could not have been seen.",
        ),
        partial(_draw_alignment, months, changes, community.capture_changes, has_values),
        height=4.3 if has_values else 2.1,
    )


def _draw_alignment(
    months: pd.DataFrame,
    changes: pd.Series,
    capture_changes: list[pd.Timestamp],
    has_values: bool,
    canvas: Canvas,
) -> None:
    heights = [3.2, 1, 0.9] if has_values else [1, 1]
    *top, verdicts, replies = canvas.subplots(len(heights), sharex=True, height_ratios=heights)
    for axes in top:
        _draw_estimates(axes, months, changes)
        drawing.mark_capture_changes(axes, capture_changes)
        drawing.legend(canvas, axes)
    for row, (verdict, colour) in enumerate(VERDICTS.items()):
        at = position(months.index[months["verdict"] == verdict])
        verdicts.axhline(row, color=PALE, linewidth=0.5, zorder=0)
        verdicts.plot(at, [row] * len(at), "s", color=colour, markersize=min(5, 300 / len(months)))
    verdicts.set_yticks(range(len(VERDICTS)), [LABELS[verdict] for verdict in VERDICTS])
    verdicts.set_ylim(len(VERDICTS) - 0.4, -0.6)
    drawing.volume(replies, months["n_replies"])
    replies.set_ylabel("Replies")
    drawing.month_axis(replies, months.index)


def _draw_estimates(axes: Axes, months: pd.DataFrame, changes: pd.Series) -> None:
    axes.axhline(0, color=GREY, linewidth=0.7)
    if months["alignment_pooled"].notna().any():
        low, high = months["alignment_pooled_low"], months["alignment_pooled_high"]
        drawing.band(axes, low, high, BLUE, alpha=0.18)
        # A line suggests a trend, so the dots are joined only if the findings report a change.
        look = {"label": "Camps from the other months", "linestyle": "-" if len(changes) else ""}
        drawing.line(axes, months["alignment_pooled"], BLUE, **look)
    if len(own := months.dropna(subset="alignment")):
        at = position(own.index) + 0.2
        axes.vlines(at, own["alignment_low"], own["alignment_high"], ORANGE, linewidth=1)
        axes.plot(at, own["alignment"], "D", color=ORANGE, label="Camps from the month alone")
    for month in changes:
        previous = months["alignment_pooled"][months.index < month].last_valid_index()
        start, end = position(previous) + 0.5, position(month) - 0.5
        if start < end:
            axes.axvspan(start, end, color=PALE, linewidth=0, label="The change lies in this gap")
        else:
            axes.axvline(end, color=INK, linestyle=":", label="Date of the change")
    axes.set_ylim(min(axes.get_ylim()[0], -0.05), 1.05)
    axes.set_ylabel("Camp alignment")


def _draw_paper_scores(community: Community, canvas: Canvas) -> None:
    grid = canvas.subplots(3, 2, sharex=True, sharey="row", height_ratios=[3, 3, 1.2])
    for (*panels, replies), weights in zip(grid.T, WEIGHTINGS, strict=True):
        months = community.monthly("polarization_scores", weights=weights)
        for axes, score in zip(panels, PAPER_SCORES, strict=True):
            low, high = months[f"{score}_null_low"], months[f"{score}_null_high"]
            drawing.line(axes, months[score], BLUE, label="Observed", markersize=2.5, linewidth=1)
            drawing.band(axes, low, high, PALE, label="Shuffled signs, middle 95%")
        drawing.volume(replies, months["n_replies"])
        panels[0].set_title(f"{LABELS[weights]} ties")
    for axes, name in zip(grid[:, 0], [*map(digits.label, PAPER_SCORES), "Replies"], strict=True):
        axes.set_ylabel(name)
    drawing.month_axis(grid[-1, 0], community.study.months, n_ticks=5)
    drawing.legend(canvas, grid[0, 0])


def _monthly_alignment(community: Community) -> Table:
    pooled = ("alignment_pooled", "alignment_pooled_low", "alignment_pooled_high")
    return Table(
        "monthly_alignment",
        "Alignment by month",
        "Continuous ties. A tie joins two users whose replies agree or disagree on balance. The "
        "p-value belongs to the month alone, and is not corrected.",
        community.rows("polarization_scores", weights="continuous"),
        [
            Column("Month", digits.month, "month"),
            Column("Replies", digits.count, "n_replies"),
            Column("Users", digits.count, "n_users"),
            Column("Ties", digits.count, "n_edges"),
            Column("Verdict", digits.label, "verdict"),
            Column("p", digits.p_value, "p_value"),
            ALIGNMENT,
            Column("With camps from the other months", digits.with_interval(), *pooled),
        ],
        folded=True,
    )


def _monthly_scores(scores: pd.DataFrame) -> Table:
    against_shuffled = digits.with_interval(digits.precise)
    return Table(
        "monthly_scores",
        "The paper's scores by month",
        "Frustrated ties contradict the best split that was found. No split has fewer than the "
        "lower bound, so where the two are equal the split is proved to be the best.",
        scores.sort_values(["weights", "month"]),
        [
            Column("Month", digits.month, "month"),
            Column("Ties", digits.label, "weights"),
            *(
                Column(
                    f"{LABELS[score]} (shuffled signs)",
                    against_shuffled,
                    *(score, f"{score}_null_low", f"{score}_null_high"),
                )
                for score in PAPER_SCORES
            ),
            Column("Frustrated ties", digits.count, "frustrated_edges"),
            Column("Lower bound", digits.count, "lower_bound"),
        ],
        folded=True,
    )


def _agreement(community: Community) -> Block:
    rows = community.rows("measure_agreement")
    if rows["pearson_r"].isna().all():
        reason = sentences(*rows["note"].dropna().unique())
        return community.study.gap("The agreement of the two scores", "measure_agreement", reason)
    return Table(
        "measure_agreement",
        "How closely the two scores follow each other",
        "Correlations over the months. Two scores that both follow volume agree for that reason "
        "alone, so the third correlation first subtracts what shuffled signs give.",
        rows,
        [
            Column("Ties", digits.label, "weights"),
            Column("Months", digits.count, "n_months"),
            Column("Pearson", digits.fixed, "pearson_r"),
            Column("Spearman", digits.fixed, "spearman_r"),
            Column("Pearson, net of shuffled signs", digits.fixed, "excess_pearson_r"),
            Column("Eigen-Sign with log volume", digits.fixed, "eigen_sign_volume_r"),
            Column("Frustration with log volume", digits.fixed, "frustration_volume_r"),
        ],
        notes="note",
        paper="Appendix D",
    )
