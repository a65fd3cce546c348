"""The stances behind the ties: how often each occurs, where the model looks, and the weight."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure as Canvas

from polar_assets.report import digits
from polar_assets.report.blocks import Block, Column, Figure, Table
from polar_assets.report.drawing import BLUE, GREY, INK, VERMILION
from polar_assets.report.labels import LABELS, in_reading_order
from polar_assets.report.results import Community
from polar_core.analysis.finding import counted, sentences
from polar_core.text.weight import stance_weight

# Decimals add up to the same value in any order, and floats do not.
_STANCES = """
    select community,
        case
            when p_disagree > greatest(p_neutral, p_agree) then 'Disagree'
            when p_agree > greatest(p_neutral, p_disagree) then 'Agree'
            else 'Neutral'
        end as stance,
        count(*) as n_replies,
        sum(weight::decimal(18, 12))::double / count(*) as mean_weight,
        count(*) filter (seen_in_training) as n_seen_in_training
    from stance_edges where community = ? group by all order by mean_weight, stance
"""


def blocks(community: Community) -> Iterator[Block]:
    study = community.study
    stances = study.query(_STANCES, community.name)
    if stances.empty:
        yield study.gap("The stances", "stance_edges", "There are no usable replies.")
        return
    is_model = study.settings["stance.source"] == "model"
    seen = Column("Seen in training", digits.count, "n_seen_in_training")
    yield Table(
        "stances",
        "Replies by their most likely stance",
        f"From {'the stance model' if is_model else 'the labels in the input'}. The paper shows an "
        "example of each stance. This report quotes no post, so it counts them.",
        stances.assign(share=stances["n_replies"] / stances["n_replies"].sum()),
        [
            Column("Stance", digits.text, "stance"),
            Column("Replies", digits.count, "n_replies"),
            Column("Share", digits.percent, "share"),
            Column("Mean weight", digits.fixed, "mean_weight"),
            *([seen] if stances["n_seen_in_training"].any() else []),
        ],
        paper="Table 2",
    )
    rows = in_reading_order(community.rows("stance_attention"), "word_group")
    if rows["attention"].notna().any():
        yield from _attention(rows)
    else:
        notes = sentences(*rows["note"].dropna().unique()) or "No pair was sampled."
        reason = notes if is_model else "The stances come from the input, so no model read a post."
        yield study.gap("The stance model's attention", "stance_attention", reason)


def _attention(rows: pd.DataFrame) -> Iterator[Block]:
    def interval(name: str) -> tuple[str, str, str]:
        return name, f"{name}_low", f"{name}_high"

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        value, low, high = (rows[name] for name in interval("relative_attention"))
        axes.axvline(1, color=GREY, linewidth=0.7, linestyle="--")
        axes.hlines(range(len(rows)), low, high, BLUE)
        axes.plot(value, range(len(rows)), "o", color=BLUE, markersize=6)
        names = [
            f"{LABELS[row.word_group]} ({counted(row.n_pairs, 'pair')}"
            f"{', too few' if pd.isna(row.attention) else ''})"
            for row in rows.itertuples()
        ]
        axes.set_yticks(range(len(rows)), names)
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.set_xlim(left=0)
        axes.set_xlabel("Attention per token, as a multiple of the pair's average token")

    yield Figure(
        "attention",
        "Where the stance model looks",
        "Attention in the last layer, from the position that the classifier reads, on a sample of "
        "pairs, with 95% intervals. It describes the model, and does not show what decides a "
        "score.",
        draw,
        height=1.7,
        paper="Figure 7",
    )
    yield Table(
        "attention",
        "Attention per token",
        "The share of attention is the paper's measure. Every token of a short pair gets a larger "
        "share, so compare the groups on the multiple.",
        rows,
        [
            Column("Words", digits.label, "word_group"),
            Column("Pairs", digits.count, "n_pairs"),
            Column("Tokens", digits.count, "n_tokens"),
            Column(
                "Share (95% interval)",
                digits.with_interval(partial(digits.precise, n_digits=2)),
                *interval("attention"),
            ),
            Column("Multiple", digits.with_interval(), *interval("relative_attention")),
        ],
        notes="note",
        folded=True,
    )


def weight_surface() -> Figure:
    return Figure(
        "stance_weight",
        "The weight of a reply",
        "Weight = (p agree − p disagree) × (1 − p neutral). A reply that is probably neutral, or "
        "as likely to agree as to disagree, weighs almost nothing.",
        _draw_weights,
        height=2.9,
        from_study=False,
        paper="Figure 6",
    )


def _draw_weights(canvas: Canvas) -> None:
    axes = canvas.subplots()
    neutral, agreeing_part = np.meshgrid(*[np.linspace(0, 1, 25)] * 2)
    agree = (1 - neutral) * agreeing_part
    weight = stance_weight(1 - neutral - agree, neutral, agree)
    colours = LinearSegmentedColormap.from_list("stance", [VERMILION, "white", BLUE])
    levels = np.linspace(-1, 1, 22)  # an odd number of bands, so that the middle one is white
    surface = axes.contourf(neutral, agree, weight, levels, cmap=colours)
    axes.plot([0, 1], [1, 0], color=INK, linestyle="--", linewidth=0.8)
    axes.set(xlabel="Probability of neutral", ylabel="Probability of agreement", aspect=0.75)
    scale = axes.inset_axes((1.05, 0, 0.04, 1))
    canvas.colorbar(surface, scale, label="Weight", ticks=[-1, -0.5, 0, 0.5, 1])
