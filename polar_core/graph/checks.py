"""Checks on the structural scores. Each returns its problems in plain words, or an empty list."""

import numpy as np
import pandas as pd

from polar_core.graph.alignment import camp_alignment
from polar_core.graph.eigen_sign import eigen_sign_score
from polar_core.graph.frustration import frustration_score
from polar_core.graph.generators import signed_sbm
from polar_core.graph.replies import ReplyLog
from polar_core.graph.signed_graph import SignedGraph

RANGES = {"eigen_sign": (0, 1), "frustration": (0, 1), "alignment": (-1, 1), "p_value": (0, 1)}
SCALE = 7.3
TOLERANCE = 1e-6

SIZES = (200, 800, 3200)
MEAN_DEGREE = 20
TRUE_ALIGNMENT = 0.8
ALLOWED_DRIFT = 0.08  # six standard errors at the smallest size

STRONG_NOISE = 0.05
RECOVERED, NOT_RECOVERED = 0.9, 0.1
ARI_NAMES = {
    "ari_eigen_sign": "Eigen-Sign's camps and the planted ones",
    "ari_frustration": "frustration's camps and the planted ones",
    "ari_between": "the two measures' camps",
}


def normalization_problems(replies: pd.DataFrame, scores: pd.DataFrame) -> list[str]:
    """Whether one month's stored scores lie in their ranges, and survive scaling all weights."""
    log = ReplyLog.read(replies)
    problems = []
    for row in scores.to_dict("records"):
        graph = log.graph(row["weights"])
        found = _range_problems(row, graph) + _scaling_problems(row, graph)
        problems += [f"With {row['weights']} weights, {problem}." for problem in found]
    return problems


def size_problems(seed: int = 0) -> list[str]:
    """Whether alignment stays put on planted graphs of one structure and growing size."""
    problems = []
    for n_users in SIZES:
        planted = signed_sbm(n_users, MEAN_DEGREE / (n_users - 1), (1 - TRUE_ALIGNMENT) / 2, seed)
        estimate = camp_alignment(planted.graph, seed).estimate
        if not abs(estimate - TRUE_ALIGNMENT) <= ALLOWED_DRIFT:
            problems.append(
                f"A planted alignment of {TRUE_ALIGNMENT} reads {estimate:.2f} "
                f"with {n_users} users."
            )
    return problems


def recovery_problems(benchmarks: pd.DataFrame) -> list[str]:
    """Whether both measures recover strong planted camps, and recover nothing from noise.

    Strong means the block model with at most 5% sign noise. Each test is on a mean over
    replicates, which chance does not move near its limit.
    """
    strong = benchmarks[(benchmarks["generator"] == "sbm") & (benchmarks["noise"] <= STRONG_NOISE)]
    noise = benchmarks[benchmarks["noise"] == 0.5]
    problems = []
    for column, compared in ARI_NAMES.items():
        if not (ari := strong[column].mean(skipna=False)) >= RECOVERED:
            problems.append(
                f"With strong camps, the ARI between {compared} is {ari:.2f}, "
                f"and should be {RECOVERED} or more."
            )
        # The measures may well agree with each other on noise: they fit the same edges.
        if (
            column != "ari_between"
            and not (ari := noise[column].mean(skipna=False)) < NOT_RECOVERED
        ):
            problems.append(
                f"On pure noise, the ARI between {compared} is {ari:.2f}, and should be near 0."
            )
    return problems


def _range_problems(row: dict, graph: SignedGraph) -> list[str]:
    due = {
        "eigen_sign": graph.n_edges > 0,
        "frustration": graph.n_edges > 0,
        "p_value": graph.n_edges > 0,
        "alignment": row["verdict"] == "two_camps",
    }
    problems = []
    for name, (low, high) in RANGES.items():
        if pd.isna(row[name]) == due[name]:
            problems.append(f"{name} is {'missing' if due[name] else 'set where it is undefined'}")
        elif due[name] and not low <= row[name] <= high:
            problems.append(f"{name} is {row[name]:.6g}, outside {low} to {high}")
    return problems


def _scaling_problems(row: dict, graph: SignedGraph) -> list[str]:
    if not graph.n_edges or pd.isna(row["eigen_sign"]) or pd.isna(row["frustration"]):
        return []
    scaled = graph.with_weights(SCALE * graph.weight)
    # The stored frustration depends on the study's seed and search, so a quick search is
    # compared with itself, and the stored score with the stored count.
    pairs = {
        "eigen_sign": (row["eigen_sign"], eigen_sign_score(scaled)),
        "frustration": (frustration_score(graph, effort=0), frustration_score(scaled, effort=0)),
    }
    problems = [
        f"{name} is {before:.6g}, but {after:.6g} with all weights scaled by {SCALE}"
        for name, (before, after) in pairs.items()
        if not np.isclose(before, after, rtol=TOLERANCE, atol=0)
    ]
    counted = 1 - 2 * row["frustrated_edges"] / graph.n_edges
    if not np.isclose(row["frustration"], counted, rtol=0, atol=TOLERANCE):
        problems.append(
            f"frustration is {row['frustration']:.6g}, but its edges give {counted:.6g}"
        )
    return problems
