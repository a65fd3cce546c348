"""Lay monthly rows out on the calendar, so that a missing month is a gap and not a neighbour."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

ONE_MONTH = np.timedelta64(1, "M")


def calendar(*tables: pd.DataFrame) -> np.ndarray:
    """List every month from the first to the last that any of the tables has."""
    months = np.concatenate([_months(table) for table in tables])
    return np.arange(months.min(), months.max() + ONE_MONTH, ONE_MONTH) if len(months) else months


def on_calendar(
    table: pd.DataFrame,
    months: np.ndarray,
    columns: Iterable[str],
    rows: np.ndarray | slice = slice(None),
) -> np.ndarray:
    """Give ``columns`` of the chosen rows by month, with NaN for a month that has no row.

    >>> table = pd.DataFrame({"month": pd.to_datetime(["2020-03", "2020-01"]), "x": [3, 1]})
    >>> on_calendar(table, calendar(table), ["x"]).tolist()
    [[1.0], [nan], [3.0]]
    """
    values = np.column_stack([table[name].to_numpy(float, na_value=np.nan) for name in columns])
    laid_out = np.full((len(months), values.shape[1]), np.nan)
    laid_out[np.searchsorted(months, _months(table)[rows])] = values[rows]
    return laid_out


def _months(table: pd.DataFrame) -> np.ndarray:
    return table["month"].to_numpy("datetime64[s]").astype("datetime64[M]")
