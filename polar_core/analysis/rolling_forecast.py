"""Forecast each month from the months before it alone."""

import numpy as np
from scipy import special

MIN_TRAIN = 10
MIN_ERRORS = 5  # behind a prediction interval
RIDGE_PENALTY = 1.0  # on predictors of unit variance


def rolling_ridge(predictors: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """Predict every row from ``MIN_TRAIN`` on with a ridge regression on the rows before it.

    ``predictors`` holds several versions of the design, as (versions, rows, columns). Each fit
    standardises with its own rows. The last outcome is never used, so it may be unknown.

    >>> x = np.arange(12.0)
    >>> rolling_ridge(x[None, :, None], 2 * x).round(1)
    array([[19., 21.]])
    """
    n_versions, n_rows, n_columns = predictors.shape
    penalty = RIDGE_PENALTY * np.eye(n_columns)
    predictions = np.empty((n_versions, max(n_rows - MIN_TRAIN, 0)))
    for origin in range(MIN_TRAIN, n_rows):
        past, level = predictors[:, :origin], outcome[:origin].mean()
        spread = np.where(np.ptp(past, axis=1) > 0, past.std(axis=1), np.inf)  # constant: unused
        scaled = (predictors[:, : origin + 1] - past.mean(axis=1)[:, None]) / spread[:, None]
        train, new = scaled[:, :-1], scaled[:, -1:]
        moments = train.mT @ (outcome[:origin, None] - level)
        slopes = np.linalg.solve(train.mT @ train + penalty, moments)
        predictions[:, origin - MIN_TRAIN] = level + (new @ slopes)[:, 0, 0]
    return predictions


def rolling_mean(outcome: np.ndarray) -> np.ndarray:
    """Predict every row from ``MIN_TRAIN`` on with the mean of the rows before it."""
    return np.array([outcome[:origin].mean() for origin in range(MIN_TRAIN, len(outcome))])


def prediction_margins(errors: np.ndarray) -> np.ndarray:
    """Give each forecast the half-width of a 95% interval, from the errors before it.

    With ``n`` earlier errors that is ``t(0.975, n) · √(mean squared error)``.

    >>> prediction_margins(np.array([1.0, -1, 1, -1, 1, np.nan])).round(2)
    array([ nan,  nan,  nan,  nan,  nan, 2.57])
    """
    margins = np.full(len(errors), np.nan)
    n = np.arange(MIN_ERRORS, len(errors))
    margins[n] = special.stdtrit(n, 0.975) * np.sqrt(np.cumsum(errors**2)[n - 1] / n)
    return margins
