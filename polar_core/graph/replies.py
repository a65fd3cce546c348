"""From scored replies to signed graphs."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

from polar_core.errors import PolarError
from polar_core.graph.exchanges import Exchanges
from polar_core.graph.pairs import Pairs
from polar_core.graph.signed_graph import SignedGraph

Weighting = Literal["continuous", "discrete"]
WEIGHTINGS: tuple[Weighting, ...] = ("continuous", "discrete")

_STANCE = ("weight", "p_disagree", "p_neutral", "p_agree")


@dataclass(frozen=True, eq=False)
class ReplyLog:
    """Replies as numbers, sorted by pair and time, from which any span's graph is cheap to build.

    Users are numbered by their first reply, sent or received. That depends on neither their
    names nor the order of the rows, and a later reply never renumbers an earlier user.
    """

    users: pd.Index
    pairs: Pairs
    month: np.ndarray  # datetime64[M]
    weight: np.ndarray
    label: np.ndarray  # the most likely stance: -1, 0 or 1, and 0 where two are equally likely

    @classmethod
    def read(cls, replies: pd.DataFrame) -> Self:
        """Read one community's scored replies."""
        stance = [replies[name].to_numpy(dtype=float) for name in _STANCE]
        if not all(np.isfinite(column).all() for column in stance):
            raise PolarError("A reply's weight or probability is NaN or infinite. Score it again.")
        weight, disagree, neutral, agree = stance
        label = (agree > np.maximum(disagree, neutral)).astype(np.int8)
        label -= disagree > np.maximum(agree, neutral)
        month = replies["month"].to_numpy(dtype="datetime64[s]").astype("datetime64[M]")
        rows = np.lexsort((replies["reply_order"].to_numpy(dtype=np.int64), month))
        users, pairs = _pair_up(replies, rows)
        by_pair = np.argsort(pairs.of_row, kind="stable")
        rows, pairs = rows[by_pair], replace(pairs, of_row=pairs.of_row[by_pair])
        return cls(users, pairs, month[rows], weight[rows], label[rows])

    def pair_weights(
        self, weights: Weighting, rows: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        """Every pair's edge weight from the chosen replies, 0 where it has no edge."""
        if weights == "continuous":
            return self.pairs.mean(self.weight, rows)
        if weights == "discrete":
            return np.sign(self.pairs.mean(self.label, rows))
        raise PolarError(f"Unknown weights {weights!r}. Choose 'continuous' or 'discrete'.")

    def graph(self, weights: Weighting, rows: np.ndarray | slice = slice(None)) -> SignedGraph:
        """The graph of the chosen replies."""
        return self.graph_on_all_users(weights, rows).without_isolates()

    def graph_on_all_users(
        self, weights: Weighting, rows: np.ndarray | slice = slice(None)
    ) -> SignedGraph:
        """The same with the whole log's ``users``, so that two spans share their numbering."""
        weight = self.pair_weights(weights, rows)
        return SignedGraph(self.users, self.pairs.u, self.pairs.v, weight).keep_edges(weight != 0)

    def exchanges(self, weights: Weighting, rows: np.ndarray | slice = slice(None)) -> Exchanges:
        """The pairs of the chosen replies that took any stance, even if their stances cancel."""
        stance = self.weight if weights == "continuous" else self.label
        size = self.pairs.mean(np.abs(stance), rows)
        lean = self.pairs.mean(stance, rows) / np.where(size > 0, size, 1)
        return Exchanges(self.users, self.pairs.u, self.pairs.v, size, lean).keep_edges(size > 0)


def _pair_up(replies: pd.DataFrame, in_time: np.ndarray) -> tuple[pd.Index, Pairs]:
    ends = [replies[end].astype("category").cat for end in ("author", "parent_author")]
    if any((end.codes < 0).any() for end in ends):
        raise PolarError("A reply has no author or no parent author. Drop those rows first.")
    names = ends[0].categories.union(ends[1].categories, sort=False)
    named = [names.get_indexer(end.categories)[end.codes.to_numpy()[in_time]] for end in ends]
    codes, by_first_reply = pd.factorize(np.column_stack(named).ravel())
    users = names[by_first_reply].rename("author")
    return users, Pairs.between(codes[0::2], codes[1::2], len(users))


def reply_graph(replies: pd.DataFrame, weights: Weighting = "continuous") -> SignedGraph:
    """The signed graph of one community's replies, over one month or many.

    A continuous edge is the mean weight of a pair's replies, both directions together. A
    discrete edge is the sign of the sum of their most likely labels.
    """
    return ReplyLog.read(replies).graph(weights)


def reply_edges(replies: pd.DataFrame, graph: SignedGraph) -> np.ndarray:
    """For each reply, the position of its pair's edge in ``graph``, or -1 if it has none."""
    author = graph.users.get_indexer(replies["author"])
    parent = graph.users.get_indexer(replies["parent_author"])
    return graph.find(author, parent)  # an unknown user, at -1, matches no edge
