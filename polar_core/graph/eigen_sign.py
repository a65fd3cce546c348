"""The paper's spectral score."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

from polar_core.compiled import kernel
from polar_core.graph.signed_graph import SignedGraph

DENSE_USERS = 300  # up to here LAPACK is faster than ARPACK
TOLERANCE = 1e-11
COSTLY_STEP = 10_000  # edges; a step then costs more than the test for convergence
MAX_STEPS = 4096  # only long chains get this far, and their error is then under 1e-6


@dataclass(frozen=True, eq=False)
class EigenSign:
    """``camps`` is -1 or 1 in the largest component, and 0 elsewhere."""

    score: float
    eigenvalue: float
    camps: pd.Series


def eigen_sign(graph: SignedGraph) -> EigenSign:
    """Score two-camp structure by the largest eigenvalue of the signed adjacency matrix.

    ``score = λ_max(A) / Σ|w|``, with each edge counted once (Bonchi et al., 2019), and NaN
    without edges. It falls as a graph grows: compare months with :func:`camp_alignment`.

    >>> feud = SignedGraph.from_edges(["a", "a", "b"], ["b", "c", "c"], [1, -1, -1])
    >>> result = eigen_sign(feud)
    >>> round(result.score, 3), result.camps.sort_index().to_dict()
    (0.667, {'a': 1, 'b': 1, 'c': -1})
    """
    score = eigen_sign_score(graph)
    eigenvalue = score * float(np.abs(graph.weight).sum())
    return EigenSign(score, eigenvalue, graph.label(eigen_sign_camps(graph)))


def eigen_sign_score(graph: SignedGraph) -> float:
    """The score alone, fast enough for thousands of shuffles.

    ARPACK's set-up costs more than a whole monthly graph does, so this runs the Lanczos
    recurrence itself, until another batch of steps no longer raises the top Ritz value.
    """
    if not graph.n_edges:
        return np.nan
    weight = graph.weight / np.abs(graph.weight).max()
    current, previous = _start_vector(len(graph.users)).copy(), np.zeros(len(graph.users))
    diagonal, beside = np.zeros(MAX_STEPS), np.zeros(MAX_STEPS + 1)
    least = 4 if graph.n_edges > COSTLY_STEP else 16
    done, top, batch = 0, 0.0, 2 * least
    while done < MAX_STEPS and (done == 0 or beside[done] > TOLERANCE):
        stop = min(done + batch, MAX_STEPS)
        done = _lanczos(graph.u, graph.v, weight, current, previous, diagonal, beside, done, stop)
        last = (done - 1, done - 1)
        ritz = linalg.eigvalsh_tridiagonal(diagonal[:done], beside[1:done], "i", last, False)[0]
        top, gain, batch = ritz, ritz - top, max(least, done // 4)
        if gain <= TOLERANCE * top:
            break
    return min(float(top / np.abs(weight).sum()), 1.0)


def eigen_sign_camps(graph: SignedGraph) -> np.ndarray:
    """The signs of the largest component's own leading eigenvector. Camp 1 is the larger."""
    camps = np.zeros(len(graph.users), dtype=np.int8)
    if graph.n_edges:
        inside = graph.in_largest_component
        matrix = graph.to_scipy() / np.abs(graph.weight).max()
        vector = leading_eigenvectors(matrix if inside.all() else matrix[inside][:, inside])[:, 0]
        camps[inside] = np.sign(vector) * (np.abs(vector) > 1e-14)  # below that is rounding
    return larger_camp_first(camps)


def leading_eigenvectors(
    matrix: sparse.csr_array, count: int = 1, tolerance: float = TOLERANCE
) -> np.ndarray:
    """Eigenvectors of the ``count`` largest eigenvalues of a symmetric matrix, largest first."""
    n = matrix.shape[0]
    if n <= DENSE_USERS:
        _, vectors = linalg.eigh(matrix.toarray(), subset_by_index=(max(n - count, 0), n - 1))
    else:
        _, vectors = eigsh(matrix, count, which="LA", v0=_start_vector(n).copy(), tol=tolerance)
    return vectors[:, ::-1]


def regularised_eigenvectors(graph: SignedGraph, values: np.ndarray, count: int = 1) -> np.ndarray:
    """Leading eigenvectors of ``D^-1/2 A D^-1/2`` for the edge values ``A``.

    ``D`` is each user's total ``|weight|`` plus the mean of that, so that the vectors settle
    neither on hubs nor on dangling trees (Qin and Rohe, 2013).
    """
    mass = graph.sum_at_users(np.abs(graph.weight))
    scale = (mass + mass.mean()) ** -0.5
    matrix = graph.with_weights(values * scale[graph.u] * scale[graph.v]).to_scipy()
    return leading_eigenvectors(matrix, count, tolerance=1e-3)


def larger_camp_first(sides: np.ndarray) -> np.ndarray:
    """Flip a two-camp split so that camp 1 is the larger, or else holds the first user."""
    placed = np.sign(sides[sides != 0])
    lead = placed.sum() or placed[:1].sum()
    return -sides if lead < 0 else sides


@lru_cache(maxsize=4)
def _start_vector(n: int) -> np.ndarray:
    """A fixed unit vector without the symmetries that could hide an eigenvector from it."""
    vector = np.sin(np.arange(1.0, n + 1) ** 2)
    return vector / np.linalg.norm(vector)


@partial(kernel, fastmath=True)
def _lanczos(
    u: np.ndarray,
    v: np.ndarray,
    weight: np.ndarray,
    current: np.ndarray,
    previous: np.ndarray,
    diagonal: np.ndarray,
    beside: np.ndarray,
    done: int,
    stop: int,
) -> int:
    """Extend the tridiagonal matrix in place, and return how many rows it now has."""
    n = len(current)
    for step in range(done, stop):
        for i in range(n):
            previous[i] *= -beside[step]
        for e in range(len(weight)):
            first, second = np.uint64(u[e]), np.uint64(v[e])  # spares the test for a negative index
            previous[first] += weight[e] * current[second]
            previous[second] += weight[e] * current[first]
        along = length = 0.0
        for i in range(n):
            along += previous[i] * current[i]
        for i in range(n):
            previous[i] -= along * current[i]
            length += previous[i] * previous[i]
        length = np.sqrt(length)
        diagonal[step], beside[step + 1] = along, length
        if length <= TOLERANCE:
            return step + 1
        for i in range(n):
            current[i], previous[i] = previous[i] / length, current[i]
    return stop
