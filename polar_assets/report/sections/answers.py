"""The opening of the report: the study's size, and its findings as the warehouse words them."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from polar_assets.months import spans
from polar_assets.report.blocks import Gap
from polar_assets.report.results import Results
from polar_core.analysis.finding import counted

MAX_NAMED_SPANS = 2


@dataclass(frozen=True)
class Answers:
    name: str
    findings: list[Any]
    gap: Gap  # shown if there are no findings


def answers(study: Results) -> list[Answers]:
    gap = study.gap("The answers", "findings", "The community has no usable replies.")
    return [
        Answers(each.name, each.rows("findings").sort_values("position").to_dict("records"), gap)
        for each in study.detailed
    ]


def overview(study: Results) -> list[str]:
    sizes = study.sizes
    facts = [period(study), f"{counted(sizes['n_posts'].sum(), 'post')}", usable_replies(study)]
    if len(sizes) == 1:
        return [*facts, counted(sizes["n_users"].iloc[0], "user")]
    return [*facts, f"{len(sizes):,} communities"]


def period(study: Results) -> str:
    """Name the months that have analysed replies, and never one that has none."""

    def name_span(first: str, last: str) -> str:
        names = (f"{day.month_name()} {day.year}" for day in map(pd.Timestamp, (first, last)))
        return " to ".join(dict.fromkeys(names))

    months = study.analysed_months
    if not months:
        return "No month analysed"
    if len(ranges := spans(months)) <= MAX_NAMED_SPANS:
        return " and ".join(name_span(first, last) for first, last in ranges)
    return f"{len(months):,} of the months from {name_span(months[0], months[-1])}"


def usable_replies(study: Results) -> str:
    n_analysed, n_usable = study.sizes["n_replies"].sum(), study.n_usable_replies
    usable = f"{n_usable:,} usable {'reply' if n_usable == 1 else 'replies'}"
    return usable if n_analysed == n_usable else f"{n_analysed:,} of the {usable}"
