"""Say when the strength of a community's camps changed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polar_core.analysis.capture import describe_capture_changes, split_by_method
from polar_core.analysis.change import MIN_SEGMENT, Change, further_changes, strongest_change
from polar_core.analysis.features import SIGNIFICANCE
from polar_core.analysis.finding import Finding, corrected_p, format_step_date, has_gap, sentences

_SWINGS = "It does swing from month to month by more than its intervals allow."
_CLEAR_SCATTER = 2.0
_MARGIN = 2  # months on each side of a change of capture method
_LEAST_ERROR = 1e-3  # months in which every edge fits the camps have a standard error of 0


@dataclass(frozen=True, eq=False)
class _Series:
    """The months that have an alignment, in order. There can be gaps between them."""

    months: pd.DatetimeIndex
    values: np.ndarray
    errors: np.ndarray

    @classmethod
    def from_rows(cls, rows: pd.DataFrame) -> _Series:
        errors = _steady_errors(*rows[["alignment_pooled_se", "n_edges"]].to_numpy(float).T)
        return cls(
            pd.DatetimeIndex(rows["month"]), rows["alignment_pooled"].to_numpy(float), errors
        )

    def __getitem__(self, indices: slice) -> _Series:
        return _Series(self.months[indices], self.values[indices], self.errors[indices])

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return (12 * self.months.year + self.months.month).to_numpy(), self.values, self.errors

    def format_month(self, index: int) -> str:
        return f"{self.months[index]:%B %Y}"

    def follows_gap(self, index: int) -> bool:
        return has_gap(self.months[index - 1], self.months[index])

    def format_date(self, index: int) -> str:
        return format_step_date(self.months[index - 1], self.months[index])


def change_finding(scores: pd.DataFrame, stance_model: bool, seed: int = 0) -> Finding:
    """Claim a change if ``alignment_pooled`` moves by more than its standard errors allow.

    Only months with the same ``capture_method`` are compared.
    """
    rows = scores[scores["weights"] == "continuous"].sort_values("month")
    rows = rows.dropna(subset=["alignment_pooled", "alignment_pooled_se"])
    if len(rows) < 2 * MIN_SEGMENT:
        summary = (
            f"This cannot be estimated. It takes {2 * MIN_SEGMENT} months whose alignment can be "
            f"measured against camps found in the other months, and the study has {len(rows)}."
        )
        return Finding("not_estimable", summary)
    periods = _split_away_from_capture_changes(rows)
    tests = [(series, strongest_change(*series.arrays, seed)) for series in periods]
    # Bonferroni's correction for the number of periods.
    tests = [(s, replace(c, p_value=min(1.0, c.p_value * len(tests)))) for s, c in tests]
    significant = sorted(
        (test for test in tests if test[1].p_value <= SIGNIFICANCE),
        key=lambda test: (test[1].p_value, -abs(test[1].after - test[1].before)),
    )
    capture_changes = describe_capture_changes(rows)
    if significant:
        return _describe_change(significant, capture_changes, stance_model, seed)
    if not capture_changes:
        return _describe_no_change(tests[0][1], len(rows))
    overall = strongest_change(*_Series.from_rows(rows).arrays, seed)
    if overall.p_value > SIGNIFICANCE:
        return _describe_no_change(overall, len(rows))
    summary = sentences(
        "This cannot be told apart from a change in the data.",
        capture_changes,
        "Alignment differs across the study, but no change shows away from that date, so the "
        "difference may not be the community's own.",
    )
    return Finding("not_estimable", summary)


def _split_away_from_capture_changes(rows: pd.DataFrame) -> list[_Series]:
    """The periods with one capture method that are long enough to test.

    Each loses the months next to a change of method, whose date is not exact.
    """
    periods = split_by_method(rows)
    trimmed = [
        period.iloc[_MARGIN if index else 0 : -_MARGIN if index < len(periods) - 1 else None]
        for index, period in enumerate(periods)
    ]
    return [_Series.from_rows(period) for period in trimmed if len(period) >= 2 * MIN_SEGMENT]


def _describe_no_change(change: Change, n_months: int) -> Finding:
    summary = sentences(
        f"No evidence of a lasting change in alignment over {n_months} months "
        f"({corrected_p(change.p_value)}).",
        _SWINGS if change.scatter > _CLEAR_SCATTER else "",
        _smallest_visible(change.detectable),
    )
    return Finding("no_evidence", summary, change.p_value)


def _describe_change(
    significant: list[tuple[_Series, Change]], capture_changes: str, stance_model: bool, seed: int
) -> Finding:
    """Describe the first of the ``significant`` changes, and list the dates of all others."""
    (series, change), *other_periods = significant
    p_value = change.p_value
    others = [] if change.is_gradual else further_changes(*series.arrays, change.at, seed)
    dated = [(series, at) for at in others] + [(s, other.at) for s, other in other_periods]
    other_dates = [s.format_date(at) for s, at in sorted(dated, key=lambda d: d[0].months[d[1]])]
    if others:  # the levels and the date range must not reach across the other changes
        start = max((at for at in others if at < change.at), default=0)
        series = series[start : min((at for at in others if at > change.at), default=None)]
        change = strongest_change(*series.arrays, seed)
    size, margin = change.after - change.before, 1.96 * change.standard_error
    verb = "rose" if size > 0 else "fell"
    levels = (
        f"from an average of {change.before:z.2f} to one of {change.after:z.2f} "
        f"({corrected_p(p_value)})"
    )
    date = series.format_date(change.at)
    if change.is_gradual and not others:
        account = f"Alignment {verb} gradually, {levels}, if the months are divided {date}."
    else:
        earliest = series.format_month(change.earliest - series.follows_gap(change.earliest))
        date_range = f"The date could lie from {earliest} to {series.format_month(change.latest)}."
        account = sentences(
            f"{date[0].upper()}{date[1:]}, alignment {verb} {levels}.",
            date_range if change.earliest < change.latest else "",
        )
    summary = sentences(
        account,
        "No month between those two was measured." if series.follows_gap(change.at) else "",
        f"It also changed {', '.join(other_dates)}." if other_dates else "",
        "The test allows for busy and quiet months, and for having tried every date.",
        capture_changes and f"{capture_changes} Only months captured alike were compared.",
        "With a model judging who agrees, both levels are floors." if stance_model else "",
    )
    interval, month = (size - margin, size + margin), series.months[change.at]
    return Finding("yes", summary, p_value, size, *interval, month, "alignment_pooled")


def _steady_errors(errors: np.ndarray, n_edges: np.ndarray) -> np.ndarray:
    """Trust no month more than is usual for its size: a quiet one can look precise by luck."""
    usual = np.sqrt(np.median(errors**2 * n_edges) / n_edges)
    return np.maximum(np.maximum(errors, usual), _LEAST_ERROR)


def _smallest_visible(size: float) -> str:
    if size >= 1:
        return "The months are so uncertain that even a very large change could have been missed."
    return f"A lasting change smaller than about {max(size, 0.01):z.2f} could have been missed."
