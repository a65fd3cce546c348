"""One answer to one of the study's questions."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

STRONG_EVIDENCE = 0.01


@dataclass(frozen=True)
class Finding:
    """An answer, the sentences that give it, and for a yes the figure behind it."""

    answer: Literal["yes", "no_evidence", "not_estimable"]
    summary: str
    p_adjusted: float = np.nan
    estimate: float = np.nan
    estimate_low: float = np.nan
    estimate_high: float = np.nan
    month: pd.Timestamp | None = None
    target: str | None = None
    feature: str | None = None

    @property
    def evidence(self) -> str:
        if self.answer != "yes":
            return "none"
        return "strong" if self.p_adjusted <= STRONG_EVIDENCE else "moderate"


def corrected_p(p_value: float) -> str:
    """Write a p-value as a paper would.

    >>> corrected_p(0.00002), corrected_p(0.034), corrected_p(0.4)
    ('corrected p < 0.001', 'corrected p = 0.034', 'corrected p = 0.40')
    """
    if p_value < 0.001:
        return "corrected p < 0.001"
    return f"corrected p = {p_value:.{3 if p_value < 0.1 else 2}f}"


def has_gap(earlier: pd.Timestamp, later: pd.Timestamp) -> bool:
    """Whether a calendar month lies between the two months."""
    return earlier + pd.DateOffset(months=1) < later


def format_step_date(last_before: pd.Timestamp, first_after: pd.Timestamp) -> str:
    """Date a step between two measured months, no more exactly than they allow.

    >>> format_step_date(pd.Timestamp("2020-06"), pd.Timestamp("2021-07"))
    'between June 2020 and July 2021'
    """
    if has_gap(last_before, first_after):
        return f"between {last_before:%B %Y} and {first_after:%B %Y}"
    return f"in {first_after:%B %Y}"


def counted(number: int, noun: str) -> str:
    """Write a number with its noun.

    >>> counted(1, "month"), counted(1200, "test")
    ('1 month', '1,200 tests')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentences(*parts: str) -> str:
    """Join the parts that are not empty."""
    return " ".join(filter(None, parts))
