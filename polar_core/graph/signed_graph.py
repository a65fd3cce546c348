"""An undirected graph whose edges say how much two users agree."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polar_core.compiled import kernel
from polar_core.errors import PolarError
from polar_core.graph.ordering import structural_order
from polar_core.graph.pairs import Pairs

if TYPE_CHECKING:
    import networkx as nx


class Neighbours(NamedTuple):
    """Every edge from both ends: user ``i`` owns the slots ``start[i]:start[i + 1]``."""

    start: np.ndarray
    user: np.ndarray  # the other end
    edge: np.ndarray
    opposite: np.ndarray  # the same edge's slot at the other end


@dataclass(frozen=True, eq=False, repr=False)
class SignedGraph:
    """Users, and one edge of non-zero weight for each pair that interacted.

    ``u`` and ``v`` are positions in ``users``, with ``u < v``, in sorted order. Build a graph
    with :meth:`from_edges`, :meth:`from_networkx` or :meth:`from_scipy`.

    >>> SignedGraph.from_edges(["a", "b", "b"], ["b", "a", "c"], [1.0, 0.5, -1.0])
    SignedGraph(3 users, 2 edges)
    """

    users: pd.Index
    u: np.ndarray
    v: np.ndarray
    weight: np.ndarray

    @classmethod
    def from_edges(
        cls, u: Iterable[Hashable], v: Iterable[Hashable], weight: ArrayLike
    ) -> SignedGraph:
        """Average each pair's weights, both directions together.

        Self-loops and pairs whose mean is 0 are no edges, and a user without an edge is left
        out. Neither the order of the rows nor the users' names change any score.
        """
        first, second, weights = _ids(u), _ids(v), _finite(weight)
        if not first.shape == second.shape == weights.shape:
            raise PolarError(
                f"u, v and weight have {len(first)}, {len(second)} and {weights.size} entries. "
                "Give one of each per edge."
            )
        codes, users = first.append(second).factorize()
        if (codes < 0).any():
            raise PolarError("An edge has a missing user id. Drop those rows first.")
        rows = np.argsort(weights)  # a float sum depends on the order of its terms
        pairs = Pairs.between(codes[rows], codes[len(first) + rows], len(users))
        graph = cls.from_pairs(users, pairs, pairs.mean(weights[rows]))
        if not graph.n_edges:
            return graph
        order = structural_order(graph.to_scipy(), graph.users)
        position = np.argsort(order)
        pairs = Pairs.between(position[graph.u], position[graph.v], len(order))
        return cls.from_pairs(graph.users[order], pairs, pairs.mean(graph.weight))

    @classmethod
    def from_pairs(cls, users: pd.Index, pairs: Pairs, weight: np.ndarray) -> SignedGraph:
        """Keep the pairs of non-zero weight and their users, in the order given."""
        return cls(users, pairs.u, pairs.v, weight).keep_edges(weight != 0).without_isolates()

    @classmethod
    def from_networkx(cls, graph: nx.Graph, weight: str = "weight") -> SignedGraph:
        """Read any NetworkX graph whose edges all have the attribute named by ``weight``."""
        edges = list(graph.edges(data=weight))
        if any(edge[2] is None for edge in edges):
            raise PolarError(
                f"An edge has no {weight!r} attribute. Name the signed one with weight=..."
            )
        return cls.from_edges([e[0] for e in edges], [e[1] for e in edges], [e[2] for e in edges])

    @classmethod
    def from_scipy(
        cls, matrix: sparse.sparray, users: Iterable[Hashable] | None = None
    ) -> SignedGraph:
        """Read a square matrix, symmetric or not. ``users`` names its rows (default 0, 1, ...)."""
        entries = sparse.coo_array(matrix, copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        names = pd.RangeIndex(entries.shape[0]) if users is None else _ids(users)
        if entries.shape != (len(names), len(names)):
            raise PolarError(
                f"The matrix has shape {entries.shape} for {len(names)} users. "
                "Give a square matrix with one row per user."
            )
        return cls.from_edges(names[entries.row], names[entries.col], entries.data)

    def to_networkx(self) -> nx.Graph:
        """An undirected NetworkX graph with a ``weight`` on each edge."""
        import networkx as nx

        graph = nx.Graph()
        ends = self.users[self.u], self.users[self.v]
        graph.add_weighted_edges_from(zip(*ends, self.weight.tolist(), strict=True))
        return graph

    def to_scipy(self) -> sparse.csr_array:
        """The symmetric signed adjacency matrix, with rows in the order of ``users``."""
        start, user, edge, _ = self.neighbours
        shape = (len(self.users), len(self.users))
        return sparse.csr_array((self.weight[edge], user, start), shape=shape, copy=True)

    @property
    def n_edges(self) -> int:
        return len(self.weight)

    @property
    def n_users(self) -> int:
        """How many users have an edge."""
        return int(np.count_nonzero(self.degree))

    @property
    def n_cycles(self) -> int:
        """The number of independent cycles. Only cycles can contradict a split into camps."""
        return self.n_edges - len(self.users) + len(np.unique(self.component))

    @property
    def sign(self) -> np.ndarray:
        return np.sign(self.weight).astype(np.int64)

    @property
    def degree(self) -> np.ndarray:
        n = len(self.users)
        return np.bincount(self.u, minlength=n) + np.bincount(self.v, minlength=n)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(*_neighbours(self.u, self.v, len(self.users)))

    @cached_property
    def component(self) -> np.ndarray:
        """The number of each user's connected component."""
        ties = sparse.coo_array((self.weight, (self.u, self.v)), shape=(len(self.users),) * 2)
        return connected_components(ties, directed=False)[1]

    @cached_property
    def in_largest_component(self) -> np.ndarray:
        """A mask over ``users``. Of two components of equal size, the heavier is the larger."""
        if not self.n_edges:
            return np.zeros(len(self.users), dtype=bool)
        size = np.bincount(self.component)
        mass = np.bincount(self.component[self.u], np.abs(self.weight), len(size))
        return self.component == np.lexsort((-np.round(mass / mass.max(), 12), -size))[0]

    def find(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The edge between each two positions in ``users``, or -1 where there is none."""
        n = len(self.users)
        keys = np.minimum(first, second) * n + np.maximum(first, second)
        known = np.append(self.u * n + self.v, n * n)
        edge = np.searchsorted(known, keys)
        return np.where(known[edge] == keys, edge, -1)

    def sum_at_users(self, values: np.ndarray) -> np.ndarray:
        """Add up a value per edge at both of its ends."""
        n = len(self.users)
        return np.bincount(self.u, values, n) + np.bincount(self.v, values, n)

    def keep_edges(self, mask: np.ndarray) -> SignedGraph:
        """The same ``users`` with only the edges where ``mask`` is true."""
        if mask.all():
            return self
        edges = np.flatnonzero(mask)
        return SignedGraph(self.users, self.u[edges], self.v[edges], self.weight[edges])

    def without_isolates(self) -> SignedGraph:
        """Leave out the users who have no edge."""
        has_edge = self.degree > 0
        if has_edge.all():
            return self
        position = np.cumsum(has_edge) - 1
        return SignedGraph(self.users[has_edge], position[self.u], position[self.v], self.weight)

    def busiest(self, max_edges: int) -> SignedGraph:
        """At most ``max_edges`` edges, those among the most active users, whatever their signs."""
        if self.n_edges <= max_edges:
            return self
        rank = np.argsort(np.argsort(-self.degree, kind="stable"))
        return self.keep_first(np.maximum(rank[self.u], rank[self.v]), max_edges).without_isolates()

    def keep_first(self, rank: np.ndarray, count: int) -> SignedGraph:
        """The same ``users`` with the ``count`` edges of lowest rank. Earlier edges win ties."""
        last = np.partition(rank, count - 1)[count - 1]
        keep = rank < last
        keep[np.flatnonzero(rank == last)[: count - keep.sum()]] = True
        return self.keep_edges(keep)

    def with_weights(self, weight: np.ndarray) -> SignedGraph:
        """The same edges with other non-zero weights."""
        graph = SignedGraph(self.users, self.u, self.v, np.asarray(weight, dtype=float))
        vars(graph)["neighbours"] = self.neighbours  # thousands of shuffles share one topology
        return graph

    def shuffle_signs(self, rng: np.random.Generator) -> SignedGraph:
        """Deal the signs out again at random. Each edge keeps its ``|weight|``."""
        return self.with_weights(np.abs(self.weight) * rng.permutation(self.sign))

    def label(self, camps: np.ndarray) -> pd.Series:
        """Index one camp per user by the caller's ids."""
        return pd.Series(camps, index=self.users, name="camp", dtype=np.int64)

    def __repr__(self) -> str:
        return f"SignedGraph({self.n_users} users, {self.n_edges} edges)"


@kernel
def _neighbours(
    u: np.ndarray, v: np.ndarray, n_users: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    start = np.zeros(n_users + 1, np.int64)
    for e in range(len(u)):
        start[u[e] + 1] += 1
        start[v[e] + 1] += 1
    for i in range(n_users):
        start[i + 1] += start[i]
    free, slots = start.copy(), np.zeros((3, 2 * len(u)), np.uint32)
    user, edge, opposite = slots[0], slots[1], slots[2]
    for e in range(len(u)):
        here, there = free[u[e]], free[v[e]]
        user[here], edge[here], opposite[here] = v[e], e, there
        user[there], edge[there], opposite[there] = u[e], e, here
        free[u[e]], free[v[e]] = here + 1, there + 1
    return start, user, edge, opposite


def _ids(values: Iterable[Hashable]) -> pd.Index:
    is_array = isinstance(values, np.ndarray | pd.Series | pd.Index)
    return pd.Index(values if is_array else list(values), tupleize_cols=False).rename(None)


def _finite(weight: ArrayLike) -> np.ndarray:
    try:
        weights = np.asarray(weight, dtype=float)
    except (TypeError, ValueError) as error:
        raise PolarError("A weight is not a number. Give one signed number per edge.") from error
    if n_bad := np.count_nonzero(~np.isfinite(weights)):
        raise PolarError(f"{n_bad} of the weights are NaN or infinite. Drop those rows first.")
    return weights
