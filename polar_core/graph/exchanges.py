"""Pairs of users, each with the mean sign of its replies."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from polar_core.graph.signed_graph import SignedGraph


@dataclass(frozen=True, eq=False, repr=False)
class Exchanges(SignedGraph):
    """What alignment is measured on. ``weight`` is a pair's mean ``|weight|`` over its replies.

    An edge's sign is a majority vote of its replies, which grows surer the more often two users
    meet. So a busy month would look more polarized than a quiet one with the same replies.
    ``lean``, the mean sign of the replies in proportion to ``|weight|``, has no such drift. For a
    pair that met once it is the edge's sign.
    """

    lean: np.ndarray

    @property
    def sign(self) -> np.ndarray:
        return self.lean

    def keep_edges(self, mask: np.ndarray) -> Self:
        u, v, weight, lean = (x[mask] for x in (self.u, self.v, self.weight, self.lean))
        return replace(self, u=u, v=v, weight=weight, lean=lean)

    def among(self, users: pd.Index) -> Self:
        """The pairs of these users, numbered as they are."""
        position = users.get_indexer(self.users)
        u, v = position[self.u], position[self.v]
        return replace(self, users=users, u=u, v=v).keep_edges((u >= 0) & (v >= 0))
