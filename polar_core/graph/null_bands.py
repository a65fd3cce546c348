"""What the paper's two scores would be if the signs meant nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from polar_core.errors import PolarError
from polar_core.graph.eigen_sign import eigen_sign_score
from polar_core.graph.frustration import Method, frustration_score
from polar_core.graph.lockstep import annealed_frustration
from polar_core.graph.signed_graph import SignedGraph

SHUFFLES = 199
SHUFFLE_EFFORT = 3_000_000
FULLY_SEARCHED = 3
LOCKSTEP_CYCLES = 1_000  # with fewer, the shorter search is nearly exact
TIE = 1e-9  # on a forest every shuffle has the same eigenvalue, up to rounding


@dataclass(frozen=True)
class NullBand:
    """The mean and middle 95% of a score under shuffled signs, and the chance of reaching it."""

    mean: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan

    @classmethod
    def of(cls, score: float, shuffled: np.ndarray) -> Self:
        low, high = np.quantile(shuffled, [0.025, 0.975]).tolist()
        p_value = (1 + np.sum(shuffled >= score * (1 - TIE))) / (1 + len(shuffled))
        return cls(float(shuffled.mean()), low, high, float(p_value))

    def as_row(self, score: str) -> dict[str, float]:
        return {
            f"{score}_null_mean": self.mean,
            f"{score}_null_low": self.low,
            f"{score}_null_high": self.high,
            f"{score}_p_value": self.p_value,
        }


def eigen_sign_band(graph: SignedGraph, seed: int = 0, n_shuffles: int = SHUFFLES) -> NullBand:
    """Eigen-Sign's band, with every shuffle solved afresh."""
    shuffles = _shuffles(graph, seed, n_shuffles)
    if not graph.n_edges:
        return NullBand()
    return NullBand.of(eigen_sign_score(graph), np.array([*map(eigen_sign_score, shuffles)]))


def frustration_band(
    graph: SignedGraph,
    score: float,
    seed: int = 0,
    method: Method = "optimal",
    n_shuffles: int = SHUFFLES,
) -> NullBand:
    """The band beside the graph's frustration ``score``, with every shuffle solved afresh.

    Shuffles get a shorter search, which changes nothing on a small graph. On a large one it
    would flatter the real score, so the first few also get the full search, and the band is
    raised by what they gain. The real graph cannot tell how much: camps make a search easy.
    """
    first = list(_shuffles(graph, seed, min(n_shuffles, FULLY_SEARCHED)))
    if not graph.n_edges:
        return NullBand()
    full = np.array([frustration_score(shuffle, seed, method) for shuffle in first])
    scores = _search_briefly(graph, seed, method, n_shuffles)
    return NullBand.of(score, np.minimum(scores + np.mean(full - scores[: len(full)]), 1.0))


def _search_briefly(graph: SignedGraph, seed: int, method: Method, count: int) -> np.ndarray:
    """Score the shuffles in lockstep where that beats one short search each, on the first few.

    It does on large, tangled graphs. Where a few hubs hold a graph together, it gets stuck.
    """
    one_by_one = (
        frustration_score(shuffle, seed, method, SHUFFLE_EFFORT)
        for shuffle in _shuffles(graph, seed, count)
    )
    first = list(islice(one_by_one, FULLY_SEARCHED))
    if method == "optimal" and graph.n_cycles > LOCKSTEP_CYCLES:
        signings = (shuffle.weight for shuffle in _shuffles(graph, seed, count))
        frustrated = annealed_frustration(graph, signings, np.random.default_rng([seed, 1]))
        together = 1 - 2 * frustrated / graph.n_edges
        if np.sum(together[: len(first)] - first) > TIE:
            return together
    return np.array([*first, *one_by_one])


def _shuffles(graph: SignedGraph, seed: int, count: int) -> Iterator[SignedGraph]:
    if count < 1:
        raise PolarError(f"The number of shuffles is {count}. Use {SHUFFLES} or more.")
    rng = np.random.default_rng(seed)
    return (graph.shuffle_signs(rng) for _ in range(count))
