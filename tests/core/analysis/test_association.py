import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, stats
from statsmodels.stats.multitest import multipletests

from benchmarks.claims_language import follow_log_volume, independent, same_month
from polar_core.analysis import prewhitening
from polar_core.analysis.association import associations
from polar_core.analysis.multiple_tests import holm


@pytest.fixture
def study():
    return independent(np.random.default_rng(0), phi=0.5)


def pick(table, feature="toxicity_share", target="eigen_sign"):
    return table.query("feature == @feature and target == @target and weights == 'continuous'")


def test_every_score_meets_every_feature_and_nine_tests_are_primary(study, declared):
    table = associations(*study)
    assert list(table) == declared("associations")
    assert len(table.drop_duplicates(["target", "weights", "feature", "lexicon"])) == 6 * (
        4 + 6 * 8
    )
    assert table.is_primary.sum() == 9
    assert table.note.isna().all()


def test_plain_and_partial_correlations_equal_scipy_and_statsmodels(study):
    scores, _, lexicons = study
    row = pick(associations(*study), "scalar_share").set_index("lexicon").loc["identity"]
    scores = scores[scores.weights == "continuous"]
    x, y = lexicons.query("lexicon == 'identity'").scalar_share.values, scores.eigen_sign.values
    assert (row.pearson_r, row.p_naive) == pytest.approx(tuple(stats.pearsonr(x, y)))
    volume = sm.add_constant(np.log(scores.n_replies.values))
    residuals = [sm.OLS(series, volume).fit().resid for series in (x, y)]
    assert row.partial_r == pytest.approx(stats.pearsonr(*residuals).statistic)


def test_the_controlled_test_is_generalised_least_squares_on_the_calendar(study, monkeypatch):
    monkeypatch.setattr(prewhitening, "_PERSISTENCE", (0.6,))
    monkeypatch.setattr(prewhitening, "_NOISE", ((0.3, 1),))
    scores, language, lexicons = study
    scores["eigen_sign_null_mean"] = 1 / scores.n_replies
    kept = np.setdiff1d(range(30), [4, 5, 17])
    scores = scores.iloc[kept]
    table = associations(scores, language, lexicons)

    volume = scores.n_replies.values
    covariance = 0.7 * linalg.toeplitz(0.6 ** np.arange(30))[np.ix_(kept, kept)]
    covariance += 0.3 * np.diag(1 / volume / np.mean(1 / volume))
    controls = [np.ones(27), kept, np.log(volume), np.log(volume) ** 2, 1 / volume]
    for feature in ["toxicity_share", "toxicity_max", "perplexity_mean"]:
        design = np.column_stack([language[feature].values[kept], *controls])
        gls = sm.GLS(scores.eigen_sign.values, design, sigma=covariance)
        fits = [
            sm.OLS(gls.wendog, gls.wexog).fit(cov_type=c, use_t=True) for c in ("nonrobust", "HC3")
        ]
        row, t = pick(table, feature).iloc[0], fits[0].tvalues[0]
        assert row.controlled_r == pytest.approx(t / np.sqrt(t**2 + 21))
        assert row.controlled_p_value == pytest.approx(max(fit.pvalues[0] for fit in fits))


def test_allowing_for_autocorrelation_removes_the_excess_of_small_p_values():
    studies = (independent(np.random.default_rng(seed), phi=0.9) for seed in range(10))
    table = pd.concat(associations(*study) for study in studies)
    assert (table.p_naive < 0.05).mean() > 0.3
    assert (table.p_value < 0.05).mean() < 0.07


def test_a_link_through_volume_alone_vanishes_from_the_partial_correlation():
    table = associations(*follow_log_volume(np.random.default_rng(1)))
    assert table.pearson_r.mean() < -0.5
    assert abs(table.partial_r.mean()) < 0.05


def test_a_planted_link_is_the_one_that_survives_correction():
    table = associations(*same_month(np.random.default_rng(0), phi=0.5, score_phi=0.5))
    found = table.loc[table.p_adjusted <= 0.05, ["target", "weights", "feature"]]
    assert found.values.tolist() == [["alignment_pooled", "continuous", "toxicity_share"]]


def test_one_wild_month_in_both_series_is_no_link(study):
    scores, language, lexicons = study
    scores.loc[12, "eigen_sign"] += 1
    language.loc[12, "toxicity_share"] += 30
    row = pick(associations(scores, language, lexicons)).iloc[0]
    assert row.p_naive < 1e-10
    assert row.p_adjusted > 0.05


def test_constant_volume_leaves_the_plain_correlation_as_it_is(study):
    table = associations(study[0].assign(n_replies=300), *study[1:])
    assert table.partial_r.values == pytest.approx(table.pearson_r.values)
    assert table.p_adjusted.notna().all()


def test_row_order_changes_nothing(study):
    shuffled = [table.sample(frac=1, random_state=0) for table in study]
    pd.testing.assert_frame_equal(associations(*shuffled), associations(*study))


@pytest.mark.parametrize(
    ("values", "note", "has_r"),
    [
        (np.full(30, 0.1), "the same in every month", False),
        (np.zeros(30), "the same in every month", False),
        (np.r_[1.0, 2, [np.nan] * 28], "needs 12 months", False),
        (np.r_[np.arange(11) ** 2, [np.nan] * 19], "needs 12 months", True),
        (np.arange(30.0), "steady trend", True),
    ],
)
def test_what_cannot_be_tested_has_a_reason_and_no_p_value(study, values, note, has_r):
    scores, language, lexicons = study
    table = associations(scores, language.assign(toxicity_share=values), lexicons)
    row = pick(table).iloc[0]
    assert note in row.note
    assert np.isnan(row.p_adjusted)
    assert np.isfinite(row.pearson_r) == has_r
    assert pick(table, "toxicity_max").p_adjusted.notna().all()


@settings(max_examples=10)  # statsmodels collects garbage on every call
@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_with_equal_weights_equals_statsmodels(p_values):
    expected = multipletests(p_values, method="holm")[1]
    assert holm(np.array(p_values)) == pytest.approx(expected)
