"""How values are written in cells and captions. A missing one is a dash, and never 0."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd
from markupsafe import Markup

from polar_assets.report.labels import LABELS
from polar_core.analysis.features import SIGNIFICANCE

MISSING = "–"
MINUS = "−"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _or_dash(write: Callable[..., str]) -> Callable[..., str]:
    @wraps(write)
    def written(value: Any, *rest: Any, **options: Any) -> str:
        return MISSING if pd.isna(value) else write(value, *rest, **options)

    return written


@_or_dash
def text(value: Any) -> str:
    return str(value)


@_or_dash
def code(value: str) -> str:
    return Markup("<code>{}</code>").format(value)


@_or_dash
def label(value: str) -> str:
    """The plain name of one of polar's own identifiers."""
    return LABELS.get(value, value)


@_or_dash
def yes_or_no(value: bool) -> str:
    return "Yes" if value else "No"


@_or_dash
def month(value: pd.Timestamp) -> str:
    return f"{value:%Y-%m}"


@_or_dash
def count(value: float) -> str:
    return f"{value:,.0f}"


@_or_dash
def fixed(value: float, places: int = 2) -> str:
    return f"{value:z,.{places}f}".replace("-", MINUS)


@_or_dash
def percent(share: float) -> str:
    """One decimal, or two significant digits where that would show a small share as none."""
    return f"{precise(100 * share, 2) if 0 < abs(share) < 0.001 else fixed(100 * share, 1)}%"


@_or_dash
def precise(value: float, n_digits: int = 3) -> str:
    """A number of any size, to some significant digits."""
    if value == 0:
        return "0"
    if abs(value) < 1e-4:
        return scientific(value, n_digits)
    return fixed(value, _places(value, n_digits))


@_or_dash
def change(value: float, level: float) -> str:
    """A change, to the fourth significant digit of the level from which it starts."""
    return fixed(value, _places(level, 4)) if level > 0 else precise(value)


def _places(value: float, n_digits: int) -> int:
    return max(n_digits - 1 - math.floor(math.log10(abs(value))), 0)


@_or_dash
def scientific(value: float, n_digits: int = 3) -> str:
    mantissa, exponent = f"{value:.{n_digits - 1}e}".split("e")
    power = f"×10{str(int(exponent)).translate(_RAISED)}" if int(exponent) else ""
    return mantissa.replace("-", MINUS) + power


@_or_dash
def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else fixed(value, 3 if value < 0.1 else 2)


@_or_dash
def corrected_p(value: float) -> str:
    """Only a corrected p-value is ever set in bold."""
    written = p_value(value)
    return Markup("<strong>{}</strong>").format(written) if value <= SIGNIFICANCE else written


@_or_dash
def span(low: float, high: float, write: Callable[[float], str] = fixed) -> str:
    return f"{write(low)} to {write(high)}"


def with_interval(write: Callable[[float], str] = fixed) -> Callable[[float, float, float], str]:
    """A writer of an estimate and, where it has one, its interval."""
    return beside(write, lambda low, high: span(low, high, write))


def beside(first: Callable[[Any], str], second: Callable[..., str]) -> Callable[..., str]:
    """A writer of a value and, in brackets, what it should be read against."""

    def write(value: Any, *others: Any) -> str:
        if pd.isna(value) or pd.isna(others[0]):
            return first(value)
        return Markup("{} <small>({})</small>").format(first(value), second(*others))

    return write
