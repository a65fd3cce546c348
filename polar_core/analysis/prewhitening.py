"""Test a correlation with a monthly score that is autocorrelated and unevenly precise.

The score is taken to be a regression on some controls, plus an AR(1) process, plus noise that
may be larger in quiet months:

``cov(s, t) = (1 - ν) φ^|s - t| + ν [s = t] volume_t^-γ / mean(volume^-γ)``

``s`` and ``t`` count calendar months, so gaps need no special care. The φ, ν and γ of highest
restricted likelihood on a grid give a filter that turns the score into independent errors. The
features pass through the same filter, which makes this generalised least squares.
"""

from itertools import product

import numpy as np
from scipy import linalg, special

_PERSISTENCE = (-0.6, -0.3, 0.0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.97)  # φ
_NOISE = ((0.0, 0), *product((0.2, 0.5, 0.8), (0, 1)), (0.5, 2), (0.95, 2))  # ν, γ
_ROUNDING = 1e-9  # what is left of a series that the controls explain in full, beside its size


class Prewhitener:
    """The candidate filters for one set of months."""

    def __init__(self, months: np.ndarray, volume: np.ndarray) -> None:
        gap = np.abs(months[:, None] - months)
        lasting = {persistence: persistence**gap for persistence in _PERSISTENCE}
        noise = {power: np.diag(volume**-power / np.mean(volume**-power)) for _, power in _NOISE}
        covariances = [
            (1 - share) * lasting[persistence] + share * noise[power]
            for persistence, (share, power) in product(_PERSISTENCE, _NOISE)
        ]
        roots = np.linalg.cholesky(covariances)
        self._log_determinants = _log_determinant(roots)
        self._filters = np.linalg.inv(roots)

    def correlate(self, series: np.ndarray, controls: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Correlate the first column, the score, with each of the others, given ``controls``.

        Returns the correlations after filtering and their two-sided p-values. The standard error
        is the larger of the classical and the HC3 one, so that a single wild month in both
        series makes no finding.
        """
        design = _basis(controls)
        rest, freedom = _unit_residuals(series, design), len(design) - design.shape[1] - 1
        bases, triangles = np.linalg.qr(self._filters @ design)
        errors = self._filters @ rest[:, :1]
        squares = np.sum((errors - bases @ (bases.mT @ errors)) ** 2, axis=(1, 2))
        penalty = self._log_determinants + _log_determinant(triangles)
        best = np.argmin((freedom + 1) * np.log(squares) + penalty)

        white = _unit_residuals(self._filters[best] @ rest, bases[best])
        score, features = white[:, :1], white[:, 1:]
        r = _correlate_first(white)
        leverage = np.sum(bases[best] ** 2, axis=1, keepdims=True) + features**2
        left_out = (score - r * features) / np.maximum(1 - leverage, _ROUNDING)
        robust = np.sum((features * left_out) ** 2, axis=0)
        return r, correlation_p_value(r, freedom, robust)


def partial_correlation(series: np.ndarray, controls: np.ndarray) -> np.ndarray:
    """Correlate the first column with each of the others, given ``controls``.

    The result is NaN for a column that is constant, or that the controls explain in full.

    >>> series = np.array([[1, 1, 5], [2, 3, 5], [3, 2, 5]])
    >>> partial_correlation(series, controls=np.empty((3, 0))).round(2)
    array([0.5, nan])
    """
    return _correlate_first(_unit_residuals(series, _basis(controls)))


def correlation_p_value(
    r: np.ndarray, freedom: int, least_variance: np.ndarray | float = 0.0
) -> np.ndarray:
    """Give the two-sided t-test of each correlation."""
    variance = np.maximum((1 - r**2) / freedom, least_variance)
    with np.errstate(divide="ignore"):  # a perfect fit has a p-value of 0
        return 2 * special.stdtr(freedom, -np.abs(r) / np.sqrt(variance))


def _basis(controls: np.ndarray) -> np.ndarray:
    """Give orthonormal columns that span a constant and the ``controls``."""
    varying = controls[:, np.ptp(controls, axis=0) > 0]
    scaled = (varying - varying.mean(axis=0)) / np.ptp(varying, axis=0)
    return linalg.orth(np.column_stack([np.ones(len(controls)), scaled]), rcond=_ROUNDING)


def _unit_residuals(series: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Give each column's residuals at unit length, or NaN where they are only rounding."""
    rest = series - basis @ (basis.T @ series)
    length = np.linalg.norm(rest, axis=0)
    return rest / np.where(length > _ROUNDING * np.linalg.norm(series, axis=0), length, np.nan)


def _correlate_first(unit: np.ndarray) -> np.ndarray:
    return np.clip(unit[:, 0] @ unit[:, 1:], -1, 1)


def _log_determinant(triangles: np.ndarray) -> np.ndarray:
    """Give ``log |T T'|`` for each triangular matrix ``T``."""
    return 2 * np.log(np.abs(np.diagonal(triangles, axis1=1, axis2=2))).sum(axis=1)
