import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polar_core.errors import PolarError
from polar_core.sources.pair_table import read_pairs
from polar_core.sources.table import Table


def pair(parent="Tea is best", reply="No", **more):
    return {
        "body_parent": parent,
        "body_child": reply,
        "author_parent": "ann",
        "author_child": "bob",
        "datetime": "14/03/2020 11:30",
    } | more


def test_missing_ids_follow_author_text_and_time(tmp_path, write, read):
    pairs = [
        pair(),
        pair(),
        pair(reply="Yes"),
        pair(author_child="cy"),
        pair(exact_time=1584185405),
    ]
    rows = read(write(tmp_path / "p.csv", pairs))
    replies = [row for row in rows if row["n_records"]]
    ids = [row["comment_id"] for row in replies]
    assert ids[0] == ids[1] and len(set(ids)) == 4
    assert len({row["parent_id"] for row in replies}) == 1
    assert [row["created_at"].second for row in replies] == [0, 0, 0, 0, 5]


def test_a_derived_id_cannot_confirm_a_guess_at_the_author(tmp_path, write, read):
    path = write(tmp_path / "p.csv", [pair()])
    one, two = ({row["comment_id"] for row in read(path, key=key)} for key in (b"1", b"2"))
    assert not one & two


def test_training_pairs_need_only_two_texts(tmp_path, write):
    rows = [
        {"Label": "agree", "body_parent": "A", "body_child": "B", "topic": "tea"},
        {"Label": 0, "body_parent": "[deleted]", "body_child": "C", "topic": "tea"},
        {"body_parent": "D", "body_child": "E", "topic": "jam", "Agreement Fraction": "0,5"},
    ]
    pairs = read_pairs(write(tmp_path / "p.csv", rows))
    assert pairs[["parent_body", "body", "topic"]].to_numpy().tolist() == [
        ["A", "B", "tea"],
        ["D", "E", "jam"],
    ]
    assert pairs["label"].tolist() == [2, pd.NA]
    assert pairs["agreement_fraction"].fillna(-1).tolist() == [-1, 0.5]
    assert pairs[["created_at", "community"]].isna().all(axis=None)


def test_a_table_without_parents_texts_is_no_training_set(tmp_path, write, post):
    with pytest.raises(PolarError, match="no column for the parent's text"):
        read_pairs(write(tmp_path / "c.csv", [post(1)]))


texts = st.text(
    st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from('",;\t\n\r')
).filter(lambda text: text not in Table.missing_marks)


@settings(max_examples=25)
@given(st.lists(st.tuples(texts, texts), min_size=1), st.sampled_from(["csv", "tsv", "jsonl"]))
def test_any_text_comes_back_as_written(tmp_path_factory, write, read, bodies, suffix):
    path = tmp_path_factory.getbasetemp() / f"pairs.{suffix}"
    rows = read(write(path, [pair(*both) for both in bodies]))
    replies = [row["body"] or "" for row in rows if row["n_records"]]
    parents = [row["body"] or "" for row in rows if not row["n_records"]]
    assert list(zip(parents, replies, strict=True)) == bodies
