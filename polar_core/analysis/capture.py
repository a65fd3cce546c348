"""Keep a change in how the data were captured from passing for a change in the community.

An archive that captures posts within minutes keeps those that moderators remove later, and one
that captures them weeks later does not. Toxicity and alignment can both step at such a change.
The functions take monthly rows, with or without the columns of ``capture_methods``.
"""

from itertools import pairwise

import numpy as np
import pandas as pd

from polar_core.analysis.finding import format_step_date, sentences
from polar_core.analysis.months import on_calendar

_MAX_NAMED_CHANGES = 4
_ASSUMPTION = (
    "This is assumed from the history of Reddit's public dumps, since the input has no "
    "retrieved_at column to show otherwise."
)


def get_method_codes(rows: pd.DataFrame) -> np.ndarray:
    """Number the capture methods of ``rows``. Without the column, all rows have one method."""
    if "capture_method" not in rows:
        return np.zeros(len(rows), int)
    return pd.factorize(rows["capture_method"].fillna("unknown"), sort=True)[0]


def build_method_indicators(rows: pd.DataFrame, months: np.ndarray) -> np.ndarray:
    """Give each calendar month a 0 or 1 for each capture method, or no column if there is one."""
    codes = get_method_codes(rows)
    monthly = on_calendar(rows[["month"]].assign(code=codes), months, ["code"])
    methods = np.unique(codes)
    return (monthly == methods).astype(float) if len(methods) > 1 else monthly[:, :0]


def remove_method_means(series: np.ndarray, indicators: np.ndarray) -> np.ndarray:
    """Subtract from each monthly series its mean under the month's capture method."""
    result = series.copy()
    for has_method in indicators.T.astype(bool):
        result[has_method] -= pd.DataFrame(series[has_method]).mean().to_numpy()
    return result.round(12) if indicators.size else result  # a constant series must stay constant


def split_by_method(rows: pd.DataFrame) -> list[pd.DataFrame]:
    """Split rows that are in time order wherever the capture method changes."""
    starts = np.flatnonzero(np.diff(get_method_codes(rows))) + 1
    return [rows.iloc[start:stop] for start, stop in pairwise([0, *starts, len(rows)])]


def describe_capture_changes(rows: pd.DataFrame) -> str:
    """Say when the capture method changed, or return an empty string if it never did."""
    periods = split_by_method(rows.sort_values("month"))
    if len(periods) == 1:
        return ""
    changes = [
        f"to {after['capture_method'].iloc[0]} "
        + format_step_date(before["month"].iloc[-1], after["month"].iloc[0])
        for before, after in pairwise(periods)
    ]
    more = ", and again later" if len(changes) > _MAX_NAMED_CHANGES else ""
    return sentences(
        f"How the data were captured changed from {periods[0]['capture_method'].iloc[0]} "
        f"{' and '.join(changes[:_MAX_NAMED_CHANGES])}{more}.",
        _ASSUMPTION if rows["is_assumed"].any() else "",
        "An immediate capture keeps posts that were removed later, and a delayed one does not.",
    )
