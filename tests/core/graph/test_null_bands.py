import itertools

import numpy as np
import pytest

import polar_core as pc
from benchmarks import scenarios
from polar_core.graph.generators import plant_camps
from polar_core.graph.lockstep import annealed_frustration
from polar_core.graph.null_bands import LOCKSTEP_CYCLES, eigen_sign_band, frustration_band


def null_bands(graph, **options):
    score = pc.frustration(graph).score
    return eigen_sign_band(graph, **options), frustration_band(graph, score, **options)


def test_the_band_matches_all_possible_shuffles():
    u, v = zip(*itertools.combinations(range(4), 2), strict=True)
    signings = [np.where(np.isin(range(6), c), -1, 1) for c in itertools.combinations(range(6), 3)]
    graphs = [pc.SignedGraph.from_edges(u, v, signs) for signs in signings]
    eigen = [np.linalg.eigvalsh(graph.to_scipy().toarray())[-1] / 6 for graph in graphs]
    spectral, partition = null_bands(graphs[0], n_shuffles=999)
    assert spectral.mean == pytest.approx(np.mean(eigen), abs=0.01)
    assert (spectral.low, spectral.high) == pytest.approx((min(eigen), max(eigen)))
    # The first signing cuts one user off, as 4 of the 20 do.
    assert (spectral.p_value, partition.p_value) == pytest.approx((0.2, 0.2), abs=0.04)


def test_planted_camps_beat_every_shuffle():
    bands = null_bands(pc.signed_sbm(40, 0.3, 0.05).graph)
    assert [band.p_value for band in bands] == [1 / 200, 1 / 200]


def test_a_tree_ties_with_every_shuffle(rng):
    bands = null_bands(scenarios.random_signs(scenarios.tree(50, rng), rng))
    assert [band.p_value for band in bands] == [1, 1]


def test_a_longer_search_does_not_lift_random_signs_out_of_their_band(rng):
    graph = scenarios.random_signs(scenarios.topology(2000, 6, rng), rng)
    band = null_bands(graph, n_shuffles=39)[1]
    assert band.low < pc.frustration(graph).score < band.high


def test_a_large_graph_with_camps_gets_the_band_of_fully_searched_shuffles(rng):
    graph = plant_camps(scenarios.topology(2000, 8, rng), 0.1, rng).graph
    assert graph.n_cycles > LOCKSTEP_CYCLES
    band = frustration_band(graph, pc.frustration(graph).score)
    searched = [pc.frustration(graph.shuffle_signs(rng)).score for _ in range(3)]
    assert band.low < np.mean(searched) < band.high < band.low + 0.02
    assert band.p_value == 1 / 200


def test_a_few_hubs_get_the_band_that_trying_every_split_of_them_gives(rng):
    hubs = np.array([rng.choice(5, 2, replace=False) for _ in range(1500)])
    signs = rng.choice([-1, 1], 3000, p=[0.75, 0.25])
    graph = pc.SignedGraph.from_edges(np.repeat(5 + np.arange(1500), 2), hubs.ravel(), signs)
    splits = np.array(list(itertools.product([-1, 1], repeat=5)))
    together = splits[:, hubs].prod(axis=2)
    exact = [
        1 - 2 * (together != rng.permutation(signs).reshape(-1, 2).prod(1)).sum(1).min() / 3000
        for _ in range(400)
    ]
    band = frustration_band(graph, pc.frustration(graph).score)
    assert (band.low, band.high) == pytest.approx(np.quantile(exact, [0.025, 0.975]), abs=0.007)


@pytest.mark.parametrize(("n_users", "density"), [(14, 0.3), (40, 0.9)])
def test_annealing_in_lockstep_reaches_each_signings_own_optimum(n_users, density, rng):
    graph = pc.signed_sbm(n_users, density, 0.5).graph
    signed = [plant_camps(graph, noise, rng).graph for noise in np.linspace(0, 0.2, 70)]
    found = annealed_frustration(graph, (each.weight for each in signed), rng)
    optimal = np.array([pc.frustration(each).frustrated_edges for each in signed])
    assert (found >= optimal).all()
    assert (found == optimal).mean() > 0.9


def test_a_band_needs_shuffles():
    with pytest.raises(pc.PolarError, match="shuffles"):
        null_bands(pc.SignedGraph.from_edges("a", "b", [1]), n_shuffles=0)
