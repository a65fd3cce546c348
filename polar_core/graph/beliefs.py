"""Two-camp belief propagation, for many subsets of one graph's edges at once.

Each subset is a *lane*: the last axis of every array, which the CPU handles as one vector. So
the 64 fits of a cross-validation cost little more than one.
"""

import numpy as np

from polar_core.compiled import kernel
from polar_core.graph.signed_graph import SignedGraph

EIGEN_SWEEPS = 16
BELIEF_SWEEPS = 20
SIZE_CUTS = (0.3, 0.7)  # light, middling and heavy edges, beside the typical |weight|
FIRST_COUPLING = 0.6
MAX_COUPLING = 0.96
MAX_MAJORITY = 0.9  # the mean side: camps of 95% and 5%
# Beliefs die out where θ² times the branching factor is under 1 (the Kesten-Stigum bound), and
# the refit can sink there by chance. Holding that product up keeps weak camps in view.
DETECTABLE = 1.6
PRIOR_EDGES = 30.0  # how many edges a kind needs before its own coupling counts for half

ZERO, ONE = np.float32(0), np.float32(1)
MIN_ODDS, MAX_ODDS = np.float32(1e-30), np.float32(1e30)


def relative_size(graph: SignedGraph) -> np.ndarray:
    """``|weight|`` over its own weighted mean, rounded so that rescaling changes nothing."""
    size = np.abs(graph.weight) / np.abs(graph.weight).max()
    return np.round(size * size.sum() / (size @ size), 8)


