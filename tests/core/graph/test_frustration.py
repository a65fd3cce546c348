import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polar_core as pc
from benchmarks import scenarios
from polar_core.graph.lockstep import annealed_frustration
from polar_core.graph.proof import prove
from polar_core.graph.reductions import Problem, reduce

BEST_KNOWN = {
    "tribes": 7,
    "cloister": 34,
    "congress": 18,
    "bitcoin_alpha": 720,
    "bitcoin_otc": 1291,
    "sparse_ba": 877,
    "wikielections": 14903,
}
small_graphs = st.lists(
    st.tuples(st.integers(0, 9), st.integers(0, 9), st.sampled_from([-1, 1])), max_size=40
).map(lambda rows: pc.SignedGraph.from_edges(*([row[k] for row in rows] for k in range(3))))


def brute_force(graph):
    splits = np.arange(2**graph.n_users)[:, None]
    apart = (splits >> graph.u ^ splits >> graph.v) & 1
    return int((apart == (graph.weight > 0)).sum(axis=1).min())


def frustrated_by(graph, camps):
    return sum(w * camps[a] * camps[b] < 0 for a, b, w in graph.to_networkx().edges(data="weight"))


@given(small_graphs)
def test_the_optimum_and_its_proof_match_brute_force(graph):
    result = pc.frustration(graph, prove=True)
    assert result.frustrated_edges == result.lower_bound == brute_force(graph)
    assert frustrated_by(graph, result.camps) == result.frustrated_edges
    assert pc.frustration(graph).lower_bound <= result.frustrated_edges


@given(small_graphs)
def test_the_solver_reaches_the_optimum_from_a_bad_split(graph):
    problem = Problem.of(graph)
    bound, sides = prove(problem, np.ones(problem.n_nodes, dtype=np.int64), seconds=60)
    assert bound == problem.cost(sides) == brute_force(graph)


@pytest.mark.parametrize("seed", range(5))
def test_annealing_reaches_what_the_solver_proves(seed):
    graph = pc.signed_sbm(40, 0.15, 0.5, seed).graph
    assert pc.frustration(graph).frustrated_edges == pc.frustration(graph, prove=True).lower_bound


@pytest.mark.parametrize(("name", "best"), BEST_KNOWN.items())
def test_default_settings_reach_the_best_known_values(data, name, best):
    graph = scenarios.real_graph(data, name)
    assert [pc.frustration(graph, seed).frustrated_edges for seed in range(3)] == [best] * 3


@pytest.mark.parametrize("name", ["cloister", "bitcoin_alpha", "bitcoin_otc"])
def test_published_optima_are_proved(data, name):
    result = pc.frustration(scenarios.real_graph(data, name), prove=True, time_limit=600)
    assert result.proved and result.lower_bound == BEST_KNOWN[name]


def test_the_greedy_search_stops_short_as_in_the_paper(data):
    result = pc.frustration(scenarios.real_graph(data, "sparse_ba"), method="greedy")
    assert 2000 < result.frustrated_edges < 2500
    assert not result.proved


def test_no_single_move_improves_the_greedy_split():
    graph = pc.signed_sbm(200, 0.05, 0.5).graph
    camps = pc.frustration(graph, method="greedy").camps.to_numpy()
    assert (camps * (graph.to_scipy() @ camps) >= 0).all()


def test_without_time_a_proof_still_gives_a_valid_bound():
    result = pc.frustration(pc.signed_sbm(100, 0.2, 0.5).graph, prove=True, time_limit=0)
    assert 0 <= result.lower_bound < result.frustrated_edges


def test_proofs_can_run_on_threads():
    graphs = [pc.signed_sbm(18, 0.5, 0.5, seed).graph for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda graph: pc.frustration(graph, prove=True), graphs))
    assert [result.lower_bound for result in results] == [brute_force(g) for g in graphs]


def test_trees_and_rings_reduce_to_nothing(rng):
    ring = pc.SignedGraph.from_edges(range(101), [*range(1, 101), 0], [-1] * 101)
    for graph in ring, scenarios.random_signs(scenarios.tree(500, rng), rng):
        assert reduce(Problem.of(graph)).core.n_nodes == 0
    assert pc.frustration(ring).lower_bound == 1


@pytest.mark.parametrize(("sign", "frustrated"), [(1, 0), (-1, 2 * 45)])
def test_a_complete_graph_of_one_sign_has_its_textbook_value(sign, frustrated):
    u, v = zip(*itertools.combinations(range(20), 2), strict=True)
    result = pc.frustration(pc.SignedGraph.from_edges(u, v, [sign] * 190))
    assert result.frustrated_edges == frustrated
    assert result.score == pytest.approx(1 - 2 * frustrated / 190)


@pytest.mark.parametrize("method", ["optimal", "greedy"])
def test_an_empty_graph_has_no_score(method):
    result = pc.frustration(pc.SignedGraph.from_edges([], [], []), prove=True, method=method)
    assert np.isnan(result.score) and result.camps.empty


def test_an_unknown_method_is_refused():
    with pytest.raises(pc.PolarError, match="'optimal' or 'greedy'"):
        pc.frustration(pc.SignedGraph.from_edges("a", "b", [1]), method="exact")


def test_two_short_searches_that_tie_by_luck_do_not_end_the_search(rng):
    graph = scenarios.random_signs(scenarios.topology(2000, 6, rng), rng)
    shuffles = np.random.default_rng(0)
    *_, tied = (graph.shuffle_signs(shuffles) for _ in range(3))  # both first rounds reach 1,259
    annealed = annealed_frustration(tied, iter([tied.weight]), rng)[0]
    assert pc.frustration(tied).frustrated_edges <= 1.01 * annealed
