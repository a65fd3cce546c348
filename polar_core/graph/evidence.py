"""Simulations on a graph's own topology: could chance give this, and could camps have shown?"""

import numpy as np

from polar_core.graph.generators import draw_signs, plant_camps
from polar_core.graph.held_out import HeldOut
from polar_core.graph.popularity import Popularity
from polar_core.graph.signed_graph import SignedGraph

GATE = 2.0  # the z that held-out predictions must exceed
STRICT_GATE = 2.5  # the same, where no p-value stands behind it
SIMULATED_EDGES = 40_000  # a larger graph is simulated on its most active users

MIN_NULLS, MAX_NULLS = 19, 99
NULL_EDGES = 200_000  # over all null graphs, unless that leaves fewer than MIN_NULLS
ENOUGH_EXCEEDANCES = 10
SETTLED_P = 5e-4  # significant even as one of 100 months

STRONG_ALIGNMENT = 0.8
PLANTINGS, ALLOWED_MISSES = 50, 10


def null_p_value(graph: SignedGraph, z: float, rng: np.random.Generator) -> float:
    """How often users who differ only in popularity would give a gate statistic of ``z``.

    Draws stop at ten exceedances (Besag and Clifford, 1991). With fewer, the p-value comes from
    the tail of the draws, so that it stays useful after a correction for many months.
    """
    graph = graph.busiest(SIMULATED_EDGES)
    expected = Popularity.fit(graph).expected
    nulls: list[float] = []
    for _ in range(np.clip(NULL_EDGES // graph.n_edges, MIN_NULLS, MAX_NULLS)):
        nulls.append(HeldOut.fit(draw_signs(graph, expected, rng), rng).gate_z())
        if sum(null >= z for null in nulls) == ENOUGH_EXCEEDANCES:
            return ENOUGH_EXCEEDANCES / len(nulls)
        if len(nulls) >= MIN_NULLS and tail_p_value(np.array(nulls), z) < SETTLED_P:
            break
    return tail_p_value(np.array(nulls), z)


def tail_p_value(nulls: np.ndarray, z: float) -> float:
    """``P(null >= z)``, with an exponential tail through the top quarter of the draws.

    With ``k`` of ``n`` draws above ``u`` by a total of ``s``, and the rate unknown, the next
    draw exceeds ``z`` with probability ``(k + 1) / (n + 1) * (1 + (z - u) / s) ** -k``.

    >>> tail_p_value(np.array([0.0, 0.0, 1.0, 3.0]), z=7.0)
    0.1
    """
    k = len(nulls) // 4
    top = np.sort(nulls)[-k - 1 :]
    excess = np.sum(top - top[0])
    if z <= top[0] or excess == 0:
        return float((1 + np.sum(nulls >= z)) / (1 + len(nulls)))
    return float((k + 1) / (len(nulls) + 1) * (1 + (z - top[0]) / excess) ** -k)


def could_show_camps(graph: SignedGraph, rng: np.random.Generator) -> bool:
    """Whether the gate finds 80% of 50 plantings of alignment 0.8 on this topology."""
    graph = graph.busiest(SIMULATED_EDGES)
    found: list[float] = []
    misses = 0
    while misses <= ALLOWED_MISSES and len(found) - misses < PLANTINGS - ALLOWED_MISSES:
        planted = plant_camps(graph, (1 - STRONG_ALIGNMENT) / 2, rng).graph
        found.append(HeldOut.fit(planted, rng).gate_z())
        misses += found[-1] <= GATE
        if len(found) >= 5 and min(found) > 3 * GATE:  # the rest would change nothing
            return True
    return misses <= ALLOWED_MISSES
