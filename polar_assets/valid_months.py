"""Which months of the inputs are real, so that an outlier cannot set a study's range."""

from collections.abc import Mapping
from itertools import pairwise

from polar_assets.months import shift
from polar_core.errors import PolarError

MIN_GAP_MONTHS = 60  # without any record, between outliers and the data
MAX_OUTLIER_COUNT = 5  # or the share below, if that is more
MAX_ISOLATED_SHARE = 0.001
MAX_IMPOSSIBLE_SHARE = 0.05


def find_valid_months(month_counts: Mapping[str, int], current_month: str | None) -> list[str]:
    """The months that have records, less a few records in the future or far from all others.

    ``month_counts`` maps ``YYYY-MM`` to a number of records. With ``current_month=None``, as for
    fabricated data, no month counts as the future.

    >>> find_valid_months({"1999-01": 1, "2020-01": 30, "2020-02": 30, "2027-05": 1}, "2026-01")
    ['2020-01', '2020-02']
    """
    total = sum(month_counts.values())
    months = sorted(month_counts)
    past = [month for month in months if current_month is None or month <= current_month]
    if past and (future := months[len(past) :]):
        n_future = sum(month_counts[month] for month in future)
        if _is_within_limit(n_future, total) or _is_gap(past[-1], future[0]):
            months = past
    clusters = [months[:1]]
    for previous, month in pairwise(months):
        if _is_gap(previous, month):
            clusters.append([])
        clusters[-1].append(month)
    limit = min(max(MAX_OUTLIER_COUNT, MAX_ISOLATED_SHARE * total), total / 10)
    large = [cluster for cluster in clusters if sum(map(month_counts.__getitem__, cluster)) > limit]
    return [month for month in months if not large or large[0][0] <= month <= large[-1][-1]]


def validate_impossible_count(n_impossible: int, n_records: int) -> None:
    """Raise if so many times are impossible that the time column is probably misread."""
    if n_impossible and not _is_within_limit(n_impossible, n_records):
        raise PolarError(
            f"{n_impossible:,} of the {n_records:,} records have an impossible time, such as 0, "
            f"1970-01-01 or a date in the future, and at most {MAX_IMPOSSIBLE_SHARE:.0%} may. "
            "Correct or remove those records, or check columns.created_at and dates.format."
        )


def _is_within_limit(count: int, total: int) -> bool:
    return count <= max(MAX_OUTLIER_COUNT, MAX_IMPOSSIBLE_SHARE * total) and count < total / 2


def _is_gap(earlier: str, later: str) -> bool:
    return shift(earlier, MIN_GAP_MONTHS) < later
