from datetime import datetime
from hashlib import sha256

import pytest

from polar_core.errors import PolarError
from polar_core.sources.options import ReadOptions
from polar_core.sources.pseudonyms import find_author_names
from polar_core.sources.reading import describe, read_source
from polar_core.sources.spans import Span

HEADER = "id,parent_id,author,created_at,body\n"
ROWS = '44,,ann,2020-03-14 11:30:05,"Café, ""so"" good"\n45,44,bob,2020-04-01 00:00:00,#1 no\n'
CLEAN = HEADER + ROWS
POSTS = [
    ("44", None, "ann", datetime(2020, 3, 14, 11, 30, 5), 'Café, "so" good'),
    ("45", "44", "bob", datetime(2020, 4, 1), "#1 no"),
]


def essentials(rows):
    keys = ("comment_id", "parent_id", "author", "created_at", "body")
    return [tuple(row[key] for key in keys) for row in rows]


def separated_by(separator):
    return CLEAN.replace(",", separator).replace(f"é{separator}", "é,")


@pytest.fixture
def save(tmp_path):
    def save(content, name="comments [1].csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": separated_by(";"),
    "tabs": separated_by("\t"),
    "space after comma": separated_by(", "),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mixed line ends": HEADER.replace("\n", "\r") + ROWS.replace("\n", "\r\n", 1).rstrip("\n"),
    "blank rows": "\n" + HEADER + "\n  \n" + ROWS + ",,,,\n\n",
    "title": 'My "export, of comments, from 2020, v2, final, really\n\n' + separated_by(";"),
    "padded title": "Comments,,,,\n" + CLEAN,
    "other header": "ID ,Parent Id,USER,Timestamp,Text\n" + ROWS,
    "repeated header": HEADER + CLEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "float ids": CLEAN.replace("44,", "44.0,").replace("45,", "45.0,"),
    "NA for no parent": CLEAN.replace("44,,", "44,NA,"),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(content, save, read):
    assert essentials(read(save(content))) == POSTS


def test_commas_in_texts_do_not_outvote_semicolons(save, read):
    path = save(HEADER.replace(",", ";") + "1;;ann;2020-03-14;a, b, c, d, e, f, g, h\n" * 3)
    assert read(path)[0]["body"] == "a, b, c, d, e, f, g, h"


def test_parquet_types_read_like_text(tmp_path, write, read):
    rows = [
        {"id": int(i), "parent_id": p and float(p), "author": a, "created_at": t, "body": b}
        for i, p, a, t, b in POSTS
    ]
    assert essentials(read(write(tmp_path / "c.parquet", rows))) == POSTS


def test_an_unknown_column_is_named_with_its_setting_and_can_be_mapped(save, read):
    path = save(CLEAN.replace("parent_id", "in_reply"))
    with pytest.raises(PolarError, match=r'(?s)no column for the parent.*parent_id = "in_reply"'):
        read(path)
    with pytest.raises(PolarError, match=r'no column "inreplyy" \(columns.parent_id\)'):
        read(path, columns={"parent_id": "inreplyy"})
    assert essentials(read(path, columns={"parent_id": "IN_REPLY"})) == POSTS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04\x14\x00", "zip archive or a spreadsheet"),
        (b"%PDF-1.7\n", "not a table of comments"),
        (b"<!DOCTYPE html>\n<p>404</p>", "HTML"),
        (b'[\n{"id": 1},\n{"id": 2}\n]', "one JSON document"),
        (b"PAR1 and no footer", "truncated or damaged"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.encode("cp1252"), "line 2: the text is not UTF-8"),
        (HEADER + "44,,ann,,Café\n", 'no record has a value in each of "created_at", "id"'),
        (ROWS, "no row names columns"),
        (CLEAN + "46,44,ann,2020-04-02,one, two\n", "line 4: 6 fields where the header has 5"),
        (CLEAN + '46,44,ann,2020-04-02,"cut off', "line 4: a quotation mark is not closed"),
        (CLEAN + "46,44,2020-04-02,ann,shifted\n", 'line 4: cannot read the time "…"'),
        (CLEAN + "1.23457E+17,44,ann,2020-04-02,x\n", 'line 4: column "id" .* rounded'),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause_without_its_content(content, cause, save):
    path = save(content)
    out = path.with_name("out.parquet")
    with pytest.raises(PolarError, match=cause) as caught:
        read_source(path, out, name="", community="c", options=ReadOptions())
    message = str(caught.value)
    assert message.startswith(str(path))
    assert "Café" not in message and ",ann" not in message and " ann" not in message
    assert not out.exists()


def test_a_missing_file_and_a_plain_folder_are_refused(tmp_path, read):
    with pytest.raises(PolarError, match=r"gone\.csv: cannot be read: No such file"):
        read(tmp_path / "gone.csv")
    with pytest.raises(PolarError, match="no ConvoKit corpus"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("name", "piece", "place"),
    [
        ("c.csv", "xx", "line 3"),
        ("c.csv", "x\n", "line 400003"),
        ("c.jsonl", "xx", "line 2"),
        ("c.parquet", "xx", "row 2"),
    ],
)
def test_an_oversized_record_is_refused_with_its_place(
    name, piece, place, tmp_path, write, read, post
):
    path = write(tmp_path / name, [post("1", body=piece * 400_000), post("2", body=piece * 2**21)])
    with pytest.raises(PolarError, match=f"{name}, {place}: the record is too large"):
        read(path)


def test_labels_and_probabilities_become_probabilities(tmp_path, write, read, post):
    rows = [
        post(1, label="0"),
        post(2, label="1.0"),
        post(3, label=" Agree"),
        post(4, label=""),
        post(5, label="0", p_disagree="0,25", p_neutral="25%", p_agree="0.5"),
        post(6, p_disagree=0.33, p_neutral=0.33, p_agree=0.33),
    ]
    found = [
        (row["p_disagree"], row["p_neutral"], row["p_agree"])
        for row in read(write(tmp_path / "c.csv", rows))
    ]
    assert found[:5] == [(1, 0, 0), (0, 1, 0), (0, 0, 1), (None,) * 3, (0.25, 0.25, 0.5)]
    assert found[5] == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("stance", "cause"),
    [
        ({"label": -1}, "must hold 0, 1 or 2"),
        ({"p_disagree": 0.5, "p_neutral": 0.5, "p_agree": 0.5}, "sum to 1"),
        ({"p_disagree": -0.5, "p_neutral": 1, "p_agree": 0.5}, "sum to 1"),
        ({"p_disagree": 0.5, "p_agree": 0.5}, "no column for p_neutral"),
    ],
)
def test_an_impossible_stance_is_refused(stance, cause, tmp_path, write, read, post):
    with pytest.raises(PolarError, match=cause):
        read(write(tmp_path / "c.csv", [post(1, **stance)]))


