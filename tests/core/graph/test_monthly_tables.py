from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from benchmarks import scenarios
from polar_core.graph.agreement import measure_agreement
from polar_core.graph.monthly import month_camps, score_month
from polar_core.graph.multi_camp import study_camps
from polar_core.graph.periods import period_scores
from polar_core.graph.pooled import pooled_alignment
from polar_core.graph.sides import user_sides

LAKE = Path(__file__).parents[3] / "dbt_project" / "models" / "lake"
TABLES = {
    "polarization_scores": lambda replies: score_month(replies, n_shuffles=9),
    "user_camps": month_camps,
    "user_sides": user_sides,
    "pooled_alignment": pooled_alignment,
    "period_scores": period_scores,
    "camp_counts": lambda replies: study_camps(replies)[0],
    "camp_memberships": lambda replies: study_camps(replies)[1],
    "measure_agreement": lambda replies: measure_agreement(score_month(replies, n_shuffles=9)),
}


@pytest.fixture(scope="module")
def brexit_scores(brexit):
    months = brexit.groupby("month")
    return pd.concat(score_month(replies).assign(month=month) for month, replies in months)


def test_brexit_matches_the_independent_computation(data, brexit_scores):
    expected = pd.read_csv(data.parent / "expected" / "brexit_labels.csv").drop(columns="month")
    found = brexit_scores[expected.columns].reset_index(drop=True)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=0, atol=1e-8)
    assert brexit_scores["proved"].all()


def test_no_brexit_month_shows_camps_or_much_beyond_its_shuffles(brexit_scores):
    months = brexit_scores.query("weights == 'continuous'")
    assert (months["verdict"] == "too_little_data").sum() >= 27
    assert months["alignment"].isna().all()
    assert months["eigen_sign_null_mean"].mean() == pytest.approx(0.0370, abs=0.0002)
    assert (months["eigen_sign_p_value"] <= 0.05).sum() <= 2


def test_the_two_measures_agree_as_scipy_says_and_follow_volume(brexit_scores):
    months = brexit_scores.query("weights == 'continuous'")
    row = measure_agreement(brexit_scores).set_index("weights").loc["continuous"]
    pair = months["eigen_sign"], months["frustration"]
    assert row["pearson_r"] == pytest.approx(stats.pearsonr(*pair).statistic)
    assert row["spearman_r"] == pytest.approx(stats.spearmanr(*pair).statistic)
    volume = row["eigen_sign_volume_r"], row["frustration_volume_r"]
    assert volume == pytest.approx((-0.93, -0.72), abs=0.005)


def test_three_months_are_too_few_to_correlate(brexit_scores):
    table = measure_agreement(brexit_scores.head(6))
    assert table["pearson_r"].isna().all() and table["note"].str.contains("4 scored months").all()


def test_a_month_of_neutral_replies_keeps_its_rows_without_scores():
    table = score_month(scenarios.replies_from(list("ab"), list("bc"), [0, 0]))
    assert table["n_replies"].tolist() == [2, 2]
    assert table["n_edges"].tolist() == [0, 0]
    scores = ["eigen_sign", "frustration", "frustrated_edges", "proved", "alignment", "p_value"]
    assert table[scores].isna().all(axis=None)


def test_only_the_proof_depends_on_the_time_allowed(rng):
    replies, _ = scenarios.forum(rng, n_users=25, n_exchanges=300)
    rushed, patient = (score_month(replies, n_shuffles=9, proof_seconds=s) for s in (0, 600))
    assert patient["proved"].all() and not rushed["proved"].any()
    proof = ["proved", "lower_bound"]
    pd.testing.assert_frame_equal(rushed.drop(columns=proof), patient.drop(columns=proof))


def test_the_greedy_search_is_stored_beside_the_true_bound(brexit):
    table = score_month(brexit[brexit["month"] == "2020-01-01"], method="greedy", n_shuffles=9)
    assert table["lower_bound"].tolist() == [12, 12]
    assert (table["frustrated_edges"] > 12).all() and not table["proved"].any()


def test_everyone_who_took_part_has_a_row_of_camps():
    replies = scenarios.replies_from(list("abxn"), list("bcya"), [1, -1, 1, 0])
    camps = month_camps(replies).set_index("author")
    for column in "camp", "camp_discrete", "camp_frustration":
        assert camps[column].to_dict() == {"a": 1, "b": 1, "c": -1, "x": 0, "y": 0, "n": 0}
    assert not camps["camp_alignment"].any()


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("n_replies", [0, 1, 12])
def test_tiny_inputs_give_the_declared_columns(table, n_replies, rng):
    declared = yaml.safe_load((LAKE / f"{table}.yml").read_text())["sources"][0]["tables"][0]
    replies = scenarios.forum(rng, n_users=6, n_exchanges=50, n_months=2)[0].head(n_replies)
    added = {"community"} if table == "pooled_alignment" else {"community", "month"}
    names = [column["name"] for column in declared["columns"] if column["name"] not in added]
    assert TABLES[table](replies).columns.tolist() == names


@pytest.mark.parametrize("table", [name for name in TABLES if name != "measure_agreement"])
def test_row_order_and_pseudonyms_change_nothing(table, disguise):
    rng = np.random.default_rng(0)
    replies, _ = scenarios.forum(rng, n_users=60, n_exchanges=400, n_months=2, contrast=0.6)
    other, alias = disguise(replies)
    expected = TABLES[table](replies)
    if "author" in expected:
        expected["author"] = expected["author"].map(alias)
    pd.testing.assert_frame_equal(TABLES[table](other), expected, check_exact=True)
