"""Where to draw the users of a signed network."""

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from polar_core.graph.signed_graph import SignedGraph

DISAGREEMENT_LENGTH = 2.0  # of a tie, where an agreement's is 1
N_ROUNDS = 100


def place_users(graph: SignedGraph) -> np.ndarray:
    """Points whose distances follow the lengths of paths in a connected graph.

    Classical scaling gives the start, and stress majorization refines it (Gansner, Koren and
    North, 2004). The camps play no part, so the picture cannot be arranged to flatter them.
    """
    lengths = graph.with_weights(np.where(graph.sign > 0, 1.0, DISAGREEMENT_LENGTH))
    distance = shortest_path(lengths.to_scipy())
    squares = distance**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points = vectors[:, [-1, -2]] * np.sqrt(values[[-1, -2]].clip(0))
    points += np.random.default_rng(0).normal(scale=0.05, size=points.shape)  # twins start apart

    pull = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    solve = np.linalg.pinv(np.diag(pull.sum(axis=1)) - pull, hermitian=True)
    for _ in range(N_ROUNDS):
        push = pull * distance / cdist(points, points).clip(1e-9)
        points = solve @ (push.sum(axis=1)[:, None] * points - push @ points)
    return points
