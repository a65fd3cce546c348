import numpy as np
import pandas as pd
import pytest

from benchmarks import claims_camps, claims_language
from polar_core.analysis.association import associations
from polar_core.analysis.camp_findings import camps_finding
from polar_core.analysis.change_finding import change_finding
from polar_core.analysis.findings import findings
from polar_core.analysis.forecast import forecasts
from polar_core.analysis.language_findings import association_finding, forecast_finding
from polar_core.graph.alignment import CampAlignment
from polar_core.graph.monthly import score_month
from polar_core.graph.periods import period_scores
from polar_core.graph.pooled import POOLED, pooled_alignment


def answers(scores, periods, language, lexicons, stance_model=False):
    results = forecasts(scores, language, designs=["rolling"]).results
    links = associations(scores, language, lexicons)
    return findings(scores, periods, links, results, stance_model).set_index("question")


@pytest.fixture(scope="module")
def replies():
    """Six months in which 60 users go from an alignment of 0.2 to 0.9, in April."""
    signs = claims_camps.two_camps(np.repeat([0.2, 0.9], 3))
    return claims_camps.fabricate(np.random.default_rng(0), np.full(6, 60), np.full(6, 10), signs)


@pytest.fixture(scope="module")
def structure(replies):
    months = [
        score_month(rows, n_shuffles=9).assign(month=m) for m, rows in replies.groupby("month")
    ]
    return pd.concat(months).merge(pooled_alignment(replies), how="left"), period_scores(replies)


@pytest.fixture
def study():
    return claims_language.independent(np.random.default_rng(0), phi=0.5)


def test_planted_camps_and_their_step_are_found_in_the_real_tables(structure, study, declared):
    table = answers(*structure, study[1][:6], study[2][:6])
    assert list(table.reset_index()) == declared("findings")
    assert table.answer.tolist() == ["yes", "yes", "not_estimable", "not_estimable"]
    assert table.evidence.tolist() == ["strong", "strong", "none", "none"]
    change = table.loc["change"]
    assert change.month == pd.Timestamp("2019-04")
    assert change.estimate_low < 0.7 < change.estimate_high
    assert change.summary.startswith("In April 2019, alignment rose")
    assert "12 months" in table.summary["association"]
    assert "Too few months" in table.summary["forecast"]
    assert not table.summary.str.contains(r"floor|\bnan\b|None").any()


def test_with_a_stance_model_alignment_is_called_a_floor(structure, study):
    table = answers(*structure, study[1][:0], study[2][:0], stance_model=True)
    assert table.summary.str.contains("floor").tolist() == [True, True, False, False]
    assert "no language feature" in table.summary["association"]


@pytest.mark.parametrize("n_months", [0, 1, 2])
def test_a_study_of_under_three_months_says_what_it_cannot_estimate(structure, study, n_months):
    scores, periods = structure
    table = answers(
        scores[: 2 * n_months], periods[: 9 * n_months], *(t[:n_months] for t in study[1:])
    )
    assert table.answer[1:].tolist() == ["not_estimable"] * 3
    assert table.p_adjusted[1:].isna().all()


def test_the_simulations_shortcuts_give_the_products_own_figures(replies, structure):
    scores, periods = structure
    short = claims_camps.pooled_series(replies, seed=0)
    assert short[POOLED].values == pytest.approx(
        scores.query("weights == 'continuous'")[POOLED].values
    )
    assert (
        claims_camps.camps(replies, seed=0).p_adjusted
        == camps_finding(scores, periods, False).p_adjusted
    )


def row(verdict="no_evidence", p_value=0.5, split=False):
    camps = pd.Series([1, -1] if split or verdict == "two_camps" else [0, 0])
    return CampAlignment(verdict, "Why.", camps, p_value, 3, 0.5, 0.4, 0.6).as_row()


@pytest.mark.parametrize(
    ("whole", "one_month", "answer", "p_adjusted"),
    [
        (row("two_camps", 0.004), row(), "yes", 0.004 / 0.8),
        (row("two_camps", 0.045), row(), "no_evidence", 0.045 / 0.8),
        (row(), row("two_camps", 0.01), "no_evidence", np.nan),
        (row(), row("two_camps", 0.0001), "yes", 0.0001 * 30 / 0.2),
        (row(), row("one_camp", 1e-9, split=True), "no_evidence", np.nan),
        (row("one_camp", 1e-9, split=True), row("two_camps", 1e-6), "no_evidence", np.nan),
        (row("too_little_data"), row("too_little_data"), "not_estimable", np.nan),
    ],
)
def test_a_claim_of_camps_is_corrected_for_thirty_months(whole, one_month, answer, p_adjusted):
    months = pd.DataFrame([row()] * 29 + [one_month])
    finding = camps_finding(
        months.assign(month=claims_camps.MONTHS, weights="continuous"),
        pd.DataFrame([whole]).assign(period="all", span="all"),
        stance_model=False,
    )
    assert finding.answer == answer
    assert finding.p_adjusted == pytest.approx(p_adjusted, nan_ok=True)


def test_a_constant_feature_and_a_missing_score_are_named(study):
    scores, language, lexicons = study
    tables = scores.assign(alignment_pooled=np.nan), language.assign(toxicity_share=0.0), lexicons
    summary = association_finding(associations(*tables)).summary
    assert "no variation: the share of toxic posts." in summary
    assert "Camp alignment could not be tested" in summary


