import numpy as np
import pytest

import polar_core as pc


def kept_share(planted):
    camps, graph = planted.camps.to_numpy(), planted.graph
    return np.mean((camps[graph.u] == camps[graph.v]) == (graph.weight > 0))


def test_the_block_model_has_its_density_noise_and_shares():
    planted = pc.signed_sbm(400, 0.1, noise=0.2, shares=(0.75, 0.25))
    assert planted.graph.n_edges == pytest.approx(0.1 * 400 * 399 / 2, rel=0.04)
    assert kept_share(planted) == pytest.approx(0.8, abs=0.015)
    assert planted.camps.value_counts().to_dict() == {0: 300, 1: 100}
    assert set(planted.graph.weight) == {-1, 1}


def test_barabasi_albert_has_hubs_and_gaussian_weights():
    planted = pc.signed_barabasi_albert(2000, 4, noise=0.1)
    size = abs(planted.graph.weight)
    assert planted.graph.n_edges == 4 * (2000 - 4)
    assert planted.graph.degree.max() > 80
    assert (size.mean(), size.std()) == pytest.approx((1.0, 0.3), abs=0.015)
    assert kept_share(planted) == pytest.approx(0.9, abs=0.015)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: pc.signed_sbm(10, 2, 0.1), "edge_probability"),
        (lambda: pc.signed_sbm(10, 0.5, -0.1), "noise"),
        (lambda: pc.signed_sbm(10, 0.5, 0.1, shares=(0.5, 0.4)), "add up to 1"),
        (lambda: pc.signed_barabasi_albert(10, 10, 0.1), "m_attach"),
    ],
)
def test_impossible_parameters_are_refused(build, message):
    with pytest.raises(pc.PolarError, match=message):
        build()
