"""Small, seeded versions of the simulations in benchmarks/claims_*.py."""

import numpy as np
import pytest

from benchmarks import claims_camps
from benchmarks.claims_language import FALSE_CLAIMS, TRUE_CLAIMS, claim_rate


def test_language_is_seldom_linked_to_polarization_by_mistake():
    rates = [claim_rate(*scenario, runs=15) for scenario in FALSE_CLAIMS.values()]
    assert np.mean(rates) <= 0.07
    assert max(rates) <= 3 / 15


def test_planted_links_are_found():
    rates = [claim_rate(*scenario, runs=6) for scenario in TRUE_CLAIMS.values()]
    assert np.mean(rates) >= 0.8
    assert min(rates) >= 4 / 6


@pytest.mark.parametrize("claims", [claims_camps.claims_camps, claims_camps.claims_change])
def test_camps_and_changes_are_seldom_claimed_by_mistake(claims):
    assert sum(claims(seed) for seed in range(6)) <= 1


def test_a_step_in_alignment_is_dated_within_two_months():
    assert all(claims_camps.dates_step(seed) for seed in range(2))
