import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polar_assets.months import month_range, name_months, parse_range
from polar_core.errors import PolarError

months = st.builds("{}-{:02}".format, st.integers(2018, 2021), st.integers(1, 12))


@given(months, months)
def test_a_range_matches_pandas(first, last):
    assert month_range(first, last) == [str(m) for m in pd.period_range(first, last, freq="M")]


@given(st.lists(months, min_size=1))
def test_named_stretches_read_back_as_the_same_months(chosen):
    stretches = name_months(chosen).split(", ")
    assert [month for stretch in stretches for month in parse_range(stretch)] == sorted(set(chosen))


@pytest.mark.parametrize("text", ["2020-1", "2020-00", "2020-03..", "2020-03..2020-02", "March"])
def test_a_bad_range_is_refused(text):
    with pytest.raises(PolarError):
        parse_range(text)
