from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from polar_core.analysis.ablation import ablation_effects, ablation_results


def random_rows(seed, n_users=9, n_edges=20):
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(list(combinations(range(n_users), 2)))[:n_edges]
    return [(u, v, rng.uniform(-1, 1), rng.random(), rng.random()) for u, v in pairs]


def brute_force(rows, n_users=9):
    matrix = np.zeros((n_users, n_users))
    for u, v, weight, *_ in rows:
        matrix[u, v] = matrix[v, u] = weight
    fewest = min(
        sum(weight * side[u] * side[v] < 0 for u, v, weight, *_ in rows)
        for side in product([1, -1], repeat=n_users)
    )
    eigen_sign = np.linalg.eigvalsh(matrix)[-1] / (np.abs(matrix).sum() / 2)
    return np.array([eigen_sign, 1 - 2 * fewest / len(rows)])


@pytest.mark.parametrize(("feature", "column"), [("toxicity", 3), ("scalar_intensity", 4)])
def test_targeted_removal_equals_brute_force(scored_month, feature, column):
    rows = random_rows(0)
    effects = ablation_effects(*scored_month(rows))
    ranked = sorted(rows, key=lambda row: -row[column])
    for fraction, count in {0.05: 1, 0.1: 2, 0.15: 3}.items():
        found = effects[(effects.feature == feature) & (effects.fraction == fraction)]
        assert found.target.tolist() == ["eigen_sign", "frustration"]
        assert found.n_removed.tolist() == [count] * 2
        expected = brute_force(ranked[count:]) - brute_force(rows)
        assert found.delta_targeted.to_numpy() == pytest.approx(expected, abs=1e-8)


def test_random_removal_averages_to_the_mean_over_all_edges(scored_month):
    rows = random_rows(1)
    each = [brute_force(rows[:i] + rows[i + 1 :])[0] - brute_force(rows)[0] for i in range(20)]
    months = [ablation_effects(*scored_month(rows, f"2020-{m:02}")).iloc[0] for m in range(1, 7)]
    draws = [month.delta_random for month in months]
    assert len(set(draws)) == 6
    assert np.mean(draws) == pytest.approx(np.mean(each), abs=3 * np.std(each) / np.sqrt(120))


def test_a_pair_ranks_by_its_most_toxic_reply(scored_month):
    rows = [(u, v, weight, 0.6 * toxicity, np.nan) for u, v, weight, toxicity, _ in random_rows(2)]
    u, v, weight, *_ = rows[0]
    more = [(v, u, weight, toxicity, np.nan) for toxicity in (0.7, 0.0, 0.0, np.nan)]
    effects = ablation_effects(*scored_month(rows + more))
    expected = brute_force(rows[1:]) - brute_force(rows)
    assert effects.delta_targeted[:2].to_numpy() == pytest.approx(expected, abs=1e-8)


def test_matching_on_weight_removes_an_effect_that_weight_alone_explains(scored_month):
    # Separate pairs: the eigenvalue stays 1, and only the denominator moves.
    rows = [(f"a{i}", f"b{i}", 1.0 if i < 30 else 0.1, 1 - i / 100, np.nan) for i in range(100)]
    row = ablation_effects(*scored_month(rows)).iloc[2]
    assert (row.target, row.fraction) == ("eigen_sign", 0.1)
    assert row.delta_targeted == pytest.approx(1 / 27 - 1 / 37)
    assert row.delta_matched == pytest.approx(row.delta_targeted)
    assert row.delta_random < row.delta_targeted / 2


def test_unscored_edges_are_never_removed(scored_month):
    scored = [(f"a{i}", f"b{i}", 0.5, 0.0, np.nan) for i in range(20)]
    unscored = [(f"c{i}", f"d{i}", 1.0, np.nan, np.nan) for i in range(80)]
    row = ablation_effects(*scored_month(scored + unscored)).iloc[0]
    assert row.n_removed == 1
    assert row.filter(like="delta").tolist() == pytest.approx([1 / 89.5 - 1 / 90] * 3)


def test_ties_follow_the_seed_and_not_the_row_order(scored_month):
    replies, scores = scored_month([(*row[:3], np.nan, 0.0) for row in random_rows(3)])
    effects = ablation_effects(replies, scores)
    pd.testing.assert_frame_equal(effects, ablation_effects(replies[::-1], scores[::-1]))
    other = ablation_effects(replies, scores, seed=1)
    assert not np.allclose(effects.delta_targeted, other.delta_targeted)


def test_the_summary_equals_scipy_paired_tests(scored_month, declared):
    effects = pd.concat(ablation_effects(*scored_month(random_rows(seed))) for seed in range(4))
    results = ablation_results(effects)
    assert list(effects) == declared("ablation_effects", ("community", "month"))
    assert list(results) == declared("ablation_results")
    assert len(results) == 12
    groups = effects.groupby(["target", "feature", "fraction"])
    for row, (_, months) in zip(results.itertuples(), groups, strict=True):
        targeted = months.delta_targeted
        assert row.delta_targeted == pytest.approx(np.mean(targeted))
        assert row.delta_targeted_se == pytest.approx(stats.sem(targeted))
        assert row.p_value == pytest.approx(stats.ttest_rel(targeted, months.delta_random).pvalue)
        assert row.p_matched == pytest.approx(stats.ttest_rel(targeted, months.delta_matched)[1])
    expected = multipletests(results.p_matched, method="holm")[1]
    assert results.p_adjusted.to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize(("n_months", "note"), [(2, "needs 3 months"), (5, "nothing to test")])
def test_too_few_or_identical_months_get_a_note_and_no_p_value(scored_month, n_months, note):
    results = ablation_results(
        pd.concat([ablation_effects(*scored_month(random_rows(0)))] * n_months)
    )
    assert results.filter(regex="^p_").isna().all(axis=None)
    assert results.note.str.contains(note).all()


@pytest.mark.parametrize("rows", [[], [("a", "b", 1, 1, 1)], [("a", "b", 1, np.nan, np.nan)]])
def test_a_month_with_nothing_to_remove_has_no_rows(scored_month, declared, rows):
    results = ablation_results(ablation_effects(*scored_month(rows)))
    assert results.empty
    assert list(results) == declared("ablation_results")
