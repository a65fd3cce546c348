import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polar_core.errors import PolarError
from polar_core.sources.cells import connect
from polar_core.sources.dates import TimeColumn


@pytest.fixture(scope="module")
def times():
    db = connect()

    def times(*texts, date_format=None, later=()):
        column = [pa.chunked_array([part], pa.string()) for part in (texts, later)]
        return TimeColumn(db, "f.csv", date_format, lambda: column).read(column[0]).to_pylist()

    return times


SPELLINGS = [
    "1584228600",
    "1584228600.0",
    "1584228600000",
    "1584228600000000000",
    "1.5842286e+09",
    "1,584,228,600",
    "43904.9791666667",
    "20200314233000",
    "2020-03-14 23:30",
    "2020-03-14T23:30:00.000Z",
    "2020-03-14 23:30:00 UTC",
    "2020-03-15T05:00:00+05:30",
    "2020-03-14 18:30:00 -0500",
    "2020-03-14 18:30:00-05",
    "2020/3/14 23:30:00",
    "14/03/2020 23:30",
    "14.03.20, 23:30",
    "3/14/2020 11:30:00 PM",
    "14 Mar 2020 23:30",
    "14-Mar-20 23:30",
    "March 14th, 2020 at 11:30pm",
    "Sat, 14 Mar 2020 23:30:00 GMT",
    "Sun Mar 15 00:30:00 +0100 2020",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_each_spelling_gives_the_same_instant(text, times):
    assert times(text) == [datetime(2020, 3, 14, 23, 30)]


@given(
    st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1)),
    st.integers(-12 * 4, 14 * 4),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S%z", "%d/%m/%Y %I:%M:%S %p %z", "%b %d, %Y %H:%M:%S %z"]),
)
def test_what_python_writes_is_read_back(times, time, quarters, pattern):
    time = time.replace(microsecond=0)
    local = time.replace(tzinfo=UTC).astimezone(timezone(timedelta(minutes=15 * quarters)))
    assert times(local.strftime(pattern), date_format="day-first") == [time]


@pytest.mark.parametrize(
    "text",
    [
        "1.58423E+09",
        "11:30",
        "2020-07-04 10:00 BST",
        "inf",
    ],
)
def test_what_is_no_certain_time_is_not_guessed(text, times):
    assert times(text) == [None]


@pytest.mark.parametrize(
    "text",
    [
        *("0", "-1", "7", "2020", "9999999999", "2020-02-30", "0000-00-00 00:00:00"),
        *("0001-01-01", "0000-01-01T00:00:00+00:00", "9999-12-31 23:59:59", "1899-12-30"),
        *("1970-01-01 00:00:00", "1969-12-31 19:00:00", "01/01/1970 01:00", "2100-01-01"),
        *("1/0/1900 0:00", "02/30/2020 10:00"),
    ],
)
def test_an_impossible_time_reads_as_the_epoch(text, times):
    assert times(text) == [datetime(1970, 1, 1)]


def test_dates_that_read_both_ways_are_refused_until_the_setting_settles_them(times):
    with pytest.raises(PolarError, match=r"(?s)f.csv is ambiguous.*03/04/2020.*dates.format"):
        times("01/01/2020", "03/04/2020")
    assert times("03/04/2020", date_format="day-first") == [datetime(2020, 4, 3)]
    assert times("03/04/2020", date_format="%m/%d/%Y %H:%M") == [datetime(2020, 3, 4)]
    assert times("01/01/2020", "02/02/2020") == [datetime(2020, 1, 1), datetime(2020, 2, 2)]


def test_one_date_anywhere_in_the_column_settles_the_order(times):
    assert times("03/04/2020", later=["13/04/2020"]) == [datetime(2020, 4, 3)]
    assert times("03/04/2020", later=["04/13/2020"]) == [datetime(2020, 3, 4)]
    with pytest.raises(PolarError, match="mixes day-first"):
        times("03/04/2020", later=["13/04/2020", "04/13/2020"])


def test_a_pattern_reads_other_spellings_and_leaves_iso_alone(times):
    found = times("2020|074 23h", "2020-03-14 23:00:00", date_format="%Y|%j %Hh")
    assert found == [datetime(2020, 3, 14, 23)] * 2


@pytest.mark.parametrize("date_format", ["dd/mm/yyyy", "%Q"])
def test_a_bad_setting_is_refused(date_format, times):
    with pytest.raises(PolarError, match=r"dates\.format is"):
        times("2020-03-14", date_format=date_format)


def test_the_local_time_zone_moves_nothing(tmp_path, write, post, monkeypatch):
    edges = [1585699199, "2020-03-01 00:00:00", "31 Mar 2020 23:59"]
    path = write(tmp_path / "c.csv", [post(i, created_utc=t) for i, t in enumerate(edges)])
    script = """
import pathlib, sys
from polar_core.sources.reading import ReadOptions, describe
span = describe(pathlib.Path(sys.argv[1]), "c", ReadOptions()).communities["c"]
print(*span.month_counts)"""
    monkeypatch.setenv("TZ", "Pacific/Auckland")
    printed = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert printed.split() == ["2020-03"]


def test_dates_that_may_start_with_a_short_year_are_refused_until_settled(times):
    with pytest.raises(PolarError, match="year of two digits"):
        times("20-03-14", "20-04-02")
    assert times("20-03-14", date_format="%y-%m-%d") == [datetime(2020, 3, 14)]
    assert times("20-03-14", date_format="day-first") == [datetime(2014, 3, 20)]
