import numpy as np
import pytest
import statsmodels.api as sm

from polar_core.analysis.change import further_changes, strongest_change

MONTHS = np.arange(30)
ERRORS = np.full(30, 0.04)


def noisy(level, errors=ERRORS, seed=0):
    return np.random.default_rng(seed).normal(level, errors)


def test_the_step_is_the_weighted_least_squares_fit_over_all_dates():
    errors = np.linspace(0.05, 0.3, 30)
    values = noisy(np.where(MONTHS < 12, 0.2, 0.5), errors)
    fits = {
        cut: sm.WLS(values, sm.add_constant(1.0 * (cut <= MONTHS)), errors**-2).fit()
        for cut in range(2, 29)
    }
    best = min(fits, key=lambda cut: fits[cut].ssr)
    change = strongest_change(MONTHS, values, errors)
    assert change.at == best
    assert [change.before, change.after - change.before] == pytest.approx(fits[best].params)
    assert change.earliest <= 12 <= change.latest


@pytest.mark.parametrize("understated", [1, 1.3, 3])
def test_quiet_months_raise_few_false_alarms(understated):
    errors = np.where(MONTHS < 8, 0.4, 0.03)
    series = (noisy(0.5, understated * errors, seed) for seed in range(150))
    assert np.mean([strongest_change(MONTHS, x, errors).p_value <= 0.05 for x in series]) < 0.1


def test_a_step_of_the_detectable_size_is_found_about_four_times_in_five():
    size = strongest_change(MONTHS, np.zeros(30), ERRORS).detectable
    series = (noisy(size * (MONTHS >= 15), seed=seed) for seed in range(100))
    assert (
        0.7 < np.mean([strongest_change(MONTHS, x, ERRORS).p_value <= 0.05 for x in series]) < 0.93
    )


def test_a_steady_rise_is_gradual_and_a_step_is_not():
    assert strongest_change(MONTHS, noisy(MONTHS / 40), ERRORS).is_gradual
    assert not strongest_change(MONTHS, noisy(0.5 * (MONTHS > 9)), ERRORS).is_gradual


def test_both_ends_of_a_spell_are_found():
    values = noisy(np.where((MONTHS >= 10) & (MONTHS < 18), 0.7, 0.2))
    change = strongest_change(MONTHS, values, ERRORS)
    assert change.p_value < 0.01
    assert sorted([change.at, *further_changes(MONTHS, values, ERRORS, change.at)]) == [10, 18]