def test_features_that_never_vary_leave_both_language_questions_open(study):
    scores, language, lexicons = study
    language.iloc[:, :-1] = 0.1
    for finding in (
        association_finding(associations(scores, language, lexicons[:0])),
        forecast_finding(forecasts(scores, language, designs=["rolling"]).results),
    ):
        assert finding.answer == "not_estimable"
        assert "the same in every month" in finding.summary


def test_a_link_with_the_papers_score_alone_is_not_passed_off_as_one_with_camps(study):
    scores, language, lexicons = study
    scores.loc[:29, "eigen_sign"] -= 0.1 * language.toxicity_share
    finding = association_finding(associations(scores, language, lexicons))
    assert (finding.answer, finding.target) == ("yes", "eigen_sign")
    assert "toxic posts is higher, the Eigen-Sign score is lower" in finding.summary
    assert "not shown for camp alignment" in finding.summary


def test_under_twenty_months_cannot_show_predictive_value(study):
    results = forecasts(study[0][:18], study[1][:18], designs=["rolling"]).results
    finding = forecast_finding(results)
    assert finding.answer == "not_estimable"
    assert "takes 21 months" in finding.summary


def test_a_gain_that_the_last_value_beats_is_not_claimed():
    study = claims_language.lagged(np.random.default_rng(0), phi=0, score_phi=0)
    results = forecasts(*study[:2], designs=["rolling"]).results
    assert forecast_finding(results).answer == "yes"
    assert forecast_finding(results.assign(mse_last_value=1e-9)).answer == "no_evidence"


def monthly_alignment(values):
    months = pd.date_range("2019-01", periods=len(values), freq="MS")
    scores = pd.DataFrame({"month": months, "alignment_pooled": values})
    return scores.assign(weights="continuous", alignment_pooled_se=0.04, n_edges=1200)


def test_a_spell_is_measured_between_its_own_two_ends():
    finding = change_finding(monthly_alignment(np.repeat([0.2, 0.8, 0.2], 10)), False)
    assert abs(finding.estimate) == pytest.approx(0.6)
    assert "also changed" in finding.summary and "could lie" not in finding.summary


def test_swings_are_no_lasting_change_and_are_not_denied():
    finding = change_finding(monthly_alignment(np.tile([0.1, 0.1, 0.8, 0.8], 7)), False)
    assert finding.answer == "no_evidence" and "does swing" in finding.summary


def test_a_change_in_a_gap_is_dated_between_the_months_on_either_side():
    scores = monthly_alignment(np.repeat([0.2, np.nan, 0.8], [6, 12, 6]))
    for rows in (scores, scores.dropna()):
        finding = change_finding(rows, False)
        assert finding.summary.startswith("Between June 2019 and July 2020, alignment rose")


def test_a_further_change_in_a_gap_is_not_given_a_month():
    scores = monthly_alignment(np.repeat([0.1, 0.9, np.nan, 0.6], [12, 6, 3, 6]))
    summary = change_finding(scores, False).summary
    assert summary.startswith("In January 2020")
    assert "It also changed between June 2020 and October 2020." in summary


def with_capture_methods(values):
    methods = np.repeat(["delayed", "mixed", "immediate"], [18, 1, 11])
    return monthly_alignment(values).assign(capture_method=methods, is_assumed=True)


@pytest.mark.parametrize("n_before", [16, 17, 18, 19, 20, 21])
def test_a_step_at_a_change_of_capture_is_not_the_communitys(n_before):
    scores = with_capture_methods(np.repeat([0.2, 0.7], [n_before, 30 - n_before]))
    assert change_finding(scores.drop(columns="capture_method"), False).answer == "yes"
    finding = change_finding(scores, False)
    assert finding.answer == "not_estimable"
    assert "from delayed to mixed in July 2020 and to immediate in August 2020" in finding.summary
    assert "is assumed" in finding.summary


def test_a_change_of_capture_in_a_gap_is_dated_between_its_ends():
    scores = with_capture_methods(np.repeat([0.2, np.nan, 0.7], [15, 6, 9])).assign(
        is_assumed=False
    )
    summary = change_finding(scores, False).summary
    assert "from delayed to immediate between March 2020 and October 2020" in summary
    assert "assumed" not in summary


@pytest.mark.parametrize("n_middle", [8, 10])
def test_a_step_among_months_captured_alike_is_measured_without_the_capture_step(n_middle):
    values = np.repeat([0.2, 0.4, 0.9], [8, n_middle, 22 - n_middle])
    finding = change_finding(with_capture_methods(values), False)
    assert (finding.answer, finding.month) == ("yes", pd.Timestamp("2019-09"))
    assert finding.estimate == pytest.approx(0.2)
    assert "also changed" not in finding.summary


def test_a_constant_alignment_across_a_change_of_capture_has_no_change():
    assert change_finding(with_capture_methods(np.full(30, 0.4)), False).answer == "no_evidence"


@pytest.mark.parametrize(
    ("claims", "run_count"),
    [(claims_language.claims_association, 20), (claims_language.claims_prediction, 100)],
)
def test_series_that_share_only_a_change_of_capture_are_not_linked(claims, run_count):
    generators = map(np.random.default_rng, range(run_count))
    studies = list(map(claims_language.step_with_capture_method, generators))
    without = [(scores.drop(columns="capture_method"), *rest) for scores, *rest in studies]
    assert sum(map(claims, studies)) <= 0.05 * run_count < sum(map(claims, without))
