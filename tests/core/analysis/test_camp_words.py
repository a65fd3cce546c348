import math

import pandas as pd
import pytest

from polar_core.analysis import camp_words as module
from polar_core.analysis.camp_words import camp_words

SIDES = pd.DataFrame(
    {"author": [f"p{i}" for i in range(41)], "camp": [1] * 20 + [-1] * 20 + [0]}
).assign(n_replies=range(41, 0, -1))


def posts(text, authors, parent=None):
    return pd.DataFrame({"author": [f"p{i}" for i in authors], "body": text, "parent_body": parent})


def words(*frames, verdict="two_camps", names=()):
    base = [posts("Liberty!", range(25)), posts("the safety", range(15, 41))]
    periods = pd.DataFrame({"period": ["2020", "all"], "verdict": ["two_camps", verdict]})
    return camp_words(iter([*base, *frames]), SIDES, periods, set(names).intersection)


def test_log_odds_equal_the_formula_worked_out_by_hand(declared):
    table = words()
    assert list(table) == declared("camp_words")
    assert table.iloc[:, :5].values.tolist() == [
        [1, 1, "liberty", 20, 5],
        [-1, 1, "safety", 20, 5],
    ]
    log_odds = 2 * math.log(26.25 / 11.25)  # the prior adds a quarter of 25 to each count
    assert table.log_odds.tolist() == pytest.approx([log_odds] * 2)
    assert table.z_score[0] == pytest.approx(log_odds / math.sqrt(1 / 26.25 + 1 / 11.25))


def test_a_word_needs_ten_authors_however_often_they_repeat_it():
    table = words(*[posts("ninefold tenfold", range(9))] * 5, posts("tenfold", [9]))
    assert set(table.word) - {"liberty", "safety"} == {"tenfold"}


def test_an_author_counts_for_1000_words_at_most():
    def with_a_rant(length):
        return words(posts("liberty " * (length - 1), [0])).z_score.to_numpy()

    assert with_a_rant(50_000) == pytest.approx(with_a_rant(1_000))
    assert with_a_rant(900) != pytest.approx(with_a_rant(1_000))


def test_mentions_addresses_and_quotations_do_not_get_through():
    text = (
        "> quoted\n\nu/gandalf /u/Frodo @samwise, (u/merry) https://shire.org/pippin www.bree.net "
        "mordor.com/gate boromir@gondor.org legolas_99 gandalf, frodo samwise merry "
        "taxes taxes"
    )
    run_on = posts("> their slogan taxes", range(20), parent="This is their slogan")
    table = words(posts(text, range(20)), run_on)
    assert set(table.word) - {"liberty", "safety"} == {"taxes"}


def test_only_frequent_words_that_name_no_author_are_shareable():
    text = "Brexit pro-life Margaret's Raghunathan McGregor anti-quincebaron"
    table = words(posts(text, range(20)), posts("safety " * 9, range(20, 40)), names=["margaret"])
    table = table.query("camp == 1")
    assert dict(zip(table.word, table.is_shareable, strict=True)) == {
        **dict.fromkeys(["liberty", "brexit", "pro-life"], True),
        **dict.fromkeys(["margaret", "raghunathan", "mcgregor", "anti-quincebaron"], False),
    }


def test_frequent_words_of_the_communitys_own_language_are_shareable():
    shared = posts("Das ist nicht richtig und wir müssen darüber sprechen", range(40))
    table = words(shared, posts("Steuern Straße Zwackelmann", range(20))).set_index("word")
    assert table.is_shareable[["steuern", "straße", "zwackelmann"]].tolist() == [True, True, False]


def test_only_the_most_active_authors_are_read_in_a_huge_study(monkeypatch):
    monkeypatch.setattr(module, "MAX_AUTHORS_PER_CAMP", 12)
    assert words().n_authors.tolist() == [12, 12]


@pytest.mark.parametrize("verdict", ["one_camp", "no_evidence", "too_little_data"])
def test_a_study_without_two_camps_has_no_camp_words(verdict, declared):
    table = words(verdict=verdict)
    assert table.empty
    assert list(table) == declared("camp_words")


@pytest.mark.parametrize("frames", [[], [posts("", [])], [posts(None, range(40))]])
def test_a_study_without_text_has_no_camp_words(frames):
    periods = pd.DataFrame({"period": ["all"], "verdict": ["two_camps"]})
    assert camp_words(frames, SIDES, periods, lambda words: set()).empty


def test_a_few_writers_pet_word_is_not_significant_and_a_sides_word_is():
    pet = posts("tyranny " * 300, [0]), posts("tyranny", [*range(1, 6), *range(20, 25)])
    filler = posts("weather " * 200, range(40))
    table = words(*pet, filler, posts("freedom " * 9, range(20))).set_index("word")
    assert table.z_score["tyranny"] > 4
    assert table.p_adjusted["tyranny"] > 0.05 > table.p_adjusted["freedom"]
