"""Regress signs on sides that were found without them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from polar_core.graph.beliefs import expected_sides, relative_size
from polar_core.graph.signed_graph import SignedGraph

FOLDS = 8  # more folds share more of their noise, and raise more false alarms
SPLITS = 8
LARGE_EDGES, LARGE_SPLITS = 10_000, 2  # on a large graph, the choice of folds hardly matters
HUGE_EDGES, MOST_TESTED = 500_000, 250_000  # so many tested edges give an error near 0.002
MIN_EDGES = 5  # three coefficients, and something left to show their error
NEGLIGIBLE = 1e-12
Z_95, Z_ONE_SIDED = 1.959964, 1.644854

# Contrasts of the coefficients of [1, m_i + m_j, m_i * m_j].
ALIGNMENT = np.array([0.0, 0.0, 1.0])
TILT = np.array([0.0, 1.0, 0.0])
WITHIN_A = np.array([1.0, 2.0, 1.0])
WITHIN_B = np.array([1.0, -2.0, 1.0])
ACROSS = np.array([1.0, 0.0, -1.0])


@dataclass(frozen=True, eq=False)
class Regression:
    """Coefficients of ``sign ~ 1 + (m_i + m_j) + m_i * m_j``, NaN if the sides do not vary."""

    coefficients: np.ndarray
    covariance: np.ndarray

    def value(self, contrast: np.ndarray) -> float:
        return float(contrast @ self.coefficients)

    def error(self, contrast: np.ndarray) -> float:
        return float(np.sqrt(np.maximum(contrast @ self.covariance @ contrast, 0.0)))

    def alignment(self) -> tuple[float, float, float, float]:
        """The estimate and its 95% interval, clipped to [-1, 1], and its standard error."""
        estimate, error = self.value(ALIGNMENT), self.error(ALIGNMENT)
        reach = Z_95 * error
        middle, low, high = np.clip([estimate, estimate - reach, estimate + reach], -1, 1).tolist()
        return middle, low, high, error

    def has_two_sides(self) -> bool:
        """Whether each side agrees more with itself than with the other."""
        return abs(self.value(TILT)) < self.value(ALIGNMENT)

    def has_two_camps(self) -> bool:
        """Whether both sides are camps, rather than one camp and scattered dissenters.

        A side's margin is its mean sign within, less the mean sign across. The weaker side is
        no camp if its margin is under a quarter of the stronger's. Nor is it one if it clearly
        lags behind, and only the stronger is shown to agree internally.
        """
        alignment, tilt = self.value(ALIGNMENT), abs(self.value(TILT))
        weaker, stronger = sorted([WITHIN_A, WITHIN_B], key=self.value)
        lags = tilt > max(alignment / 6, Z_ONE_SIDED * self.error(TILT))
        one_sided = lags and self._is_positive(stronger) and not self._is_positive(weaker)
        return alignment - tilt > (alignment + tilt) / 4 and not one_sided

    def _is_positive(self, contrast: np.ndarray) -> bool:
        return self.value(contrast) > Z_95 * self.error(contrast)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Edges, and the expected sides of their ends as found without them, one row per split."""

    tested: SignedGraph
    first: np.ndarray
    second: np.ndarray
    sides: np.ndarray  # per user, from all edges

    @classmethod
    def fit(
        cls, training: SignedGraph, rng: np.random.Generator, tested: SignedGraph | None = None
    ) -> Self:
        """Predict each edge of ``tested`` from ``training`` without that pair of users.

        The two graphs share their ``users``. By default a graph is tested on itself. A pair's
        own edge is hidden in either case: a lasting feud says nothing about camps.
        """
        if training.n_edges > HUGE_EDGES:
            return cls._fit_sample(training, rng, tested or training)
        twin = np.arange(training.n_edges) if tested is None else training.find(tested.u, tested.v)
        tested = tested or training
        splits = SPLITS if training.n_edges < LARGE_EDGES else LARGE_SPLITS
        folds = np.tile(np.arange(tested.n_edges) % FOLDS, (splits, 1))
        lane = rng.permuted(folds, axis=1) + FOLDS * np.arange(splits)[:, None]
        shown = np.ones((training.n_edges, FOLDS * splits), dtype=bool)
        shown[twin[twin >= 0], lane[:, twin >= 0]] = False
        sides = expected_sides(training, shown, rng)
        first, second = sides[tested.u, lane].astype(float), sides[tested.v, lane].astype(float)
        return cls(tested, first, second, sides.mean(axis=1))

    @classmethod
    def _fit_sample(
        cls, training: SignedGraph, rng: np.random.Generator, tested: SignedGraph
    ) -> Self:
        """Test a random sample in a single fold, which hides no more than a fold usually does."""
        twin = training.find(tested.u, tested.v)
        hidden = int(np.sum(twin >= 0))
        share = min(MOST_TESTED / tested.n_edges, training.n_edges / FOLDS / max(hidden, 1))
        drawn = rng.random(tested.n_edges) < share
        tested, twin = tested.keep_edges(drawn), twin[drawn]
        shown = np.ones((training.n_edges, 2), dtype=bool)
        shown[twin[twin >= 0], 0] = False
        without, whole = expected_sides(training, shown, rng).T.astype(float)
        return cls(tested, without[None, tested.u], without[None, tested.v], whole)

    def with_pairs(
        self, pairs: SignedGraph, training: SignedGraph, rng: np.random.Generator
    ) -> Self:
        """The same predictions for ``pairs``, which are the training edges and some others.

        Those others played no part in any fit. They are sampled at the rate of the edges.
        """
        twin = self.tested.find(pairs.u, pairs.v)
        drawn = rng.random(pairs.n_edges) < self.tested.n_edges / training.n_edges
        kept = (twin >= 0) | (drawn & (training.find(pairs.u, pairs.v) < 0))
        pairs, twin = pairs.keep_edges(kept), twin[kept]
        first = np.where(twin >= 0, self.first[:, twin], self.sides[pairs.u])
        second = np.where(twin >= 0, self.second[:, twin], self.sides[pairs.v])
        return type(self)(pairs, first, second, self.sides)

    def with_sides(self, sides: np.ndarray) -> Self:
        """The same edges, predicted by sides that owe nothing to any sign."""
        ends = np.tile(sides, (len(self.first), 1))
        return type(self)(self.tested, ends[:, self.tested.u], ends[:, self.tested.v], sides)

    @cached_property
    def sign(self) -> np.ndarray:
        return self.tested.sign

    @cached_property
    def size(self) -> np.ndarray:
        return relative_size(self.tested)

    def gate_z(self) -> float:
        """How surely ``m_i * m_j`` predicts signs beyond ``m_i + m_j``, as a mean over splits."""
        terms = self.size * self._beyond_sum(self.sign) * self._beyond_sum(self.first * self.second)
        spread = np.sqrt(np.sum(terms**2, axis=1))
        return float(np.mean(terms.sum(axis=1) / np.where(spread > NEGLIGIBLE, spread, np.inf)))

    def regression(self) -> Regression:
        """Least squares weighted by ``|weight|``, averaged over splits.

        The covariance is HC3 plus the scatter between splits (Chernozhukov et al., 2018).
        """
        ends = self.first + self.second, self.first * self.second
        design = np.stack([np.ones_like(self.first), *ends], axis=1)  # split, term, edge
        weighted = design * self.size
        gram = weighted @ design.mT
        if len(self.sign) < MIN_EDGES or (np.linalg.cond(gram) > 1 / NEGLIGIBLE).any():
            return Regression(np.full(3, np.nan), np.full((3, 3), np.nan))
        influence = np.linalg.inv(gram) @ weighted
        coefficients = influence @ self.sign
        residual = self.sign - np.einsum("st,ste->se", coefficients, design)
        leverage = np.sum(influence * design, axis=1)
        # Few signs can all fit by luck, so each is also allowed a 1 in n chance of flipping.
        variance = (residual / np.maximum(1 - leverage, NEGLIGIBLE)) ** 2 + 4 / len(self.sign)
        effect = influence * np.sqrt(variance)[:, None, :]
        covariance = (effect @ effect.mT).mean(axis=0)
        if len(coefficients) > 1:
            covariance += np.cov(coefficients, rowvar=False)
        return Regression(coefficients.mean(axis=0), covariance)

    def _beyond_sum(self, values: np.ndarray) -> np.ndarray:
        """Residuals of a weighted regression on ``[1, m_i + m_j]``."""
        share = self.size / self.size.sum()
        total = self.first + self.second
        total -= (total @ share)[:, None]
        values = values - (values @ share)[..., None]
        slope = ((values * total) @ share) / (total**2 @ share + NEGLIGIBLE**2)
        return values - slope[:, None] * total
