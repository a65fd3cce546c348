"""Shrink a frustration problem by tying users together."""

from typing import NamedTuple

import numpy as np

from polar_core.compiled import kernel
from polar_core.graph.signed_graph import SignedGraph

MIN_SHRINKAGE = 0.01  # a round that removes a smaller share of the nodes is the last


class Problem(NamedTuple):
    """A signed graph with whole weights, listed from both ends of every edge."""

    start: np.ndarray
    neighbour: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, graph: SignedGraph) -> Problem:
        start, user, edge, _ = graph.neighbours
        return cls(start, user.astype(np.int64), graph.sign[edge])

    @property
    def n_nodes(self) -> int:
        return len(self.start) - 1

    @property
    def owner(self) -> np.ndarray:
        """The node that each slot belongs to."""
        return np.repeat(np.arange(self.n_nodes), np.diff(self.start))

    def cost(self, sides: np.ndarray) -> int:
        """The total weight of the edges that a split frustrates."""
        return _cost(*self, sides)


class Reduction(NamedTuple):
    """A smaller problem: node ``i`` takes the side of ``group[i]``, times ``flip[i]``.

    Nodes with no edge left are in group -1, where only their ``flip`` matters.
    """

    core: Problem
    group: np.ndarray
    flip: np.ndarray

    def expand(self, sides: np.ndarray) -> np.ndarray:
        """Turn a split of the core into one of the original problem."""
        return np.concatenate((sides, [1]))[self.group] * self.flip


def reduce(problem: Problem) -> Reduction:
    """Remove nodes without changing the optimum.

    If one edge outweighs all of a node's others together, some best split satisfies it, so
    its ends can merge. Repeating that one rule removes leaves, trees and chains, and whatever
    the merged edges expose in turn.
    """
    reduction = Reduction(problem, np.arange(problem.n_nodes), np.ones(problem.n_nodes, np.int64))
    while reduction.core.n_nodes:
        before = reduction.core
        step = merge(before, *_follow_dominant_edges(*before))
        group = np.concatenate((step.group, [-1]))[reduction.group]
        reduction = Reduction(step.core, group, reduction.expand(step.flip))
        if step.core.n_nodes > (1 - MIN_SHRINKAGE) * before.n_nodes:
            break
    return reduction


def merge(problem: Problem, leader: np.ndarray, flip: np.ndarray) -> Reduction:
    """Merge each node into its leader, on the same side or, where ``flip`` is -1, the other."""
    start, neighbour, weight, group = _merge(*problem, leader, flip, leader.argsort(kind="stable"))
    return Reduction(Problem(start, neighbour, weight), group, flip)


@kernel
def _cost(start: np.ndarray, neighbour: np.ndarray, weight: np.ndarray, sides: np.ndarray) -> int:
    total = 0
    for i in range(len(sides)):
        for slot in range(start[i], start[i + 1]):
            total += abs(weight[slot]) - weight[slot] * sides[i] * sides[neighbour[slot]]
    return total // 4


@kernel
def _follow_dominant_edges(
    start: np.ndarray, neighbour: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    n = len(start) - 1
    leader, flip, followed = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n, np.int64)
    for i in range(n):
        leader[i], flip[i] = i, 1
    for i in range(n):
        # A node that has followers has gained their edges, and waits for the next round.
        if followed[i] or start[i] == start[i + 1]:
            continue
        total, heaviest = 0, start[i]
        for slot in range(start[i], start[i + 1]):
            total += abs(weight[slot])
            if abs(weight[slot]) > abs(weight[heaviest]):
                heaviest = slot
        if 2 * abs(weight[heaviest]) >= total:
            other = neighbour[heaviest]
            leader[i], flip[i] = (
                leader[other],
                flip[other] if weight[heaviest] > 0 else -flip[other],
            )
            followed[leader[i]] = 1
    return leader, flip


@kernel
def _merge(
    start: np.ndarray,
    neighbour: np.ndarray,
    weight: np.ndarray,
    leader: np.ndarray,
    flip: np.ndarray,
    by_leader: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    n = len(leader)
    new_start = np.zeros(n + 1, np.int64)
    new_neighbour, new_weight = np.zeros(len(weight), np.int64), np.zeros(len(weight), np.int64)
    total, number, group = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n, np.int64)
    n_groups = end = 0
    for position in range(n):
        i = by_leader[position]
        for slot in range(start[i], start[i + 1]):
            j = neighbour[slot]
            if leader[j] != leader[i]:
                total[leader[j]] += weight[slot] * flip[i] * flip[j]
                new_neighbour[end] = leader[j]
                end += 1
        if position + 1 < n and leader[by_leader[position + 1]] == leader[i]:
            continue
        # The group is complete: keep one slot per neighbour whose edges did not cancel.
        listed, end = end, new_start[n_groups]
        for slot in range(end, listed):
            other = new_neighbour[slot]
            if total[other]:
                new_neighbour[end], new_weight[end], total[other] = other, total[other], 0
                end += 1
        number[leader[i]] = -1
        if end > new_start[n_groups]:
            number[leader[i]] = n_groups
            n_groups += 1
            new_start[n_groups] = end
    for slot in range(end):
        new_neighbour[slot] = number[new_neighbour[slot]]
    for i in range(n):
        group[i] = number[leader[i]]
    return new_start[: n_groups + 1], new_neighbour[:end], new_weight[:end], group
