import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import polar_core as pc
from benchmarks import scenarios


@pytest.mark.parametrize("shares", [[0.8, 0.2], [1 / 3] * 3, [0.25] * 4])
def test_the_number_of_camps_and_their_members_are_recovered(shares):
    planted = pc.signed_sbm(300, 20 / 299, noise=0.1, shares=shares)
    found = pc.find_camps(planted.graph)
    assert found.n_camps == len(shares)
    assert adjusted_rand_score(planted.camps, found.camps) >= 0.9
    assert found.camps.value_counts().sort_index().is_monotonic_decreasing
    assert found.candidates.query("chosen")["n_camps"].tolist() == [len(shares)]


def test_three_camps_are_recovered_among_hubs_and_continuous_weights():
    planted = pc.signed_barabasi_albert(400, 10, noise=0.1, shares=[1 / 3] * 3)
    assert adjusted_rand_score(planted.camps, pc.find_camps(planted.graph).camps) >= 0.9


@pytest.mark.parametrize(
    "sign",
    [scenarios.random_signs, scenarios.unpopular_users, scenarios.dissenters, lambda g, _: g],
)
def test_no_split_is_found_where_there_is_none(sign, rng):
    found = pc.find_camps(sign(scenarios.topology(200, 14, rng), rng))
    assert found.n_camps == 1 and (found.camps == 1).all()


def test_the_highland_tribes_form_their_three_known_alliances(data):
    found = pc.find_camps(scenarios.real_graph(data, "tribes"))
    assert found.camps.value_counts().tolist() == [7, 5, 4]


def test_users_outside_the_largest_component_are_not_placed():
    graph = pc.signed_sbm(60, 0.4, noise=0.0, shares=[1 / 3] * 3).graph
    joined = pc.SignedGraph.from_edges([*graph.u, 98], [*graph.v, 99], np.append(graph.weight, 1))
    assert pc.find_camps(joined).camps.value_counts().to_dict() == {1: 20, 2: 20, 3: 20, 0: 2}


def test_a_limit_below_two_is_refused():
    with pytest.raises(pc.PolarError, match="max_camps"):
        pc.find_camps(pc.SignedGraph.from_edges("a", "b", [1]), max_camps=1)
