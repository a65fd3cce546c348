import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polar_core as pc
from benchmarks import scenarios

weights = st.sampled_from([-1.0, -0.5, 0.25, 1.0])


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(12, 20) | st.integers(0, 11), weights)))
def test_the_score_is_the_dense_eigenvalue_over_the_total_weight(rows):
    graph = pc.SignedGraph.from_edges(*([row[k] for row in rows] for k in range(3)))
    result = pc.eigen_sign(graph)
    if not graph.n_edges:
        assert np.isnan(result.score) and result.camps.empty
        return
    largest = np.linalg.eigvalsh(graph.to_scipy().toarray())[-1]
    assert result.eigenvalue == pytest.approx(largest, rel=1e-9)
    assert result.score == pytest.approx(largest / abs(graph.weight).sum(), rel=1e-9)


def test_the_eigenvalue_is_the_largest_and_not_the_largest_in_size():
    u, v = zip(*itertools.combinations(range(6), 2), strict=True)
    result = pc.eigen_sign(pc.SignedGraph.from_edges(u, v, [-1] * 15))  # eigenvalues -5 and 1
    assert result.eigenvalue == pytest.approx(1)
    assert set(result.camps) >= {-1, 1}


def test_a_long_path_has_its_textbook_eigenvalue():
    n = 1000
    result = pc.eigen_sign(pc.SignedGraph.from_edges(range(n - 1), range(1, n), [-1] * (n - 1)))
    assert result.eigenvalue == pytest.approx(2 * np.cos(np.pi / (n + 1)), rel=1e-8)
    assert (result.camps.sort_index().diff().dropna().abs() == 2).all()


def test_sparse_camps_are_the_signs_of_the_dense_eigenvector(rng):
    graph = scenarios.random_signs(scenarios.topology(500, 14, rng), rng)
    vector = np.linalg.eigh(graph.to_scipy().toarray())[1][:, -1]
    assert abs(pc.eigen_sign(graph).camps.to_numpy() @ np.sign(vector)) == 500


def test_the_score_is_the_whole_graphs_but_camps_are_the_largest_components():
    result = pc.eigen_sign(pc.SignedGraph.from_edges("abx", "bcy", [0.1, -0.1, 1.0]))
    assert result.score == pytest.approx(1 / 1.2)
    assert result.camps.to_dict() == {"a": 1, "b": 1, "c": -1, "x": 0, "y": 0}


def test_of_two_equal_components_the_heavier_gets_the_camps():
    camps = pc.eigen_sign(pc.SignedGraph.from_edges("ax", "by", [0.5, 0.6])).camps
    assert camps.to_dict() == {"a": 0, "b": 0, "x": 1, "y": 1}


def test_many_components_with_one_eigenvalue_give_a_defined_answer():
    result = pc.eigen_sign(pc.SignedGraph.from_edges(range(500), range(500, 1000), [-1] * 500))
    assert result.score == pytest.approx(1 / 500)
    assert result.camps.value_counts().to_dict() == {0: 998, 1: 1, -1: 1}


def test_a_large_graph_with_tied_eigenvalues_gives_the_same_camps_twice():
    u, v = np.triu_indices(320, 1)
    graph = pc.SignedGraph.from_edges(u, v, -np.ones(len(u)))
    assert pc.eigen_sign(graph).eigenvalue == pytest.approx(1)
    assert pc.eigen_sign(graph).camps.equals(pc.eigen_sign(graph).camps)


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1e200])
def test_the_scale_of_the_weights_does_not_matter(scale):
    graph = pc.signed_barabasi_albert(60, 2, 0.2).graph
    scaled = pc.eigen_sign(graph.with_weights(graph.weight * scale))
    assert scaled.score == pytest.approx(pc.eigen_sign(graph).score)
    assert scaled.camps.equals(pc.eigen_sign(graph).camps)
