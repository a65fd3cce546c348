"""A small, seeded version of benchmarks/simulations.py, and the edge cases."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import polar_core as pc
from benchmarks import scenarios
from polar_core.graph import held_out
from polar_core.graph.evidence import tail_p_value
from polar_core.graph.held_out import ALIGNMENT, HeldOut

NULLS = [scenarios.random_signs, scenarios.mostly_negative, scenarios.unpopular_users]


def verdicts(sign, mean_degree, count, rng):
    """Half of the graphs have uniform degrees, and half heavy-tailed ones."""
    graphs = (sign(scenarios.topology(300, mean_degree, rng, k % 2), rng) for k in range(count))
    return [pc.camp_alignment(graph).verdict for graph in graphs]


@pytest.mark.parametrize("sign", NULLS)
def test_no_camps_are_found_where_there_are_none(sign, rng):
    assert verdicts(sign, 5, 20, rng).count("two_camps") <= 1


def test_no_camps_are_found_in_real_months_with_simulated_signs(brexit, rng):
    months = (pc.reply_graph(month) for _, month in brexit.groupby("month"))
    found = [pc.camp_alignment(scenarios.unpopular_users(g, rng)).verdict for g in months]
    assert found.count("two_camps") <= 1


@pytest.mark.parametrize(
    ("sign", "mean_degree", "verdict"),
    [
        (scenarios.two_camps, 5, "two_camps"),
        (scenarios.dissenters, 8, "one_camp"),
        (partial(scenarios.dissenters, among_themselves=0.0), 8, "one_camp"),
        (scenarios.unpopular_users, 8, "one_camp"),
        (scenarios.random_signs, 8, "no_evidence"),
    ],
)
def test_each_kind_of_community_gets_its_verdict(sign, mean_degree, verdict, rng):
    assert verdicts(sign, mean_degree, 10, rng).count(verdict) >= 9


def test_a_tree_has_too_little_data_and_the_note_says_what_would_help(rng):
    result = pc.camp_alignment(scenarios.two_camps(scenarios.tree(300, rng), rng, alignment=1))
    assert result.verdict == "too_little_data"
    assert "Pool a longer period" in result.note
    assert np.isnan([result.estimate, result.low, result.high]).all()
    assert not result.camps.any()


def test_estimates_are_unbiased_and_their_intervals_cover_the_truth(rng):
    errors, covered = [], []
    for k, truth, larger in np.ndindex(5, 2, 2):
        truth, larger = (0.6, 0.8)[truth], (0.5, 0.8)[larger]
        graph = scenarios.two_camps(scenarios.topology(300, 8, rng, k % 2), rng, truth, larger)
        result = pc.camp_alignment(graph)
        errors.append(result.estimate - truth)
        covered.append(result.low <= truth <= result.high)
    assert abs(np.nanmean(errors)) < 0.02
    assert np.nanmean(np.abs(errors)) < 0.05
    assert sum(covered) >= 18


def test_camps_and_their_cohesion_are_those_planted():
    planted = pc.signed_sbm(300, 0.08, noise=0.1, shares=(0.7, 0.3))
    result = pc.camp_alignment(planted.graph)
    assert adjusted_rand_score(planted.camps, result.camps) > 0.97
    assert (result.camps == 1).sum() == pytest.approx(210, abs=3)
    assert (*result.cohesion, result.across) == pytest.approx((0.8, 0.8, -0.8), abs=0.08)


def test_the_cohesion_of_dissenters_is_the_smaller_sides(rng):
    result = pc.camp_alignment(scenarios.dissenters(scenarios.topology(300, 16, rng), rng))
    assert result.cohesion == pytest.approx((0.8, -0.8), abs=0.15)


def test_near_neutral_edges_barely_vote(rng):
    graph = scenarios.two_camps(scenarios.topology(300, 24, rng), rng, alignment=0.8)
    faint = rng.random(graph.n_edges) < 0.6
    weight = np.where(faint, rng.choice([-0.001, 0.001], graph.n_edges), graph.weight)
    assert pc.camp_alignment(graph.with_weights(weight)).estimate == pytest.approx(0.8, abs=0.05)


def test_names_row_order_and_scale_change_nothing(rng):
    graph = pc.signed_barabasi_albert(150, 4, 0.15).graph
    name, rows = rng.permutation(150), rng.permutation(graph.n_edges)
    first = pc.camp_alignment(pc.SignedGraph.from_edges(graph.u, graph.v, graph.weight), seed=3)
    other = pc.SignedGraph.from_edges(
        name[graph.v][rows], name[graph.u][rows], 7 * graph.weight[rows]
    )
    assert first.verdict == "two_camps"
    assert pc.camp_alignment(other, seed=3).as_row() == pytest.approx(first.as_row())


def test_a_held_out_sign_has_no_say_in_its_own_prediction():
    graph = pc.signed_sbm(100, 0.08, 0.2).graph
    flipped = graph.with_weights(np.where(np.arange(graph.n_edges) == 17, -1, 1) * graph.weight)
    before, after = (HeldOut.fit(g, np.random.default_rng(0)) for g in (graph, flipped))
    changed = before.first * before.second != after.first * after.second
    assert changed.mean() > 0.5 and not changed[:, 17].any()


def test_a_huge_graph_is_tested_on_a_sample_that_its_sides_never_saw(monkeypatch, rng):
    monkeypatch.setattr(held_out, "HUGE_EDGES", 1000)
    planted = pc.signed_sbm(4000, 12 / 4000, noise=0.2)
    fit = HeldOut.fit(planted.graph, np.random.default_rng(0))
    assert fit.tested.n_edges == pytest.approx(planted.graph.n_edges / 8, rel=0.1)
    _, low, high, _ = fit.regression().alignment()
    assert low < 0.6 < high < low + 0.08
    hidden = planted.graph.find(fit.tested.u, fit.tested.v)
    weight = planted.graph.weight.copy()
    weight[hidden] *= -1
    flipped = HeldOut.fit(planted.graph.with_weights(weight), np.random.default_rng(0))
    assert np.allclose(flipped.first * flipped.second, fit.first * fit.second)
    assert pc.camp_alignment(scenarios.random_signs(planted.graph, rng)).verdict == "no_evidence"


def test_the_regression_matches_statsmodels(rng):
    first, second = rng.uniform(-1, 1, (2, 2000))
    sign = np.where(rng.uniform(-1, 1, 2000) < 0.5 * first * second, 1, -1)
    size = rng.uniform(0.1, 1, 2000)
    star = pc.SignedGraph(pd.RangeIndex(2001), np.zeros(2000, int), np.arange(1, 2001), sign * size)
    ours = HeldOut(star, np.tile(first, (2, 1)), np.tile(second, (2, 1)), first).regression()
    design = np.column_stack([np.ones(2000), first + second, first * second])
    theirs = sm.WLS(sign, design, size).fit(cov_type="HC3")
    assert ours.coefficients == pytest.approx(theirs.params)
    assert ours.error(ALIGNMENT) == pytest.approx(theirs.bse[2], rel=0.002)


@pytest.mark.parametrize("level", [0.05, 0.005])
def test_the_fitted_tail_is_exact_for_exponential_draws(level, rng):
    draws = rng.exponential(size=(10_000, 20))
    p_values = np.array([tail_p_value(row[1:], row[0]) for row in draws])
    assert np.mean(p_values <= level) == pytest.approx(level, abs=3 * np.sqrt(level / 10_000))


@pytest.mark.parametrize(("sign", "word"), [(1, "an agreement"), (-1, "a disagreement")])
def test_signs_that_are_all_alike_show_no_camps(sign, word, rng):
    graph = scenarios.topology(100, 10, rng)
    result = pc.camp_alignment(graph.with_weights(sign * graph.weight))
    assert (result.verdict, result.p_value) == ("no_evidence", 1)
    assert word in result.note


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8), st.floats(-1, 1)), max_size=40))
def test_any_small_graph_gets_a_defined_answer(rows):
    graph = pc.SignedGraph.from_edges(*([row[k] for row in rows] for k in range(3)))
    result = pc.camp_alignment(graph)
    assert (result.low <= result.estimate <= result.high) == (result.verdict == "two_camps")
    assert 0 < result.p_value <= 1 or not graph.n_edges
    assert result.camps.index.equals(graph.users)


def test_congress_has_strong_camps_and_pooled_brexit_weak_ones(data, brexit):
    congress = pc.camp_alignment(scenarios.real_graph(data, "congress"))
    assert congress.estimate == pytest.approx(0.83, abs=0.05)
    assert pc.camp_alignment(pc.reply_graph(brexit)).estimate == pytest.approx(0.21, abs=0.05)
