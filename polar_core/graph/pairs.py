"""Group interactions by the pair of users that they join."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from polar_core.compiled import kernel

ROUNDING = 1e-12  # a sum this small beside its terms is a cancellation, such as 0.1 + 0.2 - 0.3


@dataclass(frozen=True, eq=False)
class Pairs:
    """The distinct unordered pairs ``u <= v``, sorted, and the pair of each interaction."""

    u: np.ndarray
    v: np.ndarray
    of_row: np.ndarray

    @classmethod
    def between(cls, first: np.ndarray, second: np.ndarray, n_users: int) -> Self:
        """Pair up two arrays of user positions."""
        keys = np.minimum(first, second).astype(np.int64) * n_users + np.maximum(first, second)
        distinct, of_row = np.unique(keys, return_inverse=True)
        u, v = np.divmod(distinct, max(n_users, 1))
        return cls(u, v, of_row)

    def count(self) -> np.ndarray:
        """How many rows each pair has."""
        return np.bincount(self.of_row, minlength=len(self.u))

    def mean(self, values: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Each pair's mean over the chosen rows; 0, which is no edge, for a user with themself."""
        return _means(self.u, self.v, self.of_row[rows], values[rows].astype(float, copy=False))


@kernel
def _means(u: np.ndarray, v: np.ndarray, pair: np.ndarray, values: np.ndarray) -> np.ndarray:
    total, size, count = np.zeros(len(u)), np.zeros(len(u)), np.zeros(len(u), np.int32)
    for row in range(len(pair)):
        total[pair[row]] += values[row]
        size[pair[row]] += abs(values[row])
        count[pair[row]] += 1
    for i in range(len(u)):
        is_edge = abs(total[i]) > ROUNDING * size[i] and u[i] != v[i]
        total[i] = total[i] / count[i] if is_edge else 0.0
    return total
