"""Stray dates do not set a study's range."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polar_assets.creating import create_study
from polar_assets.ledger import Ledger
from polar_assets.months import month_range
from polar_assets.valid_months import find_valid_months
from polar_core.errors import PolarError
from tests.assets.studies import polar, posts, write_table

DATA = {"2020-01": 100, "2020-02": 100}


@pytest.mark.parametrize(
    ("other_months", "is_valid"),
    [
        ({"2099-01": 1}, False),
        ({"2099-01": 90}, False),
        ({"2021-02": 3}, False),
        ({"1980-01": 1, "2001-01": 2, "2001-02": 2}, False),
        ({"2020-12": 1}, True),
        ({"2016-01": 1}, True),
        ({"2001-01": 50}, True),
        ({"2021-02": 100}, True),  # a simulation that continues into the future
    ],
)
def test_only_a_few_future_or_isolated_records_are_stray(other_months, is_valid):
    counts = DATA | other_months
    assert find_valid_months(counts, "2021-01") == sorted(counts if is_valid else DATA)


@given(st.dictionaries(st.sampled_from(month_range("2016-01", "2020-12")), st.integers(1, 10**6)))
def test_no_month_within_five_years_of_the_others_is_stray(counts):
    assert find_valid_months(counts, "2021-01") == sorted(counts)


def write_with_times(path, times):
    rows = posts("2020-01")
    for row, time in zip(rows[1:], times, strict=False):
        row["created_at"] = time
    return write_table(path, rows)


def test_init_counts_stray_dates_and_shows_the_real_range(tmp_path):
    path = write_with_times(tmp_path / "c.csv", ["2099-01-01", "1970-01-01", "0", "1999-05-05"])
    shown = polar("init", tmp_path / "study", path).stdout
    assert "Left out: 4 impossible_time" in shown
    assert shown.split("town")[1].split()[:3] == ["147", "2020-01", "2020-01"]


@pytest.mark.parametrize(("chosen", "n_months"), [({}, 1), ({"from": "1999-05"}, 249)])
def test_an_isolated_month_counts_only_if_the_settings_include_it(tmp_path, chosen, n_months):
    path = write_with_times(tmp_path / "c.csv", ["1999-05-05"])
    ledger = Ledger(create_study(tmp_path / "study", [str(path)], chosen, [])[0])
    assert len(ledger.months) == n_months
    assert ledger.selection["first_valid_month"] == f"{ledger.months[0]}-01"


@pytest.mark.parametrize("time", ["0", "2099-01-01"])
def test_many_impossible_times_are_refused(tmp_path, time):
    path = write_with_times(tmp_path / "c.csv", [time] * 30)
    with pytest.raises(PolarError, match="30 of the 151 records have an impossible time"):
        create_study(tmp_path / "study", [str(path)], {}, [])