def expected_sides(graph: SignedGraph, shown: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each user's expected side in [-1, 1], for each column of the edge mask ``shown``.

    Lanes start from the degree-regularised leading eigenvector of their mean-centred signs.
    Belief propagation (Decelle et al., 2011) then refits the camp sizes, and how much each kind
    of edge says about sharing a camp, as it goes. All lanes end up oriented alike.
    """
    start, user, edge, opposite = graph.neighbours
    size, sign = relative_size(graph), graph.sign
    shown = shown.view(np.uint8).take(edge, axis=0)  # by slot, which the sweeps read in order
    mass = graph.sum_at_users(size)
    sides = rng.standard_normal((len(mass), shown.shape[1]), dtype=np.float32)
    _leading_vectors(start, user, shown, (size * sign)[edge], mass + mass.mean(), sides)

    kind = 2 * np.searchsorted(SIZE_CUTS, size) + (sign > 0)
    n_kinds = 2 * len(SIZE_CUTS) + 2
    kind_size = np.bincount(kind, size, n_kinds) / np.bincount(kind, minlength=n_kinds).clip(1)
    sides = np.tanh(sides)
    degree = np.diff(start)
    branching = max(float(degree @ degree) / len(user) - 1, 1.0)
    floor = DETECTABLE / branching
    _propagate(
        start, opposite, shown, kind.astype(np.uint8)[edge], kind_size, floor, sides[user], sides
    )

    overlap = sides.T.astype(float) @ sides
    consensus = overlap @ np.sign(overlap[overlap.diagonal().argmax()])
    return sides * np.where(consensus < 0, -ONE, ONE)


@kernel
def _leading_vectors(
    start: np.ndarray,
    user: np.ndarray,
    shown: np.ndarray,
    weight: np.ndarray,
    damping: np.ndarray,
    vectors: np.ndarray,
) -> None:
    """Gauss-Seidel sweeps on ``A x = λ D x``, which leave each lane with unit mean square."""
    n, lanes = vectors.shape
    sums = np.zeros((5, lanes), np.float32)
    mean, mass, total, square, stretch = sums[0], sums[1], sums[2], sums[3], sums[4]
    net, gross = np.zeros(lanes), np.zeros(lanes)
    for slot in range(len(weight)):
        for lane in range(lanes):
            net[lane] += weight[slot] * shown[slot, lane]
            gross[lane] += abs(weight[slot]) * shown[slot, lane]
    for lane in range(lanes):
        mean[lane] = net[lane] / (gross[lane] + MIN_ODDS)
        stretch[lane] = 2  # 1 / λ
    for _ in range(EIGEN_SWEEPS):
        for i in range(n):
            for slot in range(start[i], start[i + 1]):
                j, signed = user[slot], np.float32(weight[slot] / damping[i])
                for lane in range(lanes):
                    centred = signed - abs(signed) * mean[lane]
                    total[lane] += centred * np.float32(shown[slot, lane]) * vectors[j, lane]
            for lane in range(lanes):
                vectors[i, lane] = total[lane] * stretch[lane]
                square[lane] += vectors[i, lane] * vectors[i, lane]
                total[lane] = ZERO
        for lane in range(lanes):
            growth = np.sqrt(square[lane] / n) + 1e-12
            stretch[lane] = min(max(stretch[lane] / np.sqrt(growth), 1.0), 50.0)
            mass[lane], square[lane] = 1 / growth, ZERO
        for i in range(n):
            for lane in range(lanes):
                vectors[i, lane] *= mass[lane]


@kernel
def _propagate(
    start: np.ndarray,
    opposite: np.ndarray,
    shown: np.ndarray,
    kind: np.ndarray,
    kind_size: np.ndarray,
    floor: float,
    cavity: np.ndarray,
    sides: np.ndarray,
) -> None:
    """``cavity[slot]`` is the neighbour's expected side without the edge in that slot.

    An edge of coupling θ multiplies a user's odds by ``(1 + θ c) / (1 - θ c)``. Kinds with an
    odd number are the positive ones.
    """
    n, lanes = sides.shape
    n_kinds = len(kind_size)
    count = np.zeros((n_kinds, lanes))  # in fp32, sums over millions of edges would stall
    accord = np.zeros((n_kinds, lanes))  # Σ E[x_i x_j] over the edges of each kind
    coupling = np.zeros((n_kinds, lanes), np.float32)
    sums = np.zeros((3, lanes), np.float32)
    odds, prior_odds, side_sum = sums[0], sums[1], sums[2]
    for slot in range(len(kind)):
        if opposite[slot] < slot:
            for lane in range(lanes):
                count[kind[slot], lane] += shown[slot, lane]
    for lane in range(lanes):
        prior_odds[lane] = ONE
        for k in range(n_kinds):
            coupling[k, lane] = (2 * (k % 2) - 1) * FIRST_COUPLING * min(kind_size[k], 1.0)
    for _ in range(BELIEF_SWEEPS):
        for i in range(n):
            for lane in range(lanes):
                odds[lane] = prior_odds[lane]
            for slot in range(start[i], start[i + 1]):
                k = kind[slot]
                for lane in range(lanes):
                    pull = coupling[k, lane] * np.float32(shown[slot, lane]) * cavity[slot, lane]
                    odds[lane] = min(
                        max(odds[lane] * (ONE + pull) / (ONE - pull), MIN_ODDS), MAX_ODDS
                    )
            for lane in range(lanes):
                sides[i, lane] = (odds[lane] - ONE) / (odds[lane] + ONE)
                side_sum[lane] += sides[i, lane]
            for slot in range(start[i], start[i + 1]):
                k, back = kind[slot], opposite[slot]
                for lane in range(lanes):
                    seen, side = np.float32(shown[slot, lane]), sides[i, lane]
                    pull = coupling[k, lane] * seen * cavity[slot, lane]
                    cavity[back, lane] = (side - pull) / (ONE - side * pull)
                if back > slot:
                    continue
                for lane in range(lanes):
                    both, theta = cavity[back, lane] * cavity[slot, lane], coupling[k, lane]
                    seen = np.float32(shown[slot, lane])
                    accord[k, lane] += seen * (both + theta) / (ONE + both * theta)
        for lane in range(lanes):
            majority = min(max(side_sum[lane] / n, -MAX_MAJORITY), MAX_MAJORITY)
            prior_odds[lane], side_sum[lane] = (1 + majority) / (1 - majority), ZERO
        _refit_couplings(count, accord, kind_size, floor, coupling)


@kernel
def _refit_couplings(
    count: np.ndarray, accord: np.ndarray, kind_size: np.ndarray, floor: float, coupling: np.ndarray
) -> None:
    """``θ = (P(sign | same) - P(sign | across)) / their sum``, shrunk towards θ ∝ |weight|.

    Each size of edge has its own probabilities. The mean of θ² over the edges is then raised to
    ``floor``.
    """
    n_kinds, lanes = count.shape
    for lane in range(lanes):
        for positive in range(2):
            total = mass = 1e-9
            for k in range(positive, n_kinds, 2):
                edges = count[k, lane] + count[k ^ 1, lane]  # of this size, with either sign
                lean = accord[k, lane] + accord[k ^ 1, lane]
                if_same = (count[k, lane] + accord[k, lane] + 0.5) / (edges + lean + 1)
                if_across = (count[k, lane] - accord[k, lane] + 0.5) / (edges - lean + 1)
                coupling[k, lane] = (if_same - if_across) / (if_same + if_across)
                total += count[k, lane] * coupling[k, lane]
                mass += count[k, lane] * kind_size[k]
            sign = 2 * positive - 1
            for k in range(positive, n_kinds, 2):
                own, shared = count[k, lane] * coupling[k, lane], total / mass * kind_size[k]
                shrunk = (own + PRIOR_EDGES * shared) / (count[k, lane] + PRIOR_EDGES)
                coupling[k, lane] = sign * max(sign * shrunk, 0.0)
        square = edges = 1e-9
        for k in range(n_kinds):
            square += count[k, lane] * coupling[k, lane] ** 2
            edges += count[k, lane]
        boost = np.sqrt(max(floor * edges / square, 1.0))
        for k in range(n_kinds):
            coupling[k, lane] = min(max(coupling[k, lane] * boost, -MAX_COUPLING), MAX_COUPLING)
            accord[k, lane] = ZERO
