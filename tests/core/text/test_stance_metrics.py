import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from polar_core.errors import PolarError
from polar_core.text.evaluation import confusion_matrix, metrics_by_group, stance_metrics
from polar_core.text.labelled_pairs import in_communities, label_targets, split_pairs


def calibrated(n, seed):
    generator = np.random.default_rng(seed)
    probabilities = generator.dirichlet([0.6, 0.4, 0.5], n)
    return generator.multinomial(1, probabilities).argmax(1), probabilities


@pytest.mark.parametrize("n", [1, 3, 200])
def test_scores_match_scikit_learn(n):
    labels, probabilities = calibrated(n, seed=n)
    said = probabilities.argmax(1)
    expected = [
        metrics.accuracy_score(labels, said),
        metrics.f1_score(labels, said, average="macro"),
        metrics.f1_score(labels, said, average="weighted"),
    ]
    assert stance_metrics(labels, probabilities).estimate[:3].tolist() == pytest.approx(expected)


def test_calibration_error_and_sign_on_a_worked_example():
    probabilities = np.array([[0.95, 0.03, 0.02]] * 4 + [[0.2, 0.55, 0.25]] * 4)
    found = stance_metrics(np.array([0, 0, 0, 2, 1, 1, 2, 0]), probabilities).estimate
    assert found["calibration_error"] == pytest.approx((0.20 + 0.05) / 2)
    assert found["sign_accuracy"] == pytest.approx((3 / 4 + 1 / 2) / 2)


def test_intervals_cover_the_truth():
    truth = stance_metrics(*calibrated(10_000, seed=0)).estimate.drop("calibration_error")
    tables = [stance_metrics(*calibrated(150, seed)).loc[truth.index] for seed in range(1, 61)]
    assert 0.88 <= np.mean([truth.between(table.low, table.high) for table in tables]) < 1


def test_a_few_right_answers_are_not_certainty():
    found = stance_metrics(np.array([0, 1, 2, 0]), np.eye(3)[[0, 1, 2, 0]])
    assert found.loc["accuracy", "estimate"] == found.loc["accuracy", "high"] == 1
    assert found.loc["accuracy", "low"] < 0.6


def test_sign_accuracy_needs_both_signs():
    assert stance_metrics(np.array([0, 1]), np.eye(3)[:2]).loc["sign_accuracy"].isna().all()


def test_the_confusion_matrix_matches_scikit_learn():
    labels, probabilities = calibrated(90, seed=1)
    expected = metrics.confusion_matrix(labels, probabilities.argmax(1))
    assert confusion_matrix(labels, probabilities).n_pairs.tolist() == expected.ravel().tolist()


def test_groups_are_communities_and_levels_of_agreement():
    pairs = pd.DataFrame(
        {
            "label": [0, 0, 2, 2],
            "community": ["a", "a", "b", "c"],
            "agreement_fraction": [1, 0.67, np.nan, 1],
        }
    )
    table = metrics_by_group(pairs, np.eye(3)[[0, 1, 2, 2]]).query("metric == 'accuracy'")
    assert table[["group", "n_pairs", "estimate"]].to_numpy().tolist() == [
        ["all", 4, 0.75],
        ["a", 2, 0.5],
        ["b", 1, 1],
        ["c", 1, 1],
        ["outside a", 2, 1],
        ["annotators unanimous", 2, 1],
        ["annotators split", 1, 0],
    ]


@given(st.permutations(range(20)))
def test_the_split_follows_time_and_not_the_file(days):
    pairs = pd.DataFrame({"label": 0, "day": days, "created_at": pd.to_datetime(days, unit="D")})
    parts = split_pairs(pairs).sort_values("day").part.tolist()
    assert parts == ["train"] * 16 + ["validation"] * 2 + ["test"] * 2


def test_unlabelled_pairs_are_left_out_and_none_is_an_error():
    pairs = pd.DataFrame({"label": pd.array([None, 1], "Int64"), "created_at": pd.NaT})
    assert split_pairs(pairs).label.tolist() == [1]
    with pytest.raises(PolarError, match="No pair has a label"):
        split_pairs(pairs[:1])


def test_a_misspelt_community_is_an_error():
    pairs = pd.DataFrame({"community": ["Brexit", "climate", None]})
    assert in_communities(pairs, ["brexit"]).tolist() == [True, False, False]
    with pytest.raises(PolarError, match="Brexit, climate"):
        in_communities(pairs, ["brexti"])


def test_agreement_in_per_cent_is_an_error():
    with pytest.raises(PolarError, match="agreement_fraction"):
        label_targets(pd.DataFrame({"label": [0], "agreement_fraction": [67.0]}), soft=True)
