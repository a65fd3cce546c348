"""Months, written ``YYYY-MM`` as users type them."""

import re

from polar_core.errors import PolarError


def parse_month(text: str) -> str:
    if not re.fullmatch(r"[12][0-9]{3}-(0[1-9]|1[0-2])", text):
        raise PolarError(f"{text!r} is not a month. Write it as YYYY-MM, for example 2019-03.")
    return text


def _number(month: str) -> int:
    return int(month[:4]) * 12 + int(month[5:7]) - 1


def shift(month: str, by: int) -> str:
    year, index = divmod(_number(month) + by, 12)
    return f"{year}-{index + 1:02}"


def month_range(first: str, last: str) -> list[str]:
    """Every month from ``first`` to ``last``, both included."""
    return [shift(first, by) for by in range(_number(last) - _number(first) + 1)]


def parse_range(text: str) -> list[str]:
    """Read ``2019-03`` or ``2019-03..2019-06``."""
    first, dots, last = text.partition("..")
    months = month_range(parse_month(first), parse_month(last if dots else first))
    if not months:
        raise PolarError(f"The range {text} is empty: it ends before it starts.")
    return months


def spans(months: list[str]) -> list[tuple[str, str]]:
    """The first and last month of each unbroken stretch."""
    found: list[tuple[str, str]] = []
    for month in sorted(set(months)):
        first = found.pop()[0] if found and shift(found[-1][1], 1) == month else month
        found.append((first, month))
    return found


def name_months(months: list[str]) -> str:
    return ", ".join(a if a == b else f"{a}..{b}" for a, b in spans(months))
