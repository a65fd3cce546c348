"""Number the users of a graph by their place in it, so that their names do not matter."""

import numpy as np
import pandas as pd
from scipy import sparse

from polar_core.compiled import kernel

MAX_ROUNDS = 32  # users who look alike this many steps out count as interchangeable


def structural_order(adjacency: sparse.csr_array, users: pd.Index) -> np.ndarray:
    """Order users by a depth-first walk that chooses its way by colour refinement.

    Names break a tie only between users whom refinement cannot tell apart. Those are nearly
    always interchangeable, so a renamed graph gets the same numbered edges.
    """
    colour = _refine(adjacency)
    tied = pd.Index(colour).duplicated(keep=False)
    name_rank = np.zeros(len(users), dtype=np.int64)
    name_rank[tied] = pd.factorize(users[tied].map(repr), sort=True)[0]
    ranked = np.lexsort((name_rank, colour))
    walked = adjacency[ranked][:, ranked].sorted_indices()
    return ranked[_depth_first(walked.indptr.astype(np.int64), walked.indices.astype(np.int64))]


def _refine(adjacency: sparse.csr_array) -> np.ndarray:
    """Hash each user's neighbourhood until no class splits (Weisfeiler and Leman, 1968)."""
    # Scaling all weights, with the rounding that it brings, leaves these colours unchanged.
    relative = adjacency.data / np.abs(adjacency.data).max()
    edge_colour = pd.util.hash_array(np.rint(relative * 1e7).astype(np.int64))
    colour = np.ones(adjacency.shape[0], dtype=np.uint64)
    n_classes = 0
    for _ in range(MAX_ROUNDS):
        seen = pd.util.hash_array(colour[adjacency.indices] ^ edge_colour)
        colour = pd.util.hash_array(colour + np.add.reduceat(seen, adjacency.indptr[:-1]))
        n_classes, before = len(pd.unique(colour)), n_classes
        if n_classes == before:
            break
    return colour


@kernel
def _depth_first(start: np.ndarray, neighbour: np.ndarray) -> np.ndarray:
    """SciPy's walk covers one component, and takes quadratic time at a hub."""
    n = len(start) - 1
    order = np.zeros(n, np.int64)
    path = np.zeros(n, np.int64)
    tried = np.zeros(n, np.int64)
    seen = np.zeros(n, np.int64)
    n_seen = 0
    for root in range(n):
        depth = 0
        path[0] = root
        while depth >= 0:
            user = path[depth]
            if not seen[user]:
                seen[user] = 1
                order[n_seen] = user
                n_seen += 1
            slot = start[user] + tried[user]
            if slot == start[user + 1]:
                depth -= 1
                continue
            tried[user] += 1
            if not seen[neighbour[slot]]:
                depth += 1
                path[depth] = neighbour[slot]
    return order
