"""The world without camps: some users simply draw more disagreement than others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from polar_core.graph.beliefs import relative_size
from polar_core.graph.signed_graph import SignedGraph

MAX_CERTAINTY = 0.98  # no single surprising sign may cost a prediction more than 4.6 nats


@dataclass(frozen=True, eq=False)
class Popularity:
    """``E[sign] = mean + a_i + a_j`` on each edge, with every ``a`` shrunk towards 0."""

    expected: np.ndarray
    held_out: np.ndarray  # the same, with each edge left out of its own ends' effects
    gain: float  # nats by which ``held_out`` beats a constant

    @classmethod
    def fit(cls, graph: SignedGraph) -> Self:
        size, sign = relative_size(graph), graph.sign
        mean = np.average(sign, weights=size)
        expected, held_out = (
            np.clip(mean + user_effects(graph, sign - mean, size, held_out=without), -1, 1)
            for without in (False, True)
        )

        def likelihood(predicted: np.ndarray) -> float:
            return float(size @ np.log1p(sign * np.clip(predicted, -MAX_CERTAINTY, MAX_CERTAINTY)))

        return cls(expected, held_out, likelihood(held_out) - likelihood(mean))


def user_effects(
    graph: SignedGraph, residual: np.ndarray, size: np.ndarray, *, held_out: bool
) -> np.ndarray:
    """``a_i + a_j`` per edge, found without the edge's own residual if it is ``held_out``.

    Each ``a`` is a user's mean residual, shrunk by how much edges that share a user covary.
    """
    excess = size * residual
    total, mass = graph.sum_at_users(excess), graph.sum_at_users(size)
    covariation = max(total @ total - 2 * excess @ excess, 0.0)
    variance = covariation / max(mass @ mass - 2 * size @ size, 1.0)
    noise = max(excess @ residual / size.sum() - 2 * variance, 1 - MAX_CERTAINTY)
    own_excess, own_size = (excess, size) if held_out else (0.0, 0.0)
    first, second = (
        (total[end] - own_excess) / (variance * (mass[end] - own_size) + noise)
        for end in (graph.u, graph.v)
    )
    return variance * (first + second)
