import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import polar_core as pc
from benchmarks import scenarios


def edges_of(graph):
    return {frozenset((a, b)): w for a, b, w in graph.to_networkx().edges(data="weight")}


def test_repeats_and_both_directions_are_averaged():
    graph = pc.SignedGraph.from_edges("aabb", "bbac", [1.0, 0.0, 0.5, -1.0])
    assert edges_of(graph) == {frozenset("ab"): 0.5, frozenset("bc"): -1.0}


def test_self_loops_and_cancelled_pairs_are_no_edges():
    graph = pc.SignedGraph.from_edges("axxxb", "ayyyc", [1, 0.1, 0.2, -0.3, 1])
    assert (graph.n_edges, sorted(graph.users)) == (1, ["b", "c"])


@pytest.mark.parametrize(
    "ids",
    [
        [(0, 1), (0, 2), (1, 1)],
        [(0,), (0, 1), "x"],
        [1, "1", 2.5],
        [frozenset({1}), frozenset(), b"x"],
        [2**63 + 1, 2**63 + 2, -1],
        list(pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-03"])),
    ],
)
def test_any_hashable_ids_come_back_in_the_camps(ids):
    a, b, c = ids
    camps = pc.frustration(pc.SignedGraph.from_edges([a, b], [b, c], [1, -1])).camps
    assert camps.to_dict() == {a: 1, b: 1, c: -1}


@pytest.mark.parametrize(
    ("u", "v", "weight", "message"),
    [
        ("a", "b", [np.nan], "NaN"),
        ("a", "b", [np.inf], "infinite"),
        ("a", "b", ["agree"], "not a number"),
        ("ab", "b", [1], "2, 1 and 1 entries"),
        ([None], "b", [1], "missing user id"),
    ],
)
def test_bad_edges_are_refused(u, v, weight, message):
    with pytest.raises(pc.PolarError, match=message):
        pc.SignedGraph.from_edges(u, v, weight)


def test_networkx_and_scipy_round_trips_keep_every_edge():
    graph = pc.signed_barabasi_albert(40, 2, 0.2).graph
    assert edges_of(pc.SignedGraph.from_networkx(graph.to_networkx())) == edges_of(graph)
    assert edges_of(pc.SignedGraph.from_scipy(graph.to_scipy(), graph.users)) == edges_of(graph)
    expected = nx.to_numpy_array(graph.to_networkx(), nodelist=graph.users)
    assert (graph.to_scipy().toarray() == expected).all()


def test_a_triangular_matrix_is_not_halved():
    graph = pc.SignedGraph.from_scipy(sparse.csr_array([[0, -0.5], [0, 0]]))
    assert graph.weight.tolist() == [-0.5]


def test_foreign_graphs_without_signs_or_shape_are_refused():
    with pytest.raises(pc.PolarError, match="no 'weight' attribute"):
        pc.SignedGraph.from_networkx(nx.path_graph(3))
    with pytest.raises(pc.PolarError, match="square"):
        pc.SignedGraph.from_scipy(sparse.csr_array(np.ones((2, 3))))


def assert_same_numbered_edges(first, second):
    for part in "u", "v", "weight":
        assert getattr(first, part).tolist() == getattr(second, part).tolist()


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.floats(-1, 1)), max_size=30),
    st.randoms(use_true_random=False),
)
def test_row_order_changes_nothing(rows, random):
    def build():
        return pc.SignedGraph.from_edges(*([row[k] for row in rows] for k in range(3)))

    graph = build()
    random.shuffle(rows)
    assert_same_numbered_edges(graph, build())
    assert graph.users.equals(build().users)


@pytest.mark.parametrize("mean_degree", [1, 2, 6])
def test_renaming_users_gives_the_same_numbered_edges(mean_degree, rng):
    graph = scenarios.random_signs(scenarios.topology(400, mean_degree, rng, True), rng)
    name = rng.permutation(len(graph.users))
    assert_same_numbered_edges(
        pc.SignedGraph.from_edges(graph.u, graph.v, graph.weight),
        pc.SignedGraph.from_edges(name[graph.v], name[graph.u], graph.weight),
    )


def test_cycles_are_counted_as_networkx_does(rng):
    graph = scenarios.topology(100, 2.2, rng)
    assert graph.n_cycles == len(nx.cycle_basis(graph.to_networkx()))


def test_shuffling_keeps_each_size_and_the_number_of_each_sign(rng):
    graph = pc.signed_barabasi_albert(40, 2, 0.2).graph
    shuffled = graph.shuffle_signs(rng)
    assert (abs(shuffled.weight) == abs(graph.weight)).all()
    assert shuffled.sign.sum() == graph.sign.sum()
    assert (shuffled.sign != graph.sign).any()


def test_the_busiest_edges_lie_among_the_most_active_users():
    graph = pc.SignedGraph.from_edges("aabaxb", "bccxyz", np.ones(6))
    assert set(edges_of(graph.busiest(1))) == {frozenset("ab")}
