"""The paper's synthetic benchmarks (Section 5.1 and Appendix C)."""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from polar_core.graph.eigen_sign import eigen_sign
from polar_core.graph.frustration import frustration
from polar_core.graph.generators import signed_barabasi_albert, signed_sbm

N_USERS = 200
EDGE_PROBABILITY = 0.1
ATTACHMENTS = (2, 4, 6)
NOISE = tuple(step / 20 for step in range(11))
REPLICATES = 5


def synthetic_benchmarks(seed: int = 0) -> pd.DataFrame:
    """Score planted graphs from no sign noise to pure noise, five of each kind.

    The adjusted Rand index compares the two measures' camps with each other, as the paper does,
    and with the planted ones, since two methods can agree on noise.
    """
    rng = np.random.default_rng(seed)
    rows = []
    for m_attach, noise, replicate in product((None, *ATTACHMENTS), NOISE, range(REPLICATES)):
        draw = int(rng.integers(2**32))
        if m_attach is None:
            planted = signed_sbm(N_USERS, EDGE_PROBABILITY, noise, draw)
        else:
            planted = signed_barabasi_albert(N_USERS, m_attach, noise, draw)
        spectral, partition = eigen_sign(planted.graph), frustration(planted.graph, draw)
        truth, by_vector, by_search = (x.camps.to_numpy() for x in (planted, spectral, partition))
        rows.append(
            {
                "generator": "sbm" if m_attach is None else "barabasi_albert",
                "m_attach": m_attach,
                "noise": noise,
                "true_alignment": round(1 - 2 * noise, 2),
                "replicate": replicate,
                "n_users": planted.graph.n_users,
                "n_edges": planted.graph.n_edges,
                "eigen_sign": spectral.score,
                "frustration": partition.score,
                "ari_between": adjusted_rand_score(by_vector, by_search),
                "ari_eigen_sign": adjusted_rand_score(truth, by_vector),
                "ari_frustration": adjusted_rand_score(truth, by_search),
            }
        )
    return pd.DataFrame(rows).astype({"m_attach": "Int64"})
