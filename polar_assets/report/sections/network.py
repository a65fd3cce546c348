"""One month's signed network, coloured by camp."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure as Canvas

from polar_assets.report import drawing
from polar_assets.report.blocks import Block, Figure
from polar_assets.report.drawing import BLUE, GREY, ORANGE
from polar_assets.report.labels import LABELS
from polar_assets.report.layout import place_users
from polar_assets.report.results import Community, Results
from polar_core.analysis.finding import counted, sentences
from polar_core.errors import PolarError
from polar_core.graph.replies import reply_graph
from polar_core.graph.signed_graph import SignedGraph

MAX_USERS = 300
MAX_TIES = 1500

_CAMPS = {1: ("Camp +1", BLUE, "o"), -1: ("Camp −1", ORANGE, "s"), 0: ("No camp", GREY, "^")}
_TIES = {-1: ("Disagreement", "#b0396b", (0, (3, 2))), 1: ("Agreement", "#57606a", "solid")}
_REPLIES = """
    select month, reply_order, author, parent_author, p_disagree, p_neutral, p_agree, weight
    from stance_edges where community = ? and month = ?
"""


def require_network(study: Results, month: str) -> None:
    if all(_candidates(community, month).empty for community in study.detailed):
        months = sorted(m for each in study.detailed for m in _candidates(each, None)["month"])
        advice = f"Those that do lie in {months[0]:%Y-%m}..{months[-1]:%Y-%m}." if months else ""
        raise PolarError(sentences(f"The month {month} has no network to draw.", advice))


def blocks(community: Community, month: str | None) -> Iterator[Block]:
    candidates = _candidates(community, month)
    if candidates.empty:
        reason = f"Nobody agreed or disagreed with anybody{f' in {month}' if month else ''}."
        yield community.study.gap("The network", "polarization_scores", reason)
        return
    candidates = candidates.assign(has_camps=candidates["verdict"] == "two_camps")
    chosen = candidates.sort_values(["has_camps", "n_edges", "month"]).iloc[-1]
    key = community.name, chosen["month"].date()
    graph = reply_graph(community.study.query(_REPLIES, *key))
    split = "camp_alignment" if chosen["has_camps"] else "camp"
    camps = community.study.query(
        f"select author, {split} as camp from user_camps where community = ? and month = ?", *key
    ).set_index("author")["camp"]
    shown = _drawable(graph)
    among = ", of those that show two camps" if chosen["has_camps"] else ""
    yield Figure(
        "network",
        f"Who agreed with whom in {chosen['month']:%Y-%m}",
        sentences(
            "" if month else f"The month with the most ties{among}.",
            _extent(graph, shown),
            "A larger mark has more ties, and agreement places users closer together.",
            _colours(chosen["verdict"]) if len(camps) else "The camps are not computed yet.",
        ),
        partial(_draw, shown, camps.reindex(shown.users, fill_value=0).to_numpy()),
        height=5.4,
    )


def _candidates(community: Community, month: str | None) -> pd.DataFrame:
    scores = community.rows("polarization_scores", weights="continuous")
    scores = scores[scores["n_edges"] > 0]
    return scores[scores["month"] == month] if month else scores


def _drawable(graph: SignedGraph) -> SignedGraph:
    """The largest component, cut to its best-connected users. No choice here looks at a sign."""
    degree, adjacency = graph.degree, graph.to_scipy()
    kept, reached = np.zeros((2, len(degree)), dtype=bool)
    reached[np.argmax(degree * graph.in_largest_component)] = True
    # Grown from the busiest user, since the busiest few need not have any tie to each other.
    while kept.sum() < MAX_USERS and (frontier := reached & ~kept).any():
        user = np.argmax(degree * frontier)
        kept[user] = reached[adjacency[[user]].indices] = True
    among = kept[graph.u] & kept[graph.v]
    ties = np.random.default_rng(0).permutation(np.flatnonzero(among))[:MAX_TIES]
    graph = graph.keep_edges(np.isin(np.arange(graph.n_edges), ties)).without_isolates()
    return graph.keep_edges(graph.in_largest_component[graph.u]).without_isolates()


def _extent(graph: SignedGraph, shown: SignedGraph) -> str:
    if shown.n_edges == graph.n_edges:
        return f"It has {graph.n_users:,} users and {counted(graph.n_edges, 'tie')}, all drawn."
    is_whole = shown.n_edges == graph.in_largest_component[graph.u].sum()
    part = "largest connected group" if is_whole else "best-connected core"
    return (
        f"Only a part is drawn, the {part}: {shown.n_users:,} of {graph.n_users:,} users and "
        f"{shown.n_edges:,} of {graph.n_edges:,} ties."
    )


def _colours(verdict: str) -> str:
    if verdict == "two_camps":
        return "The colours are the two camps behind this month's alignment."
    return (
        "The colours are the paper's Eigen-Sign split. It divides any network in two, even a "
        f"random one, and this month's verdict is “{LABELS[verdict].lower()}”: do not take them "
        "for camps."
    )


def _draw(graph: SignedGraph, camps: np.ndarray, canvas: Canvas) -> None:
    axes = canvas.subplots()
    points = place_users(graph)
    size = 12 + 90 * graph.degree / max(graph.degree.max(), 30)
    for camp, (name, colour, marker) in _CAMPS.items():
        if (members := camps == camp).any():
            x, y = points[members].T
            marks = axes.scatter(x, y, size[members], color=colour, marker=marker, label=name)
            marks.set(edgecolor="white", linewidth=0.4, zorder=3)
    opacity = float(np.clip(12 / np.sqrt(graph.n_edges), 0.3, 0.85))
    for sign, (name, colour, dashes) in _TIES.items():
        ties = graph.sign == sign
        ends = np.stack([points[graph.u[ties]], points[graph.v[ties]]], axis=1)
        lines = LineCollection(list(ends), color=colour, linestyle=dashes, label=name)
        axes.add_collection(lines).set(linewidth=0.7, alpha=opacity)
    axes.set_axis_off()
    drawing.legend(canvas, axes)
