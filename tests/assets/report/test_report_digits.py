import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polar_assets.report import digits


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (digits.fixed, -0.004, "0.00"),
        (digits.fixed, -0.456, "−0.46"),
        (digits.count, 1234567, "1,234,567"),
        (digits.percent, 0.1684, "16.8%"),
        (digits.percent, 0.00012, "0.012%"),
        (digits.precise, 0.019849, "0.0198"),
        (digits.precise, 12345.6, "12,346"),
        (digits.precise, -0.000035, "−3.50×10⁻⁵"),
        (digits.scientific, 0.000312, "3.12×10⁻⁴"),
        (digits.p_value, 0.0004, "< 0.001"),
        (digits.p_value, 0.193, "0.19"),
        (digits.corrected_p, 0.05, "<strong>0.050</strong>"),
        (digits.corrected_p, 0.051, "0.051"),
    ],
)
def test_a_value_is_written_as_a_paper_would(write, value, expected):
    assert write(value) == expected


@pytest.mark.parametrize("missing", [None, math.nan, pd.NA, pd.NaT])
def test_a_missing_value_is_a_dash(missing):
    assert digits.count(missing) == digits.with_interval()(missing, 0.1, 0.2) == "–"
    assert digits.with_interval()(0.5, missing, missing) == "0.50"


@given(st.floats(1e-4, 1e9))
def test_significant_digits_keep_a_value_of_any_size(value):
    assert float(digits.precise(value).replace(",", "")) == pytest.approx(value, rel=0.0051)