def test_a_label_column_that_is_no_stance_can_be_ignored(tmp_path, write, read, post):
    path = write(tmp_path / "c.csv", [post(1, label="spam")])
    assert read(path, columns={"label": ""})[0]["p_agree"] is None


def test_authors_are_marked_and_then_replaced(tmp_path, write, read, post):
    names = ["Zoë_Smith", "[deleted]", "", "#NAME?", "None", "AutoModerator", "HelperBot"]
    path = write(tmp_path / "c.csv", [post(i, author=name) for i, name in enumerate(names)])
    rows = read(path, key=b"one", bots=("helperbot",))
    digest = sha256((sha256(b"one").hexdigest()[:32] + names[0]).encode()).hexdigest()
    assert [row["author"] for row in rows[:5]] == [f"p{digest[:16]}", *[None] * 4]
    assert [row["is_bot"] for row in rows] == [False] * 5 + [True] * 2
    assert not any(name in str(rows) for name in (names[0], *names[-2:]))
    assert read(path, key=b"two")[0]["author"] != rows[0]["author"]


def test_the_summary_counts_each_record_once(tmp_path, write, post):
    rows = [
        post(1, subreddit="Town", created_utc="2020-01-31 23:59:59"),
        post(2, subreddit="r/Town", created_utc="2020-03-01"),
        post(3, subreddit="TOWN", created_utc="2020-05-09"),
        post(4, subreddit="Township"),
        post(5, subreddit="Town", created_utc=None),
        post(None, subreddit="Town"),
    ]
    summary = describe(write(tmp_path / "c.tsv", rows), "", ReadOptions(communities=("town",)))
    assert (summary.format, summary.n_records) == ("comment table (TSV)", 6)
    assert summary.communities == {"Town": Span(3, {"2020-01": 1, "2020-03": 1, "2020-05": 1})}
    assert summary.dropped == {"other_community": 1, "incomplete": 2}
    assert not summary.has_stance


def test_totals_carry_over_many_batches(tmp_path, write, post, monkeypatch):
    monkeypatch.setattr("polar_core.sources.delimited.BATCH_ROWS", 1)
    rows = [post(i, created_utc=f"{2000 + i}-06-15") for i in range(24)]
    summary = describe(write(tmp_path / "c.csv", rows), "study", ReadOptions(communities=("x",)))
    assert summary.communities == {"study": Span(24, {f"{2000 + i}-06": 1 for i in range(24)})}


