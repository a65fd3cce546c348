"""The paper's partition score."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from polar_core.errors import PolarError
from polar_core.graph import proof
from polar_core.graph.eigen_sign import larger_camp_first
from polar_core.graph.reductions import Problem, reduce
from polar_core.graph.search import EFFORT, greedy_search, optimal_search
from polar_core.graph.signed_graph import SignedGraph

Method = Literal["optimal", "greedy"]


@dataclass(frozen=True, eq=False)
class Frustration:
    """``camps`` (-1 or 1) frustrates ``frustrated_edges``; no split beats ``lower_bound``."""

    score: float
    frustrated_edges: int
    lower_bound: int
    camps: pd.Series

    @property
    def proved(self) -> bool:
        """Whether ``frustrated_edges`` is known to be the minimum."""
        return self.lower_bound == self.frustrated_edges


def frustration(
    graph: SignedGraph,
    seed: int = 0,
    prove: bool = False,
    *,
    method: Method = "optimal",
    time_limit: float = 60.0,
) -> Frustration:
    """Score a graph by the two-camp split that contradicts the fewest signs.

    An edge is frustrated if it is negative within a camp or positive across camps.
    ``score = 1 - 2 * frustrated_edges / n_edges`` (Doreian and Mrvar, 2009), and NaN without
    edges. Random signs on a sparse graph score high too: see :func:`camp_alignment`.

    ``prove`` spends up to ``time_limit`` seconds on raising ``lower_bound``, and keeps a better
    split if the solver meets one. ``method="greedy"`` is the paper's own search, which usually
    misses the optimum, and whose split is reported as found.

    >>> rivals = SignedGraph.from_edges(["a", "a", "b"], ["b", "c", "c"], [-1, -1, -1])
    >>> result = frustration(rivals, prove=True)
    >>> result.frustrated_edges, result.proved, round(result.score, 3)
    (1, True, 0.333)
    """
    _check(method)
    problem, rng = Problem.of(graph), np.random.default_rng(seed)
    reduction = reduce(problem)
    core_sides, core_bound = optimal_search(reduction.core, rng), 0
    if prove:
        core_bound, core_sides = proof.prove(reduction.core, core_sides, time_limit)
    sides = reduction.expand(core_sides)
    unavoidable = problem.cost(sides) - reduction.core.cost(core_sides)
    if method == "greedy":
        sides = greedy_search(problem, np.random.default_rng(seed))
    frustrated = problem.cost(sides)
    camps = graph.label(larger_camp_first(sides))
    return Frustration(_score(frustrated, graph), frustrated, unavoidable + core_bound, camps)


def frustration_score(
    graph: SignedGraph, seed: int = 0, method: Method = "optimal", effort: int = EFFORT
) -> float:
    """The score alone, fast enough for thousands of shuffles."""
    _check(method)
    problem, rng = Problem.of(graph), np.random.default_rng(seed)
    if method == "greedy":
        sides = greedy_search(problem, rng)
    else:
        reduction = reduce(problem)
        sides = reduction.expand(optimal_search(reduction.core, rng, effort))
    return _score(problem.cost(sides), graph)


def _score(frustrated: int, graph: SignedGraph) -> float:
    return 1 - 2 * frustrated / graph.n_edges if graph.n_edges else np.nan


def _check(method: str) -> None:
    if method not in ("optimal", "greedy"):
        raise PolarError(f"Unknown frustration method {method!r}. Choose 'optimal' or 'greedy'.")
