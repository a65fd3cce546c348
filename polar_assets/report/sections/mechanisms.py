"""Whether extreme replies reinforce the camps, and what removing them does."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Canvas

from polar_assets.report import digits, drawing
from polar_assets.report.blocks import Block, Column, Figure, Table
from polar_assets.report.drawing import BLUE, GREY, INK, PALE, VERMILION
from polar_assets.report.labels import LABELS, in_reading_order
from polar_assets.report.results import Community, where
from polar_assets.report.sections.language import why_no_language

_SHARE = digits.beside(digits.percent, digits.percent)
_EXTREME = {
    "toxicity": ("toxic replies", "a toxicity of {} or more"),
    "scalar_intensity": ("replies with an extreme claim", "a term with an intensity above {}"),
}
_REMOVALS = {
    "delta_targeted": ("The most extreme ties", VERMILION),
    "delta_random": ("Random ties", PALE),
    "delta_matched": ("Random ties of like weight", BLUE),
}


def blocks(community: Community) -> Iterator[Block]:
    gap = community.study.gap
    mechanisms = in_reading_order(community.rows("edge_mechanisms"), "feature", "mechanism")
    if mechanisms.empty:
        reason = why_no_language(community, "No tie has a toxicity or scalar score.")
        yield gap("The role of extreme replies", "edge_mechanisms", reason)
    for feature, rows in mechanisms.groupby("feature", sort=False):
        yield _mechanisms(feature, rows)
    if len(sweep := community.rows("threshold_sweep")):
        yield _sweep(sweep)
    ablation = in_reading_order(community.rows("ablation_results"), "target", "feature")
    if ablation["delta_targeted"].notna().any():
        yield from _ablation(ablation)
    elif len(mechanisms):
        reason = "No month has enough ties to remove a share of them."
        yield gap("The effect of removing extreme ties", "ablation_results", reason)


def _mechanisms(feature: str, rows: pd.DataFrame) -> Table:
    replies, rule = _EXTREME[feature]
    groups, mean_weights = {}, []
    for group in ("normal", "extreme"):
        own = where(rows, reply_group=group).set_index("mechanism")
        shares = own[["n_replies", "share", "share_shuffled"]]
        shares.loc["All that blur"] = shares[~own["is_aligned"]].sum(min_count=1)
        groups[group] = shares.add_prefix(f"{group}_")
        if pd.notna(weight := own["group_mean_abs_weight"].iloc[0]):
            mean_weights.append(f"{digits.fixed(weight)} for {group} replies")
    effect = own["is_aligned"].map({True: "Reinforces", False: "Blurs"}).rename("effect")
    table = pd.concat([*groups.values(), effect], axis=1).fillna({"effect": ""}).reset_index()
    table.insert(0, "community", rows["community"].iloc[0])
    return Table(
        f"mechanisms_{feature}",
        f"Do {replies} reinforce the camps or blur them?",
        f"An extreme reply has {rule.format(rows['threshold'].iloc[0])}. The camps are each "
        "month's Eigen-Sign split, which is fitted to these same ties and makes most of them "
        "look reinforcing: read each share against the one in brackets. Neutral replies, and users "
        "outside a month's largest connected group, are not counted. Mean absolute weight: "
        f"{', '.join(mean_weights) or digits.MISSING}.",
        table,
        [
            Column("Reply", digits.label, "mechanism"),
            Column("Effect", digits.text, "effect"),
            *(
                column
                for group in groups
                for column in [
                    Column(f"{group.capitalize()} replies", digits.count, f"{group}_n_replies"),
                    Column(
                        "Share (signs shuffled)",
                        _SHARE,
                        f"{group}_share",
                        f"{group}_share_shuffled",
                    ),
                ]
            ),
        ],
        paper="Tables 3 and 4",
    )


def _sweep(rows: pd.DataFrame) -> Table:
    def against_shuffled(heading: str, write: Callable[[float], str], name: str) -> Column:
        both = digits.beside(write, write)
        return Column(heading, both, name, f"{name}_shuffled")

    return Table(
        "threshold_sweep",
        "Blurring as the toxicity threshold rises",
        "In brackets is what shuffled signs give. "
        "Lift is the toxic replies' blurring share over the others'. The gap is the others' share "
        "of weight that reinforces the camps, minus the toxic replies'. These are descriptions "
        "with no test behind them, and they are unsteady where toxic replies are few.",
        rows,
        [
            Column("Threshold", digits.fixed, "threshold"),
            Column("Toxic replies", digits.count, "n_extreme"),
            against_shuffled("Toxic that blur", digits.percent, "blur_extreme"),
            against_shuffled("Others that blur", digits.percent, "blur_normal"),
            against_shuffled("Lift", digits.fixed, "lift"),
            against_shuffled("Gap", partial(digits.fixed, places=3), "alignment_gap"),
        ],
        paper="Table 5",
    )


def _ablation(rows: pd.DataFrame) -> Iterator[Block]:
    yield Figure(
        "ablation",
        "What removing the most extreme ties does to each score",
        "Mean change over the months, with standard errors. Removing any ties moves the scores, "
        "and removing heavy ones moves Eigen-Sign more. Extreme ties matter only as far as they "
        "differ from random ones of like weight.",
        partial(_draw_ablation, rows),
        height=0.7 + 1.7 * rows["feature"].nunique(),
        paper="Figure 4",
    )
    yield Table(
        "ablation",
        "The same changes, with paired tests",
        "The mean score before removal, and its mean change under each kind of removal. The paper "
        "tests against random ties, without a correction. The corrected p-value is that "
        "of the test against ties of like weight, and is bold where it supports a difference.",
        rows,
        [
            Column("Score", digits.label, "target"),
            Column("Ranked by", digits.label, "feature"),
            Column("Removed", "{:.0%}".format, "fraction"),
            Column("Months", digits.count, "n_months"),
            Column("Before", digits.precise, "baseline"),
            Column("Extreme", digits.change, "delta_targeted", "baseline"),
            Column("Random", digits.change, "delta_random", "baseline"),
            Column("Like weight", digits.change, "delta_matched", "baseline"),
            Column("Paper's p", digits.p_value, "p_value"),
            Column("Corrected p", digits.corrected_p, "p_adjusted"),
        ],
        notes="note",
        paper="Table 6",
    )


def _draw_ablation(rows: pd.DataFrame, canvas: Canvas) -> None:
    features, targets = rows["feature"].unique(), rows["target"].unique()
    fractions = np.sort(rows["fraction"].unique())
    grid = canvas.subplots(len(features), len(targets), sharex=True, sharey="col", squeeze=False)
    for (feature, target), axes in zip(product(features, targets), grid.flat, strict=True):
        cuts = where(rows, feature=feature, target=target)
        at = np.searchsorted(fractions, cuts["fraction"])
        for offset, (name, (removed, colour)) in enumerate(_REMOVALS.items(), -1):
            change, error = cuts[name], cuts[f"{name}_se"]
            axes.bar(at + offset / 4, change, 0.23, color=colour, label=removed)
            axes.vlines(at + offset / 4, change - error, change + error, INK, linewidth=1)
        axes.axhline(0, color=GREY, linewidth=0.7)
        axes.set_title(f"{LABELS[target]}, ties ranked by {LABELS[feature].lower()}")
        drawing.few_ticks(axes.yaxis)
    for axes in grid[-1]:
        axes.set_xticks(
            range(len(fractions)), [f"{fraction:.0%} removed" for fraction in fractions]
        )
    for axes in grid[:, 0]:
        axes.set_ylabel("Change in the score")
    drawing.legend(canvas, grid[0, 0])
