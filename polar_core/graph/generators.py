"""Signed graphs with planted camps (Appendix C of the paper)."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd

from polar_core.errors import PolarError
from polar_core.graph.pairs import Pairs
from polar_core.graph.signed_graph import SignedGraph

WEIGHT_SPREAD = 0.3


@dataclass(frozen=True, eq=False)
class Planted:
    """A graph and its users' true camps, numbered from 0."""

    graph: SignedGraph
    camps: pd.Series


def signed_sbm(
    n_users: int,
    edge_probability: float,
    noise: float,
    seed: int = 0,
    shares: Sequence[float] = (0.5, 0.5),
) -> Planted:
    """A signed stochastic block model: every pair is an edge with the same probability.

    Edges are +1 within a camp and -1 across, each flipped with probability ``noise``, so the
    true alignment is ``1 - 2 * noise``. Users left without an edge are not in the graph.

    >>> signed_sbm(10, edge_probability=1.0, noise=0.0).graph
    SignedGraph(10 users, 45 edges)
    """
    if not 0 <= edge_probability <= 1:
        raise PolarError(f"edge_probability is {edge_probability}. Give a value from 0 to 1.")
    topology = _topology(nx.fast_gnp_random_graph(n_users, edge_probability, seed=seed))
    return plant_camps(topology, noise, np.random.default_rng(seed), shares)


def signed_barabasi_albert(
    n_users: int,
    m_attach: int,
    noise: float,
    seed: int = 0,
    shares: Sequence[float] = (0.5, 0.5),
) -> Planted:
    """Preferential attachment, so heavy-tailed degrees, with continuous weights.

    Weights are drawn from N(1, 0.3) within a camp and N(-1, 0.3) across, and each sign is then
    flipped with probability ``noise``.

    >>> signed_barabasi_albert(100, m_attach=2, noise=0.1).graph
    SignedGraph(100 users, 196 edges)
    """
    if not 1 <= m_attach < n_users:
        raise PolarError(f"m_attach is {m_attach}. Give a value from 1 to n_users - 1.")
    rng = np.random.default_rng(seed)
    topology = _topology(nx.barabasi_albert_graph(n_users, m_attach, seed=seed))
    planted = plant_camps(topology, noise, rng, shares)
    weight = planted.graph.weight * rng.normal(1.0, WEIGHT_SPREAD, topology.n_edges)
    return Planted(topology.with_weights(weight), planted.camps)


def plant_camps(
    graph: SignedGraph,
    noise: float,
    rng: np.random.Generator,
    shares: Sequence[float] = (0.5, 0.5),
) -> Planted:
    """Deal a graph's users into camps of the given shares, and sign its edges to match."""
    if not 0 <= noise <= 1:
        raise PolarError(f"noise is {noise}. Give a probability from 0 to 1.")
    if min(shares, default=0) <= 0 or not np.isclose(sum(shares), 1):
        raise PolarError(f"The shares {shares} must be positive and add up to 1.")
    n = len(graph.users)
    camps = np.searchsorted(np.cumsum(shares) * n, rng.permutation(n) + 0.5)
    expected = np.where(camps[graph.u] == camps[graph.v], 1, -1) * (1 - 2 * noise)
    return Planted(draw_signs(graph, expected, rng), graph.label(camps))


def draw_signs(
    graph: SignedGraph, expected: np.ndarray | float, rng: np.random.Generator
) -> SignedGraph:
    """Give each edge a new, independent sign with the expected value given, and the same size."""
    positive = rng.uniform(-1, 1, graph.n_edges) < expected
    return graph.with_weights(np.where(positive, 1, -1) * np.abs(graph.weight))


def _topology(backbone: nx.Graph) -> SignedGraph:
    first, second = np.array(backbone.edges, dtype=np.int64).reshape(-1, 2).T
    pairs = Pairs.between(first, second, len(backbone))
    return SignedGraph.from_pairs(pd.RangeIndex(len(backbone)), pairs, np.ones(len(first)))
