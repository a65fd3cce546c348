import numpy as np
import pandas as pd
import pytest

import polar_core as pc
from benchmarks.scenarios import replies_from
from polar_core.graph.replies import reply_edges


def test_a_continuous_edge_is_a_mean_and_a_discrete_one_a_vote():
    replies = replies_from(list("aba"), list("bab"), [0.2, 0.2, -1.0])
    assert pc.reply_graph(replies, "continuous").weight == pytest.approx([-0.2])
    assert pc.reply_graph(replies, "discrete").weight.tolist() == [1]


def test_equally_likely_labels_cast_no_vote():
    replies = replies_from(["a"], ["b"], [0.25])
    replies[["p_disagree", "p_neutral", "p_agree"]] = [[0.0, 0.5, 0.5]]
    assert pc.reply_graph(replies, "discrete").n_edges == 0


def test_users_are_numbered_by_their_first_reply():
    replies = replies_from(list("azm"), list("myz"), [1, 1, 1], month=np.array([1, 0, 0]))
    assert pc.reply_graph(replies).users.tolist() == list("zyma")


def test_each_reply_finds_its_edge():
    replies = replies_from(list("abcxa"), list("bcbya"), [1, -1, -1, 0, 1])
    assert reply_edges(replies, pc.reply_graph(replies)).tolist() == [0, 1, 1, -1, -1]


def test_unusable_replies_and_unknown_weights_are_refused():
    with pytest.raises(pc.PolarError, match="NaN"):
        pc.reply_graph(replies_from(["a"], ["b"], [np.nan]))
    with pytest.raises(pc.PolarError, match="no author"):
        pc.reply_graph(replies_from(["a"], pd.array([None], dtype="str"), [1]))
    with pytest.raises(pc.PolarError, match="'continuous' or 'discrete'"):
        pc.reply_graph(replies_from(["a"], ["b"], [1]), "binary")
