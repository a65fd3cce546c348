"""Correct p-values for the number of tests."""

import numpy as np


def holm(p_values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Adjust p-values so that the chance of any false claim is bounded (Holm, 1979).

    A test gets a share of the error rate in proportion to its weight, which statsmodels does not
    offer. NaN stands for a test that was not made: it stays NaN and costs the others nothing.

    >>> holm(np.array([0.01, np.nan, 0.04])).tolist()
    [0.02, nan, 0.04]
    >>> holm(np.array([0.03, 0.04]), weights=np.array([3, 1])).tolist()
    [0.04, 0.04]
    """
    weights = np.ones(len(p_values)) if weights is None else weights
    made = np.flatnonzero(~np.isnan(p_values))
    order = made[np.argsort(p_values[made] / weights[made], kind="stable")]
    remaining = np.cumsum(weights[order][::-1])[::-1]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * remaining / weights[order])
    return np.minimum(adjusted, 1)


def split_weights(is_primary: np.ndarray, primary_share: float) -> np.ndarray:
    """Give the tests fixed in advance ``primary_share`` of the error rate, the others the rest."""
    n_primary = int(np.count_nonzero(is_primary))
    primary = primary_share / max(n_primary, 1)
    return np.where(is_primary, primary, (1 - primary_share) / max(len(is_primary) - n_primary, 1))
