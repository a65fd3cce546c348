from dataclasses import replace

import numpy as np
import pytest

import polar_core as pc
from benchmarks import scenarios
from polar_core.graph import checks, monthly, synthetic
from polar_core.graph.eigen_sign import eigen_sign_score


@pytest.fixture(scope="module")
def replies():
    return scenarios.forum(np.random.default_rng(0), n_users=40, n_exchanges=100)[0]


@pytest.fixture(scope="module")
def scores(replies):
    return monthly.score_month(replies, n_shuffles=9)


@pytest.fixture(scope="module")
def benchmarks():
    return synthetic.synthetic_benchmarks()


def test_sound_scores_pass_and_so_does_an_empty_month(replies, scores):
    assert checks.normalization_problems(replies, scores) == []
    assert checks.normalization_problems(replies[:0], monthly.score_month(replies[:0])) == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"eigen_sign": 1.5}, "eigen_sign is 1.5, outside 0 to 1"),
        ({"frustration": -0.2}, "frustration is -0.2, outside 0 to 1"),
        ({"frustration": 0.123}, "but its edges give"),
        ({"frustration": np.nan}, "frustration is missing"),
        ({"alignment": 0.0, "verdict": "no_evidence"}, "alignment is set where it is undefined"),
    ],
)
def test_damaged_scores_fail(replies, scores, damage, message):
    assert message in " ".join(checks.normalization_problems(replies, scores.assign(**damage)))


def test_an_eigen_sign_divided_by_the_edge_count_fails(replies, monkeypatch):
    def broken(graph):
        return eigen_sign_score(graph) * abs(graph.weight).mean()

    monkeypatch.setattr(monthly, "eigen_sign_score", broken)
    monkeypatch.setattr(checks, "eigen_sign_score", broken)
    problems = checks.normalization_problems(replies, monthly.score_month(replies, n_shuffles=9))
    assert len(problems) == 2 and all("all weights scaled" in problem for problem in problems)


def test_a_frustration_that_sums_weights_fails(replies, scores, monkeypatch):
    monkeypatch.setattr(checks, "frustration_score", lambda graph, effort: abs(graph.weight).mean())
    assert "frustration is" in checks.normalization_problems(replies, scores)[0]


def test_alignment_stays_put_as_graphs_grow():
    assert checks.size_problems() == []


def test_a_score_that_falls_with_size_as_eigen_sign_does_fails(monkeypatch):
    def shrinking(graph, seed):
        estimate = 0.8 * 200 / graph.n_users
        return pc.CampAlignment("two_camps", "", graph.label(graph.degree), estimate=estimate)

    monkeypatch.setattr(checks, "camp_alignment", shrinking)
    assert checks.size_problems() == [
        "A planted alignment of 0.8 reads 0.20 with 800 users.",
        "A planted alignment of 0.8 reads 0.05 with 3200 users.",
    ]


def test_both_measures_recover_strong_camps_and_nothing_from_noise(benchmarks):
    assert checks.recovery_problems(benchmarks) == []


def test_denser_graphs_agree_earlier_as_in_the_papers_figure(benchmarks):
    noisy = benchmarks[benchmarks["noise"].between(0.1, 0.25)]
    agreement = noisy.groupby("m_attach")["ari_between"].mean()
    assert agreement.index.tolist() == [2, 4, 6] and agreement.diff().min() > 0.1


def test_a_measure_that_returns_random_camps_fails(monkeypatch, rng):
    def broken(graph):
        return replace(pc.eigen_sign(graph), camps=graph.label(rng.choice([-1, 1], graph.n_users)))

    monkeypatch.setattr(synthetic, "eigen_sign", broken)
    monkeypatch.setattr(synthetic, "REPLICATES", 1)
    problems = checks.recovery_problems(synthetic.synthetic_benchmarks())
    assert len(problems) == 2 and "Eigen-Sign's camps and the planted ones" in problems[0]


def test_camps_recovered_from_pure_noise_fail(benchmarks):
    (problem,) = checks.recovery_problems(benchmarks.assign(ari_frustration=1.0))
    assert problem.startswith("On pure noise")


def test_missing_benchmarks_fail(benchmarks):
    assert len(checks.recovery_problems(benchmarks[:0])) == 5
