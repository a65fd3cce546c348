"""Prove how few edges can be frustrated, with HiGHS."""

import math
import time

import highspy
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from polar_core.graph.reductions import Problem

SLACK = 1e-4  # above the solver's tolerances, far below one edge
SEARCHED_AT_ONCE = 500_000  # sources times edges, between two looks at the clock


def prove(problem: Problem, sides: np.ndarray, seconds: float) -> tuple[int, np.ndarray]:
    """A lower bound on the cost of any split, and the best split known when time is up.

    Every split frustrates an edge of each cycle with an odd number of negative edges. A linear
    program covers such cycles at least cost, and gains the ones that it misses round by round
    (Barahona and Mahjoub, 1986). If that leaves a gap, an integer program takes over.
    """
    best = problem.cost(sides)
    if best == 0:
        return 0, sides
    program = _CycleProgram(problem, sides, time.monotonic() + seconds)
    bound = 0
    while bound < best and program.add_missed_cycles():
        bound = max(bound, program.solve_relaxed())
    if bound < best and program.seconds_left > 0:
        exact_bound, moves = program.solve_exactly()
        return max(bound, exact_bound), min(sides, sides * moves, key=problem.cost)
    return bound, sides


class _CycleProgram:
    """One variable per edge: how far it is frustrated."""

    def __init__(self, problem: Problem, sides: np.ndarray, deadline: float) -> None:
        owner = problem.owner
        once = owner < problem.neighbour
        self.n_nodes, self.deadline = problem.n_nodes, deadline
        self.u, self.v = owner[once], problem.neighbour[once]
        self.frustrated = problem.weight[once] * sides[self.u] * sides[self.v] < 0
        self.capacity = np.abs(problem.weight[once])
        self.cover = np.zeros(len(self.u))
        self.cycles = sparse.csr_array((0, len(self.u)))
        self.rng = np.random.default_rng(0)
        self.solver = highspy.Highs()
        self.solver.silent()
        self.solver.setOptionValue("mip_rel_gap", 0.0)
        # The centre of the optimal face exposes more cycles than a vertex, and is found sooner.
        self.solver.setOptionValue("run_crossover", "off")
        self._add_columns(self.capacity)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def add_missed_cycles(self) -> bool:
        """Close each frustrated edge by its least covered path of satisfied edges.

        When the bound is tight, complementary slackness says that no other cycle is needed.
        """
        satisfied = np.flatnonzero(~self.frustrated)
        # The jitter prefers short paths, and spreads them over the graph.
        length = self.cover + self.rng.uniform(1e-7, 1e-6, len(self.cover))
        paths = self._matrix(satisfied, length[satisfied])
        edge_number = self._matrix(satisfied, satisfied)
        closing = np.flatnonzero(self.frustrated & (self.cover < 1 - SLACK))
        load = np.bincount(np.concatenate([self.u[closing], self.v[closing]]))
        u, v = self.u[closing], self.v[closing]
        source = np.where(load[u] >= load[v], u, v)  # one search serves all edges of a hub
        target = u + v - source
        sources = np.unique(source)
        n_before = self.solver.getNumRow()
        at_once = 1 + SEARCHED_AT_ONCE // len(self.u)
        for first in range(0, len(sources), at_once):
            if self.seconds_left <= 0:
                return False
            batch = sources[first : first + at_once]
            distance, back = dijkstra(paths, indices=batch, limit=1, return_predecessors=True)
            chosen = np.flatnonzero(np.isin(source, batch))
            row = np.searchsorted(batch, source[chosen])
            missed = distance[row, target[chosen]] + self.cover[closing[chosen]] < 1 - SLACK
            chosen, row = chosen[missed], row[missed]
            self._add_cycles(closing[chosen], target[chosen], row, back, edge_number)
        return self.solver.getNumRow() > n_before

    def solve_relaxed(self) -> int:
        """Solve the linear program, and return the bound that its dual certifies.

        Any non-negative flows around the cycles give a valid bound once the overload of the
        edges is subtracted, so the bound holds even if the solver stops early.
        """
        # HiGHS counts a linear program's time limit from the first solve.
        self._run("ipm", self.solver.getRunTime() + self.seconds_left)
        solution = self.solver.getSolution()
        if not (solution.value_valid and solution.dual_valid):
            return 0
        self.cover = np.clip(solution.col_value, 0, 1)
        flow = np.maximum(solution.row_dual, 0)
        overload = np.maximum(flow @ self.cycles - self.capacity, 0)
        return math.ceil(flow.sum() - overload.sum() - SLACK)

    def solve_exactly(self) -> tuple[int, np.ndarray]:
        """Add a 0/1 move per node. Returns the bound, and -1 for each node that should move."""
        m, n = len(self.u), self.n_nodes
        self._add_columns(np.zeros(n))
        self.solver.changeColsIntegrality(n, np.arange(m, m + n), np.ones(n, np.uint8))
        hub = int(np.bincount(self.u).argmax())
        self.solver.changeColBounds(m + hub, 0, 0)  # a split and its mirror image are the same
        columns = np.column_stack([np.arange(m), m + self.u, m + self.v]).ravel()
        bad = self.frustrated
        for way in (1, -1):
            # A satisfied edge breaks if one end moves; a frustrated one stays unless just one does.
            terms = np.column_stack([np.ones(m), np.full(m, way), np.where(bad, way, -way)])
            rows = sparse.csr_array((terms.ravel(), columns, np.arange(0, 3 * m + 1, 3)))
            self._add_rows(rows, np.where(bad, way, 0))
        self.solver.setSolution(m + n, np.arange(m + n), np.concatenate([bad, np.zeros(n)]))
        self._run("choose", self.seconds_left)
        bound = max(self.solver.getInfo().mip_dual_bound, 0.0)
        solution = self.solver.getSolution()
        moved = np.array(solution.col_value[m:]) > 0.5 if solution.value_valid else np.zeros(n)
        return math.ceil(bound - SLACK), np.where(moved, -1, 1)

    def _add_cycles(
        self,
        closing: np.ndarray,
        node: np.ndarray,
        row: np.ndarray,
        back: np.ndarray,
        edge_number: sparse.csr_array,
    ) -> None:
        """Walk from each closing edge's far end back to its source, all paths in step."""
        cycle = np.arange(len(closing))
        cycles, edges = [cycle], [closing]
        while (going := back[row, node] >= 0).any():
            cycle, row, node = cycle[going], row[going], node[going]
            cycles.append(cycle)
            edges.append(edge_number[node, back[row, node]])
            node = back[row, node]
        entries = np.concatenate(cycles), np.concatenate(edges)
        shape = (len(closing), len(self.u))
        rows = sparse.csr_array((np.ones(len(entries[0])), entries), shape=shape)
        self._add_rows(rows, np.ones(len(closing)))
        self.cycles = sparse.vstack([self.cycles, rows], format="csr")

    def _run(self, algorithm: str, time_limit: float) -> None:
        self.solver.setOptionValue("solver", algorithm)
        self.solver.setOptionValue("time_limit", max(time_limit, 0.0))
        self.solver.run()

    def _matrix(self, edges: np.ndarray, values: np.ndarray) -> sparse.csr_array:
        u, v = self.u[edges], self.v[edges]
        ends = np.concatenate([u, v]), np.concatenate([v, u])
        return sparse.csr_array((np.tile(values, 2), ends), shape=(self.n_nodes, self.n_nodes))

    def _add_columns(self, costs: np.ndarray) -> None:
        n, first = len(costs), self.solver.getNumCol()
        self.solver.addVars(n, np.zeros(n), np.ones(n))
        self.solver.changeColsCost(n, np.arange(first, first + n), costs)

    def _add_rows(self, rows: sparse.csr_array, at_least: np.ndarray) -> None:
        at_most = np.full(len(at_least), highspy.kHighsInf)
        self.solver.addRows(
            len(at_least), at_least, at_most, rows.nnz, rows.indptr[:-1], rows.indices, rows.data
        )
