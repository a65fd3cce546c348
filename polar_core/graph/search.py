"""Searches for the split that frustrates the fewest edges."""

import numpy as np

from polar_core.compiled import kernel
from polar_core.graph.reductions import Problem, merge, reduce

GREEDY_RESTARTS = 100
ENUMERATED_NODES = 15  # trying every split then takes less than annealing does
POPULATION = 6
FIRST_SWEEPS = 24
COLDEST = 0.2  # in frustrated edges
EFFORT = 400_000_000  # sweeps times the size of the core, over a whole search


def greedy_search(problem: Problem, rng: np.random.Generator) -> np.ndarray:
    """The paper's search: from 100 random splits, move single users while that helps."""
    descents = (_run(problem, np.empty(0), rng) for _ in range(GREEDY_RESTARTS))
    return min(descents, key=problem.cost)


def optimal_search(problem: Problem, rng: np.random.Generator, effort: int = EFFORT) -> np.ndarray:
    """Breed ever longer annealing runs, until most fresh starts only repeat the best result.

    ``effort`` limits the work, not the time, so the result is the same on every run.
    """
    if problem.n_nodes <= ENUMERATED_NODES:
        return _enumerate(*problem)
    sweep_work = POPULATION * (len(problem.weight) // 4 + problem.n_nodes)
    sweeps, doubts = FIRST_SWEEPS, 0
    best = _breed(problem, sweeps, rng)
    while 4 * sweeps * sweep_work <= effort:  # the next round and all before it
        sweeps *= 2
        fresh = _breed(problem, sweeps, rng)
        costs = {problem.cost(best), problem.cost(fresh)}
        is_cheap = 4 * sweeps * sweep_work < effort / 100
        may_be_luck = is_cheap or (len(costs) == 1 and _unlike(problem, best, fresh))
        best = _recombine(problem, [best, fresh], sweeps, rng)
        doubts += -1 if costs == {problem.cost(best)} else 1
        if doubts < 0 and not (may_be_luck and sweeps < problem.n_nodes):
            break
    return best


def _unlike(problem: Problem, first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two splits frustrate mostly different edges, so that equal costs can be luck."""
    owner = problem.owner
    one, other = (problem.weight * s[owner] * s[problem.neighbour] < 0 for s in (first, second))
    return bool(2 * np.count_nonzero(one & other) < np.count_nonzero(one))


def _breed(problem: Problem, sweeps: int, rng: np.random.Generator) -> np.ndarray:
    # A typical node's pull under random sides sets the temperature at which it freezes.
    pulls = np.sort(np.add.reduceat(problem.weight**2, problem.start[:-1]))
    hottest = 0.8 * pulls[len(pulls) // 2] ** 0.5
    schedule = 1 / np.linspace(1 / max(hottest, 1.0), 1 / COLDEST, sweeps)
    population = [_run(problem, schedule, rng) for _ in range(POPULATION)]
    return _recombine(problem, population, sweeps, rng)


def _recombine(
    problem: Problem, population: list[np.ndarray], sweeps: int, rng: np.random.Generator
) -> np.ndarray:
    """Fuse the nodes on which all splits agree, and search what is left.

    On the fused graph one move shifts a whole cluster, which annealing alone rarely does
    (Houdayer and Martin, 1999). The result is at least as good as every split given.
    """
    best = min(population, key=problem.cost)
    pattern = sum((sides != best) << bit for bit, sides in enumerate(population))
    leader = _clusters(problem.start, problem.neighbour, pattern, 2 ** len(population) - 1)
    fused = merge(problem, leader, best)
    rest = reduce(fused.core)
    if rest.core.n_nodes > 0.9 * problem.n_nodes:
        return best
    is_tiny = rest.core.n_nodes <= ENUMERATED_NODES
    sides = _enumerate(*rest.core) if is_tiny else _breed(rest.core, sweeps, rng)
    return min(fused.expand(rest.expand(sides)), best, key=problem.cost)


def _run(problem: Problem, schedule: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _anneal(*problem, schedule, 1 + rng.bit_generator.random_raw() // 4)


@kernel
def _enumerate(start: np.ndarray, neighbour: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Visit every split in Gray-code order, one move apart, with the last node held still."""
    n = len(start) - 1
    sides = np.zeros(n, np.int64)
    cost = best_cost = code = best_code = 0  # bit i of a code says that node i has moved
    for step in range(1, 1 << max(n - 1, 0)):
        i = 0
        while not step >> i & 1:
            i += 1
        for slot in range(start[i], start[i + 1]):
            cost += weight[slot] * (1 - 2 * ((code >> i ^ code >> neighbour[slot]) & 1))
        code ^= 1 << i
        if cost < best_cost:
            best_cost, best_code = cost, code
    for i in range(n):
        sides[i] = 1 - 2 * (best_code >> i & 1)
    return sides


@kernel
def _clusters(
    start: np.ndarray, neighbour: np.ndarray, pattern: np.ndarray, mirror: int
) -> np.ndarray:
    """Connected sets of nodes whose sides over the population are equal, or all opposite."""
    n = len(pattern)
    leader, queue, seen = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n, np.int64)
    head = tail = 0
    for root in range(n):
        if seen[root]:
            continue
        seen[root], queue[tail] = 1, root
        tail += 1
        while head < tail:
            i = queue[head]
            head += 1
            leader[i] = root
            for slot in range(start[i], start[i + 1]):
                j = neighbour[slot]
                if not seen[j] and (pattern[j] == pattern[i] or pattern[j] == mirror - pattern[i]):
                    seen[j], queue[tail] = 1, j
                    tail += 1
    return leader


@kernel
def _xorshift(state: int) -> int:
    """Marsaglia's generator on a signed 64-bit word; the mask makes the right shift logical."""
    state ^= state << 13
    state ^= (state >> 7) & 0x01FFFFFFFFFFFFFF
    return state ^ (state << 17)


@kernel
def _anneal(
    start: np.ndarray, neighbour: np.ndarray, weight: np.ndarray, schedule: np.ndarray, state: int
) -> np.ndarray:
    """From a random split, one Metropolis sweep per temperature, then descend to a minimum."""
    n = len(start) - 1
    sides, pull, chance = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(64, np.int64)
    for i in range(n):
        state = _xorshift(state)
        sides[i] = 1 if state < 0 else -1
        for slot in range(start[i], start[i + 1]):
            pull[neighbour[slot]] += weight[slot] * sides[i]
    sweep, moved = 0, True
    while moved or sweep <= len(schedule):
        reach = 0  # a move that costs this much is too unlikely to draw a number for
        if sweep < len(schedule):
            reach = min(int(8 * schedule[sweep]) + 1, len(chance))
            for cost in range(reach):
                chance[cost] = int(np.exp(-cost / schedule[sweep]) * 0xFFFFFFFF)
        sweep, moved = sweep + 1, False
        for i in range(n):
            cost = sides[i] * pull[i]
            if cost >= reach:
                continue
            if cost > 0:
                state = _xorshift(state)
                if state & 0xFFFFFFFF > chance[cost]:
                    continue
            sides[i], moved = -sides[i], True
            change = 2 * sides[i]
            for slot in range(start[i], start[i + 1]):
                pull[neighbour[slot]] += change * weight[slot]
    return sides
