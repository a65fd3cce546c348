"""Split a signed graph into a given number of camps."""

import warnings

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from polar_core.graph.beliefs import relative_size
from polar_core.graph.eigen_sign import regularised_eigenvectors
from polar_core.graph.popularity import Popularity
from polar_core.graph.signed_graph import SignedGraph

REFINEMENTS = 15
TINY = 1e-6  # no single edge rules a camp out


def embed(graph: SignedGraph, dimensions: int) -> np.ndarray:
    """Leading eigenvectors of the signs, less what each user's popularity explains."""
    residual = graph.sign - Popularity.fit(graph).expected
    if np.allclose(residual, 0):  # every edge has the same sign
        return np.zeros((len(graph.users), dimensions))
    return regularised_eigenvectors(graph, np.abs(graph.weight) * residual, dimensions)


def cluster(graph: SignedGraph, embedding: np.ndarray, n_camps: int, seed: int) -> np.ndarray:
    """Each user's probability of each camp.

    Like SPONGE (Cucuringu et al., 2019), this runs k-means on ``n_camps - 1`` eigenvectors. It
    then refines the result by belief propagation in the signed block model, which repairs the
    users with few edges, whom eigenvectors place badly.
    """
    points = normalize(embedding[:, : n_camps - 1])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # an empty camp
        kmeans = KMeans(n_camps, n_init=4, random_state=seed % 2**32)
        labels = kmeans.fit_predict(points, sample_weight=np.sqrt(graph.degree))
    return _propagate(graph, np.eye(n_camps, dtype=np.float32)[labels])


def _propagate(graph: SignedGraph, membership: np.ndarray) -> np.ndarray:
    """Damped belief propagation, refitting the signs within and across camps as it goes."""
    start, user, edge, opposite = graph.neighbours
    size, positive = relative_size(graph)[edge], (graph.sign[edge] > 0).astype(np.int64)
    add_up = sparse.csr_array((np.ones(len(user), np.float32), np.arange(len(user)), start))
    cavity = membership[user]  # each neighbour's camp, without the edge in that slot
    ratio = np.ones(len(user))  # P(sign | same camp) / P(sign | different camps)
    for _ in range(REFINEMENTS):
        before = np.einsum("sk,sk->s", cavity, cavity[opposite]).clip(0, 1)
        same = before * ratio / (1 + before * (ratio - 1))
        within = np.bincount(positive, size * same, 2) + 1
        across = np.bincount(positive, size * (1 - same), 2) + 1
        ratio = (within / across * across.sum() / within.sum())[positive] ** size.clip(max=1)
        message = np.log1p((ratio - 1).astype(np.float32)[:, None] * cavity + TINY)
        field = add_up @ message + np.log(membership.sum(axis=0) + 1)
        membership = softmax(field, axis=1)
        cavity = (cavity + softmax(field[user] - message[opposite], axis=1)) / 2
    return membership
