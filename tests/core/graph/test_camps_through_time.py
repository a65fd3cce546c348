import numpy as np
import pandas as pd
import pytest

from benchmarks import scenarios
from polar_core.graph import pooled
from polar_core.graph.monthly import score_month
from polar_core.graph.periods import period_scores
from polar_core.graph.pooled import PAST, pooled_alignment
from polar_core.graph.sides import user_sides


def study(alignments, rng, n_users=100, per_month=300):
    """The same users every month, with the month's true alignment."""
    month = np.repeat(np.arange(len(alignments)), per_month)
    first, second = rng.integers(n_users, size=(2, len(month)))
    expected = np.array(alignments)[month] * np.where(first % 2 == second % 2, 1, -1)
    weight = np.where(rng.uniform(-1, 1, len(month)) < expected, 1, -1)
    return scenarios.replies_from(first, second, weight, month)


def continuous(table):
    return table.query("weights == 'continuous'").reset_index(drop=True)


def test_pooled_alignment_follows_camps_that_form_part_way(rng):
    truth = [0, 0, 0.8, 0.8, 0.8, 0.8]
    table = continuous(pooled_alignment(study(truth, rng)))
    assert table["alignment_pooled"].tolist() == pytest.approx(truth, abs=0.15)
    assert (table["alignment_pooled_high"] - table["alignment_pooled_low"]).max() < 0.3
    assert table["alignment_past"][:3].isna().all()
    assert table["alignment_past"].iloc[-1] == pytest.approx(0.8, abs=0.15)


def test_a_large_study_can_borrow_from_part_of_its_edges(rng, monkeypatch):
    monkeypatch.setattr(pooled, "TRAINING_EDGES", 700)
    table = continuous(pooled_alignment(study([0.7] * 6, rng)))
    assert table["alignment_pooled"].mean() == pytest.approx(0.7, abs=0.05)


def test_later_months_do_not_change_the_past(rng):
    replies = study([0.8] * 4, rng)
    newcomers = study([0] * 8, rng, n_users=150, per_month=1000).query("month > '2020-04-01'")
    before = pooled_alignment(replies)
    after = pooled_alignment(pd.concat([newcomers, replies])).head(len(before))
    assert before["alignment_past"].count() >= 4
    pd.testing.assert_frame_equal(before[PAST], after[PAST], check_exact=True)


def test_lasting_friendships_and_feuds_are_not_camps(rng):
    graph = scenarios.random_signs(scenarios.topology(100, 5, rng), rng)
    months = [scenarios.replies_from(graph.u, graph.v, graph.weight, month) for month in range(4)]
    table = pooled_alignment(pd.concat(months))
    assert table[["alignment_pooled", "alignment_past"]].isna().all(axis=None)
    assert table["pooled_note"].str.contains("no two camps").all()


def test_repeated_pairs_do_not_inflate_real_camps(rng):
    graph = scenarios.two_camps(scenarios.topology(300, 8, rng), rng, alignment=0.6)
    months = [scenarios.replies_from(graph.u, graph.v, graph.weight, month) for month in range(2)]
    table = continuous(pooled_alignment(pd.concat(months)))
    assert table["alignment_pooled"].tolist() == pytest.approx([0.6, 0.6], abs=0.07)


def test_a_month_of_strangers_says_why_it_has_no_value(rng):
    strangers = scenarios.replies_from(np.arange(500, 520), np.arange(520, 540), np.ones(20), 3)
    table = continuous(pooled_alignment(pd.concat([study([0.8] * 3, rng), strangers])))
    assert table["alignment_pooled"].isna().tolist() == [False, False, False, True]
    assert "known from other months" in table["pooled_note"].iloc[-1]


def test_every_brexit_month_has_a_pooled_value_with_a_wide_interval(brexit):
    table = pooled_alignment(brexit)
    assert table["alignment_pooled"].count() == 60
    assert (table["alignment_pooled_high"] - table["alignment_pooled_low"]).median() > 1


def test_periods_cover_the_calendar_once_and_pool_thin_months(rng):
    replies = study([0.8] * 16, rng, per_month=40)
    replies = replies[~replies["month"].between("2020-04-01", "2020-06-01")]
    table = period_scores(replies).set_index("period")
    quarters = ["2020-Q1", "2020-Q2", "2020-Q3", "2020-Q4", "2021-Q1", "2021-Q2"]
    assert table.index.tolist() == [*quarters, "2020", "2021", "all"]
    assert table["n_replies"].tolist() == [120, 0, 120, 120, 120, 40, 360, 160, 520]
    assert table.loc[["2020-Q2", "2021-Q2"], "verdict"].eq("too_little_data").all()
    assert table.loc["all", "alignment"] == pytest.approx(0.8, abs=0.08)
    assert table.loc["2021", "last_month"] == pd.Timestamp("2021-04-01")


@pytest.mark.parametrize("answers_allies", [0.4, 1.0])
def test_confidence_is_the_share_of_sides_that_are_right(answers_allies, rng):
    placed = []
    for _ in range(5):
        replies, truth = scenarios.forum(rng, larger=0.7, answers_allies=answers_allies)
        found = user_sides(replies).query("camp != 0")
        if found["note"].isna().all():  # otherwise it says that the study shows no sides
            placed.append(found.assign(right=found["camp"] == truth[found["author"]]))
    users = pd.concat(placed)
    assert len(placed) >= 4
    assert users["right"].mean() > 0.87
    for _, band in users.groupby(users["confidence"] > 0.9):
        assert band["right"].mean() == pytest.approx(band["confidence"].mean(), abs=0.06)


def test_without_camps_a_side_is_a_coin_toss(rng):
    table = user_sides(study([0] * 4, rng))
    assert (table["confidence"] == 0.5).all()
    assert table["note"].str.contains("coin toss").all()


def test_askers_and_answerers_are_not_sides(rng):
    asker, answerer = rng.integers(50, size=(2, 1500))
    table = user_sides(scenarios.replies_from(answerer + 50, asker, rng.uniform(-1, 1, 1500)))
    assert (table["confidence"] == 0.5).all()


def test_perfect_camps_are_certain_and_unlinked_users_are_not_placed(rng):
    outsiders = scenarios.replies_from([900, 902], [901, 0], [1, 0], 5)
    replies = pd.concat([study([1] * 3, rng).query("author != parent_author"), outsiders])
    table = user_sides(replies).set_index("author")
    assert table.loc[[900, 901, 902], "camp"].eq(0).all()
    assert table.loc[[900, 901, 902], "confidence"].isna().all()
    inside = table.loc[range(100)]
    assert abs(inside["camp"] @ (1 - 2 * (inside.index % 2))) == 100
    assert inside["confidence"].min() > 0.99
    counts = pd.concat([replies["author"], replies["parent_author"]]).value_counts()
    assert table["n_replies"].to_dict() == counts.to_dict()


def test_alignment_does_not_grow_as_the_same_users_meet_more_often(rng):
    replies = study([0.4] * 3, rng, n_users=40, per_month=4000)
    estimates = [
        *period_scores(replies)["alignment"],
        *pooled_alignment(replies)["alignment_pooled"],
        *score_month(replies.head(4000), n_shuffles=1, proof_seconds=0).alignment,
    ]
    assert estimates == pytest.approx([0.4] * 11, abs=0.05)
