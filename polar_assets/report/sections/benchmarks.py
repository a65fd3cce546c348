"""How the paper's two measures do on graphs whose camps are known."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure as Canvas

from polar_assets.report import digits, drawing
from polar_assets.report.blocks import Block, Column, Figure, Note, Table
from polar_assets.report.drawing import BLUE, GREEN, ORANGE
from polar_assets.report.results import Results, where

_COMPARISONS = {
    "ari_between": "Eigen-Sign against frustration",
    "ari_eigen_sign": "Eigen-Sign against the planted camps",
    "ari_frustration": "Frustration against the planted camps",
}
_LOOKS = [(ORANGE, "o"), (GREEN, "s"), (BLUE, "^")]


def blocks(study: Results) -> Iterator[Block]:
    draws = study.rows("synthetic_benchmarks")
    if draws.empty:
        yield study.gap("The benchmarks", "synthetic_benchmarks", "No network was generated.")
        return
    keys = ["generator", "m_attach", "true_alignment"]
    groups = draws.groupby(keys, dropna=False)
    means = groups[list(_COMPARISONS)].mean().assign(n_graphs=groups.size()).reset_index()
    yield Note(
        "These figures come from generated networks with two planted camps, and not from the "
        "study's data. The adjusted Rand index (ARI) is 1 when two splits are the same, and about "
        "0 when they agree only by chance. Planted alignment is 1 − 2 × the share of flipped signs."
    )
    yield Figure(
        "barabasi_albert",
        "Networks with hubs (Barabási–Albert)",
        "Each new user brings m ties, so a smaller m is a sparser network. Each point is the mean "
        "of several networks.",
        partial(_draw_with_hubs, where(means, generator="barabasi_albert")),
        height=2.7,
        from_study=False,
        paper="Figure 2",
    )
    yield Figure(
        "block_model",
        "Networks without hubs (stochastic block model)",
        "Any two users are equally likely to have a tie. Each point is a mean, as above.",
        partial(_draw_without_hubs, where(means, generator="sbm")),
        height=2.4,
        from_study=False,
        paper="Figure 5",
    )
    yield Table(
        "benchmarks",
        "Mean ARI on the generated networks",
        "The values behind the two figures above.",
        means,
        [
            Column("Generator", digits.label, "generator"),
            Column("m", digits.count, "m_attach"),
            Column("Planted alignment", digits.fixed, "true_alignment"),
            Column("Networks", digits.count, "n_graphs"),
            *(Column(title, digits.fixed, name) for name, title in _COMPARISONS.items()),
        ],
        folded=True,
    )


def _draw_with_hubs(means: pd.DataFrame, canvas: Canvas) -> None:
    panels = canvas.subplots(1, len(_COMPARISONS), sharex=True, sharey=True)
    for axes, (name, title) in zip(panels, _COMPARISONS.items(), strict=True):
        for (m, rows), (colour, marker) in zip(means.groupby("m_attach"), cycle(_LOOKS)):
            look = {"color": colour, "marker": marker, "label": f"m = {m:.0f}"}
            axes.plot(rows["true_alignment"], rows[name], **look)
        axes.set_title(title, fontsize=8.5)
        axes.set(xlabel="Planted alignment", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    panels[0].set_ylabel("ARI")
    drawing.legend(canvas, panels[0])


def _draw_without_hubs(means: pd.DataFrame, canvas: Canvas) -> None:
    axes = canvas.subplots()
    for (name, title), (colour, marker) in zip(_COMPARISONS.items(), _LOOKS, strict=True):
        axes.plot(means["true_alignment"], means[name], color=colour, marker=marker, label=title)
    axes.set(xlabel="Planted alignment", ylabel="ARI", yticks=[0, 0.5, 1])
    drawing.legend(canvas, axes)
