import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.claims_language import independent, lagged
from polar_core.analysis.forecast import forecasts

ONE = "target == 'eigen_sign' and weights == 'continuous'"


@pytest.fixture
def study():
    """Thirty months of Eigen-Sign on continuous weights, and of language."""
    scores, language, _ = independent(np.random.default_rng(0), phi=0.5)
    return scores[:30].assign(frustration=np.nan, alignment_past=np.nan), language


def rolling(scores, language):
    return forecasts(scores, language, designs=["rolling"])


def ridge_forecasts(x, y):
    model = make_pipeline(StandardScaler(), Ridge())
    return np.array([model.fit(x[:t], y[:t]).predict(x[t : t + 1])[0] for t in range(10, len(x))])


def test_the_papers_design_equals_two_forests_tested_on_the_last_six_months(study, declared):
    scores, language = study
    found = forecasts(scores, language, seed=3)
    names = ["toxicity_share", "scalar_share", "perplexity_mean"]
    x, y = np.c_[scores.eigen_sign, language[names]][:-1], scores.eigen_sign.values[1:]
    errors = []
    for columns in x[:, :1], x:
        forest = RandomForestRegressor(random_state=3).fit(columns[:23], y[:23])
        errors.append(np.mean((forest.predict(columns[23:]) - y[23:]) ** 2))
    row = found.results.query(f"{ONE} and design == 'paper'").iloc[0]
    assert (row.n_train, row.n_test) == (23, 6)
    assert [row.mse_base, row.mse_augmented] == pytest.approx(errors)
    assert row.gain == pytest.approx(1 - errors[1] / errors[0])
    assert found.importances.feature.tolist() == ["eigen_sign", *names]
    assert found.importances.importance.values == pytest.approx(forest.feature_importances_)
    assert list(found.results) == declared("forecast_results")
    assert list(found.predictions) == declared("forecast_predictions")
    assert list(found.importances) == declared("feature_importances")


def test_the_rolling_design_equals_scikit_learn_refitted_every_month(study):
    scores, language = study
    found = rolling(scores, language)
    features = language[["toxicity_share", "scalar_share", "log_perplexity_mean"]]
    x, y = (
        np.c_[scores.eigen_sign, np.log(scores.n_replies), range(30), features],
        scores.eigen_sign.values[1:],
    )
    expected = {
        "base": ridge_forecasts(x[:, :3], y),
        "augmented": ridge_forecasts(x, y),
        "last_value": x[10:, 0],
        "mean": pd.Series(y).expanding().mean().values[9:],
    }
    row = found.results.query(ONE).iloc[0]
    for model, predicted in expected.items():
        rows = found.predictions[found.predictions.model == model]
        assert rows.predicted.values == pytest.approx(predicted)
        assert row[f"mse_{model}"] == pytest.approx(np.mean((predicted[:-1] - y[10:]) ** 2))
        assert rows.month[rows.is_next_month].tolist() == [pd.Timestamp("2021-07")]


def test_the_placebo_p_values_rank_the_real_series_among_its_shifts():
    scores, language, _ = independent(np.random.default_rng(1), phi=0.5, n=18)
    scores = scores[:18]
    shifted = [language.assign(month=np.roll(language.month, s)) for s in range(17)]
    tables = [rolling(scores, table).results.dropna(subset="gain") for table in shifted]
    gains, real = np.array([table.gain for table in tables]), tables[0]
    assert real.p_value.tolist() == np.mean(gains >= gains[0], axis=0).tolist()
    assert real.p_adjusted.tolist() == np.mean(gains.max(1)[:, None] >= gains[0], axis=0).tolist()


@pytest.mark.parametrize("changed", [17, 24, 29])
def test_changing_a_later_month_changes_no_earlier_forecast(study, changed):
    scores, language = study
    designs = ["rolling", "paper"] if changed >= 24 else ["rolling"]  # the forests train up to 23
    before = forecasts(scores, language, designs=designs).predictions
    scores.loc[changed, ["eigen_sign", "n_replies"]] = 0.9, 5
    language.loc[changed, ["toxicity_share", "scalar_share"]] = 50
    after = forecasts(scores, language, designs=designs).predictions
    earlier, forecast = before.month <= scores.month[changed], before.columns.drop("observed")
    pd.testing.assert_frame_equal(
        before.loc[earlier, forecast], after.loc[earlier, forecast], check_exact=True
    )
    assert (before.predicted != after.predicted)[~earlier & (before.design == "rolling")].any()


def test_adding_months_changes_no_earlier_rolling_forecast(study):
    key = ["model", "month"]
    short = rolling(*(table[:20] for table in study)).predictions.set_index(key).filter(like="pred")
    long = rolling(*study).predictions.set_index(key)
    pd.testing.assert_frame_equal(short, long.loc[short.index, short.columns])


def test_a_missing_month_is_a_gap_and_not_a_neighbour(study):
    scores, language = study
    rows = rolling(scores.drop(20), language).predictions.query("model == 'last_value'")
    assert not rows.month.isin(scores.month[[20, 21]]).any()
    by_month = scores.set_index("month").eigen_sign
    assert rows.predicted.tolist() == by_month[rows.month - pd.DateOffset(months=1)].tolist()


def test_prediction_intervals_hold_about_95_in_100_months():
    studies = (independent(np.random.default_rng(seed), phi=0.5)[:2] for seed in range(10))
    rows = pd.concat(rolling(*study).predictions for study in studies).dropna()
    assert 0.93 < rows.observed.between(rows.predicted_low, rows.predicted_high).mean() < 0.98


def test_a_lagged_effect_gets_the_smallest_possible_p_value():
    results = rolling(*lagged(np.random.default_rng(0), phi=0, score_phi=0)[:2]).results
    best = results.nlargest(1, "gain").iloc[0]
    assert (best.target, best.weights, best.p_adjusted) == ("alignment_past", "continuous", 1 / 59)


def test_without_language_next_month_is_still_forecast(study):
    found = forecasts(study[0], study[1][:0])
    assert found.results.query(ONE).note.tolist() == ["There is no language feature to add."] * 2
    upcoming = found.predictions.query("is_next_month and model == 'base'").iloc[0]
    assert upcoming.predicted_low < upcoming.predicted < upcoming.predicted_high
    assert found.importances.empty


def test_a_constant_feature_counts_as_one_that_is_switched_off(study):
    scores, language = study
    constant, off = (rolling(scores, language.assign(scalar_share=x)) for x in (0.1, np.nan))
    pd.testing.assert_frame_equal(constant.results, off.results)


def test_a_constant_score_has_no_gain(study):
    results = forecasts(study[0].assign(eigen_sign=0.1), study[1]).results
    assert results[["gain", "p_value"]].isna().all(axis=None)


def test_two_months_give_rows_that_say_so(study):
    found = forecasts(*(table[:2] for table in study))
    assert found.results.query(ONE).note.str.startswith("Too few months: 1 can be").all()
    assert found.results.loc[:, "n_train":"n_shifts"].isna().all(axis=None)
    assert found.predictions.empty