def test_an_unquoted_tsv_swallows_no_row_and_reads_with_its_setting(tmp_path, read):
    bodies = ['"Opens a quotation', "plain", 'ends at 12"', "last"]
    lines = [f"{n}\t0\tann\t1584185405\t{body}" for n, body in enumerate(bodies, start=1)]
    path = tmp_path / "c.tsv"
    path.write_text("\n".join(["id\tparent_id\tauthor\tcreated_utc\tbody", *lines]))
    with pytest.raises(PolarError, match=r"line 2: .*tables\.quoted = false"):
        read(path)
    assert [row["body"] for row in read(path, quoted=False)] == bodies


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_missing_values_are_neither_users_nor_texts(suffix, tmp_path, write, read, post):
    rows = [post("a", author="None"), post("b", "a", author="NaN"), post("c", "a", body="NULL")]
    found = read(write(tmp_path / f"c.{suffix}", rows))
    assert [(row["author"], row["has_text"]) for row in found] == [
        *[(None, True)] * 2,
        ("ann", False),
    ]


def test_a_nested_author_and_two_spellings_of_a_key_are_read(tmp_path, write, read, post):
    rows = [post("a", author=None), post("b", "a", author={"name": "ann", "karma": 1})]
    rows.append(post("c", author={"name": "ann", "karma": 2}) | {"parent-id": "b"})
    found = read(write(tmp_path / "c.jsonl", rows))
    assert [(r["author"], r["parent_id"]) for r in found] == [
        (None, None),
        ("ann", "a"),
        ("ann", "b"),
    ]


def test_namesakes_are_told_apart_by_id_and_bots_by_name(tmp_path, write, read):
    common = {"parent_id": "0", "date": "2020-03-14", "time": "23:30:05", "text": "Hi"}
    rows = [
        common | {"id": n, "author_id": n, "author_name": name}
        for n, name in enumerate(["John", "John", "AutoModerator"], start=11)
    ]
    found = read(write(tmp_path / "c.csv", rows))
    assert [(r["author"], r["is_bot"]) for r in found] == [
        ("11", False),
        ("12", False),
        ("13", True),
    ]
    assert str(found[0]["created_at"]) == "2020-03-14 23:30:05"


def test_a_table_of_titles_and_bodies_holds_submissions(tmp_path, write, read):
    row = {"id": "s1", "author": "ann", "created_utc": 1584185405, "title": "Tea?", "body": "Yes"}
    (found,) = read(write(tmp_path / "s.csv", [row]))
    assert (found["comment_id"], found["body"]) == ("t3_s1", "Tea?\n\nYes")


@pytest.mark.parametrize(
    "content",
    ["k1,t3_a,alice,1584140619,comment,my words\n", '{"alice": {"n": 1}, "bob": {"n": 2}}\n'],
)
def test_an_error_lists_no_cells_that_could_be_authors(content, tmp_path, read):
    (tmp_path / "c").write_text(content)
    with pytest.raises(PolarError, match="not a table of comments") as error:
        read(tmp_path / "c")
    assert "alice" not in str(error.value)


@pytest.mark.parametrize("key", [b"one", None])
def test_an_authors_name_is_recognised_in_any_spelling(key, tmp_path, write, read, post):
    authors = ["QuinceBaron", "José_Díaz", "Priya Raghunathan", "brexit_voter", "brexit2016"]
    rows = read(
        write(tmp_path / "c.csv", [post(i, None, a) for i, a in enumerate(authors)]), key=key
    )
    hashes = [name_hash for row in rows for name_hash in row["name_hashes"].split()]
    names = {"quincebaron", "QUINCEBARON", "jose-diaz", "priya", "anti-raghunathan"}
    assert find_author_names([*names, "brexit", "quince"], hashes, key) == names
    assert ("quincebaron" in hashes) == (key is None)


@pytest.mark.parametrize(
    "fields",
    [
        *({"author": name} for name in ("u/Matthew", "Matthew#1234", "@matthew@example.org")),
        *({"author": "1234", key: "Matthew"} for key in ("screen_name", "username")),
    ],
)
def test_a_name_is_recognised_in_a_platforms_notation(fields, tmp_path, write, read, post):
    (row,) = read(write(tmp_path / "c.csv", [post(1, **fields)]))
    assert row["name_hashes"].split() == ["matthew"]
