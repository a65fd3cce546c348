"""A field is read, or the file is refused with the cause. It is never dropped in silence."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polar_core.errors import PolarError

N_EARLY = 2_100
REDDIT = {"subreddit": "town", "link_id": "t3_s"}


def rename_key(record, old, new):
    return {new if key == old else key: value for key, value in record.items()}


@pytest.fixture(scope="module")
def early_records(post):
    return [post(f"c{n}", "c") for n in range(N_EARLY)]


@pytest.mark.parametrize(
    ("old", "new", "column", "expected"),
    [
        ("body", "text", "body", "Some text"),
        ("body", "Body", "body", "Some text"),
        ("parent_id", "reply_to", "parent_id", "c0"),
        ("author", "username", "author", "ann"),
        ("created_utc", "timestamp", "comment_id", "late"),
        ("id", "comment_id", "comment_id", "late"),
    ],
)
def test_a_key_that_is_renamed_late_is_read(
    old, new, column, expected, early_records, tmp_path, write, read, post
):
    records = [*early_records, rename_key(post("late", "c0"), old, new)]
    rows = read(write(tmp_path / "c.jsonl", records))
    assert len(rows) == N_EARLY + 1 and all(row[column] for row in rows)
    assert rows[-1][column] == expected


def test_a_column_that_first_appears_late_is_read(early_records, tmp_path, write, read, post):
    thread_starts = [rename_key(record, "parent_id", "other") for record in early_records]
    late = post("late", "c0", label="agree", meta={"subreddit": "town"}, body="bell\ud800")
    rows = read(write(tmp_path / "c.jsonl", [*thread_starts, late]))
    assert [(row["parent_id"], row["p_agree"]) for row in rows if row["community"] == "town"] == [
        ("c0", 1)
    ]


def test_a_synonym_beside_the_usual_key_does_not_replace_it(tmp_path, write, read, post):
    named = [rename_key(post(n, user_id=7), "author", "username") for n in range(N_EARLY)]
    deleted = rename_key(post("deleted", user_id=8), "author", "other")
    both = post("both", author="Ann Lee", username="ann")
    rows = read(write(tmp_path / "c.jsonl", [*named, deleted, both]))
    assert [row["author"] for row in rows[-3:]] == ["ann", None, "ann"]


def test_a_key_with_values_of_its_own_does_not_fill_in_for_another(tmp_path, write, read, post):
    complete = post("a", label="agree", stance=0, reply=True)
    rows = read(
        write(
            tmp_path / "c.jsonl",
            [complete, rename_key(post("b", stance=0, reply=True), "body", "x")],
        )
    )
    assert [(row["body"], row["p_agree"]) for row in rows] == [("Some text", 1), (None, None)]


def test_a_key_that_repeats_another_fills_in_for_it(tmp_path, write, read, post):
    records = [post("a", text="Some text"), rename_key(post("b"), "body", "text")]
    assert [row["body"] for row in read(write(tmp_path / "c.jsonl", records))] == ["Some text"] * 2


@pytest.mark.parametrize("key", ["text", "label"])
def test_a_dump_with_a_late_key_is_refused_with_its_line(
    key, early_records, tmp_path, write, read, post
):
    late = post("late", "c0", label=2) if key == "label" else rename_key(post("late"), "body", key)
    records = [record | REDDIT for record in [*early_records, late]]
    with pytest.raises(PolarError, match=f'line {N_EARLY + 1}: the key "{key}" first appears'):
        read(write(tmp_path / "c.jsonl", records))
    rows = read(write(tmp_path / "c.jsonl", records[::-1]))  # the remedy
    assert all(row["has_text"] for row in rows) and (rows[0]["p_agree"] == 1) == (key == "label")


def write_parent_id(path, number):
    """A table with one reply, whose parent id is written exactly as given."""
    record = {"id": "1", "parent_id": "?", "author": "ann", "created_at": "2020-03-14", "body": "a"}
    lines = [json.dumps(record).replace('"?"', number)]
    if path.suffix == ".csv":
        lines = [",".join(record), ",".join(record.values()).replace("?", number)]
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize(
    "number",
    [
        *("1.29403048e+18", "1.2940304803468355E18", "1294030480346835456.0"),
        *("9007199254740992.0", "9999999999999998.000000", "1.2346e+15", "1.23457e+11"),
    ],
)
def test_a_rounded_id_is_refused(number, suffix, tmp_path, read):
    with pytest.raises(PolarError, match='column "parent_id" holds an id that was rounded'):
        read(write_parent_id(tmp_path / f"c.{suffix}", number))


@pytest.mark.parametrize("column", ["id", "author", "thread_id"])
@pytest.mark.parametrize("number", ["1.23457E+17", "1e+999"])
def test_any_column_of_ids_is_checked_for_rounding(column, number, tmp_path, write, read, post):
    with pytest.raises(PolarError, match=f'column "{column}" holds an id that was rounded'):
        read(write(tmp_path / "c.csv", [post(1) | {column: number}]))


@given(st.integers(2, 2**53 - 1), st.sampled_from(["csv", "jsonl"]))
def test_an_id_that_a_double_holds_exactly_is_read(tmp_path_factory, read, number, suffix):
    path = write_parent_id(tmp_path_factory.getbasetemp() / f"exact.{suffix}", f"{number}.0")
    assert read(path)[0]["parent_id"] == str(number)


@pytest.mark.parametrize("text", ["1e18", "2e5", "1294030480346835393", "1.10"])
def test_an_id_that_only_resembles_a_float_is_unchanged(text, tmp_path, read):
    assert read(write_parent_id(tmp_path / "c.csv", text))[0]["parent_id"] == text


@pytest.mark.parametrize(("kind", "number"), [(pa.float32(), 2**24 + 1), (pa.float64(), 2**53 + 1)])
def test_a_parquet_column_too_narrow_for_its_ids_is_refused(kind, number, tmp_path, read, post):
    table = pa.Table.from_pylist([post(1)]).drop_columns("parent_id")
    pq.write_table(
        table.append_column("parent_id", pa.array([float(number)], kind)), tmp_path / "c"
    )
    with pytest.raises(PolarError, match=r'column "parent_id" holds .* rounded'):
        read(tmp_path / "c")
