"""The staging models, built by the real dbt. Each case is a community, so that few builds do."""

import csv
import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest
import yaml

from polar_core.sources.audit import REASONS, loss_warning
from polar_core.sources.options import ReadOptions
from polar_core.sources.reading import RAW_COMMENTS, read_source

PROJECT = Path(__file__).parents[3] / "dbt_project"
MODELS = ("comments", "reply_pairs", "ingest_audit", "month_digests", "capture_methods")
MARCH = 1584185400
APRIL = MARCH + 30 * 86400
FEBRUARY = MARCH - 30 * 86400

# id, parent, author, time, text. The two replies "Same" tie in time, text and parent.
CONVERSATION = [
    ("a1", None, "ann", MARCH, "Tea?\n\nOr coffee"),
    ("b2", "a1", "bob", MARCH + 60, "Same"),
    ("b3", "a1", "cy", MARCH + 60, "Same"),
    ("b4", "b2", "di", MARCH + 60, 'No; "never", ever'),
    ("b5", "b3", "ann", MARCH + 120, "> Same\nWhy?"),
    ("b6", "b5", "bob", APRIL, "Because"),
]
SUBMISSION = {
    "id": "a1",
    "author": "ann",
    "created_utc": MARCH,
    "title": "Tea?",
    "selftext": "Or coffee",
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Read {name: (path, community)}, and return a function that queries the models.

    All builds share one folder, so that dbt parses the project once.
    """
    folder = tmp_path_factory.mktemp("study")
    lake, project = folder / "lake", shutil.copytree(PROJECT, folder / ".polar" / "dbt")
    (project / "lake").symlink_to(lake)

    def build(files, *, key=b"key", first=None, last=None, stance="model"):
        shutil.rmtree(lake, ignore_errors=True)
        (project / "build.duckdb").unlink(missing_ok=True)
        (lake / "raw_comments").mkdir(parents=True)
        for name, (path, community) in files.items():
            out = lake / "raw_comments" / f"{name}.parquet"
            read_source(path, out, name=name, community=community, options=ReadOptions(key=key))
        selection = {"first_month": first, "last_month": last, "stance_source": stance}
        selection |= {"first_valid_month": "2000-01-01", "last_valid_month": "2026-12-01"}
        (lake / "selection.json").write_text(json.dumps(selection))
        command = [Path(sys.executable).with_name("dbt"), "build", "--select", "staging"]
        environment = os.environ | {"TZ": "Pacific/Auckland"}
        run = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout
        db = duckdb.connect()
        for model in MODELS:
            db.register(model, pq.read_table(lake / f"{model}.parquet"))
        return lambda query, *parameters: db.execute(query, parameters).fetchall()

    return build


def in_every_format(folder, write, post):
    posts = [post(*fields) for fields in CONVERSATION]
    by_id = {p["id"]: p for p in posts}
    pairs = [
        {
            "body_parent": by_id[p["parent_id"]]["body"],
            "author_parent": by_id[p["parent_id"]]["author"],
            "body_child": p["body"],
            "author_child": p["author"],
            "datetime": f"{datetime.fromtimestamp(p['created_utc'], UTC):%d/%m/%Y %H:%M}",
        }
        for p in posts[1:]
    ]
    ids = [{"msg_id_child": p["id"], "msg_id_parent": p["parent_id"]} for p in posts[1:]]
    reddit = {"subreddit": "dump", "link_id": "t3_a1"}
    dump = [
        p | reddit | {"parent_id": ("t3_" if p["parent_id"] == "a1" else "t1_") + p["parent_id"]}
        for p in posts[1:]
    ]
    utterances = [
        {"id": i, "reply_to": parent, "speaker": author, "timestamp": time, "conversation_id": "a1"}
        | {"text": text.removeprefix("Tea?\n\n")}
        for i, parent, author, time, text in CONVERSATION
    ]
    corpus = write(folder / "corpus" / "utterances.jsonl", utterances).parent
    (corpus / "conversations.json").write_text(json.dumps({"a1": {"meta": {"title": "Tea?"}}}))
    paths = {
        "csv": write(folder / "c.csv", posts),
        "reversed": write(folder / "c.tsv", posts[::-1]),
        "parquet": write(folder / "c.parquet", posts),
        "pairs": write(folder / "p.csv", [a | b for a, b in zip(pairs, ids, strict=True)]),
        "pairs without ids": write(folder / "q.csv", pairs[::-1]),
        "dump": write(folder / "RC.jsonl", dump),
        "submissions": write(folder / "RS.jsonl", [SUBMISSION | {"subreddit": "DUMP"}]),
        "convokit": corpus,
    }
    return {name: (path, name) for name, path in paths.items()}


def every_fate(post):
    """One record for each reason that dbt gives, its text being the reason."""
    rows = [
        post("old", None, "ann", FEBRUARY, "out_of_range"),
        post("older", None, "ann", FEBRUARY, "out_of_range"),
        post("unknown", "root", "bob", 0, "impossible_time"),
        post("future", "root", "bob", "2099-01-01", "impossible_time"),
        post("root", 0, "ann", body="thread_start"),
        post("p1", "root", "bob", body="paired", label=2),
        post("p2", "old", "bob", body="paired", label=0),
        post("p1", "root", "bob", body="[deleted]"),
        post("p2", "old", "cy", MARCH + 99, body="conflicting_id"),
        post("bot", "root", "AutoModerator", body="bot", label=1),
        post("gone", "root", "[deleted]", body="deleted", label=1),
        post("r1", "t3_absent", body="missing_submission", label=1),
        post("r2", "absent", body="missing_parent", label=1),
        post("r3", "bot", body="bot_parent", label=1),
        post("r4", "gone", body="deleted_parent", label=1),
        post("r5", "root", body="self_reply", label=1),
        post("r6", "root", "cy", body="no_stance"),
        post("r7", "root", "cy", body="[removed]", label=1),
    ]
    return [row | {"parent_id": str(row["parent_id"])} for row in rows]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, write, post):
    folder = tmp_path_factory.mktemp("inputs")
    clash = [
        post("x", "t3_x", "bob", body="a comment with its submission's number"),
        post("y", "t1_x", "cy", body="to the comment"),
        post("t3_x", None, "ann", body="the submission"),
        post("t3_z", None, "ann", body="another submission"),
        post("w", "t1_z", "cy", body="to a comment that is missing"),
    ]
    copies = [
        post("5", None, "ann", body="opens"),
        post("6", None, "cat"),
        post("5", "6", "bob", MARCH + 99, label=0),
        *(post("7", "6", "bob", label=label) for label in (0, 0, 0, 2)),
    ]
    top_level = [post("c1", None, "bob", submission_id="a1")]
    stray = [
        post("a", None, "ann", "1970-01-01"),
        post("b", "a", "bob"),
        post("b", "a", "bob", "1980-01-01"),
    ]
    months = [f"2023-{month:02}-15" for month in (6, 7, 8)]
    scrape = {"subreddit": "scrape", "retrieved_on": "2024-06-01 12:00:00"}
    summer = [post(month, created_utc=month) for month in months]
    retrieved = [
        post("a", retrieved_on=MARCH + 86400 * 30),
        post("b", None, "ann", APRIL, retrieved_on=APRIL + 20),
    ]
    files = in_every_format(folder, write, post)
    return files | {
        "stray": (write(folder / "stray.csv", stray), "stray"),
        "forum": (write(folder / "forum.csv", summer), "forum"),
        "reddit": (write(folder / "r.csv", [p | {"subreddit": "reddit"} for p in summer]), ""),
        "scrape": (write(folder / "scrape.csv", [p | scrape for p in summer]), ""),
        "retrieved": (write(folder / "retrieved.jsonl", retrieved), "retrieved"),
        "clash": (write(folder / "clash.csv", clash), "clash"),
        "fates": (write(folder / "fates.csv", every_fate(post)), "fates"),
        "copies": (write(folder / "copies.csv", copies), "copies"),
        "top level": (write(folder / "top.csv", top_level), "top"),
        "its submission": (write(folder / "RS.csv", [SUBMISSION]), "top"),
        "overlap 1": (files["csv"][0], "overlap"),
        "overlap 2": (files["pairs without ids"][0], "overlap"),
    }


@pytest.fixture(scope="module")
def study(build, inputs):
    return build(inputs)


@pytest.fixture(scope="module")
def narrow_study(build, inputs):
    """March only, labelled replies only."""
    files = {"fates": inputs["fates"]}
    return build(files, first="2020-03-01", last="2020-03-01", stance="labels")


@pytest.fixture(scope="module")
def grown_study(build, tmp_path_factory, inputs, write, post):
    """The first study with one more April reply."""
    folder = tmp_path_factory.mktemp("grown")
    added = write(folder / "new.csv", [post("b7", "b2", "cy", APRIL + 5, "Late")])
    return build({"0 new": (added, "csv")} | inputs)


def ordered_pairs(study, community):
    """The pairs, with users numbered as they appear, so that pseudonyms do not show."""
    rows = study(
        "select month, reply_order, body, parent_body, author, parent_author from reply_pairs "
        "where community = $1 order by month, reply_order",
        community,
    )
    numbers = {}
    return [(*row[:4], *(numbers.setdefault(u, len(numbers)) for u in row[4:])) for row in rows]


def test_the_conversation_gives_its_five_pairs(study):
    found = study(
        "select month, comment_id, parent_id from reply_pairs where community = 'csv' order by 2"
    )
    months = [date(2020, 3, 1)] * 4 + [date(2020, 4, 1)]
    assert found == [(m, *fields[:2]) for m, fields in zip(months, CONVERSATION[1:], strict=True)]
    assert [pair[1] for pair in ordered_pairs(study, "csv")] == [1, 2, 3, 4, 1]


@pytest.mark.parametrize(
    "community",
    ["reversed", "parquet", "pairs", "pairs without ids", "dump", "convokit", "overlap"],
)
def test_every_format_gives_the_same_pairs_in_the_same_order(study, community):
    assert ordered_pairs(study, community) == ordered_pairs(study, "csv")
    assert study("select count(*) from comments where community = $1", community) == [(6,)]


def test_a_parent_without_a_time_takes_that_of_its_first_reply(study):
    query = "select epoch(created_at) from comments where community = 'pairs' and comment_id = $1"
    assert study(query, "a1") == [(MARCH + 60,)]
    assert study(query, "b3") == [(MARCH + 60,)]  # its own, though it is a parent too


def test_a_comment_and_a_submission_with_one_number_stay_apart(study):
    assert study(
        "select body, parent_body from reply_pairs where community = 'clash' order by 1"
    ) == [
        ("a comment with its submission's number", "the submission"),
        ("to the comment", "a comment with its submission's number"),
    ]


def test_a_post_with_an_impossible_time_stays_a_parent_and_a_real_time_wins(study):
    query = "select comment_id, month, has_language from comments where community = 'stray'"
    assert sorted(study(query)) == [("a", None, False), ("b", date(2020, 3, 1), True)]
    assert study("select parent_id from reply_pairs where community = 'stray'") == [("a",)]


@pytest.mark.parametrize(
    ("community", "expected"),
    [
        ("forum", ["unknown"] * 3),
        ("reddit", ["delayed", "mixed", "immediate"]),
        ("scrape", ["delayed"] * 3),
        ("retrieved", ["delayed", "immediate"]),
    ],
)
def test_the_capture_method_follows_retrieval_times_or_reddits_history(study, community, expected):
    query = "select list(capture_method order by month) from capture_methods where community = $1"
    assert study(query, community) == [(expected,)]
    query = "select distinct is_assumed from capture_methods where community = $1"
    assert study(query, community) == [(community == "reddit",)]


def test_each_record_gets_its_one_reason(narrow_study):
    audit = dict(narrow_study("select reason, n_records from ingest_audit"))
    while_reading = {"other_community", "malformed", "incomplete"}
    twice = {"out_of_range": 2, "paired": 2, "deleted": 2, "impossible_time": 2}
    assert audit == dict.fromkeys(REASONS.keys() - while_reading, 1) | twice
    assert narrow_study("select comment_id, body, p_agree from reply_pairs order by 1") == [
        ("p1", "paired", 1),
        ("p2", "paired", 0),
    ]


def test_language_covers_the_months_posts_with_text_and_no_bots(narrow_study):
    uncovered = narrow_study("select comment_id from comments where not has_language order by 1")
    assert uncovered == [("bot",), ("old",), ("r7",)]
    assert narrow_study("select author from comments where comment_id = 'gone'") == [(None,)]
    assert narrow_study("select * from comments where comment_id = 'older'") == []


def test_only_a_quoting_comment_carries_its_parents_text(study):
    query = (
        "select comment_id, parent_body from comments where community = 'csv' and parent_body > ''"
    )
    assert study(query) == [("b5", "Same")]


def test_a_new_reply_changes_the_digests_of_its_month_alone(study, grown_study):
    before, after = (set(s("from month_digests")) for s in (study, grown_study))
    assert {row[:2] for row in before ^ after} == {
        ("comments", date(2020, 4, 1)),
        ("reply_pairs", date(2020, 4, 1)),
    }


def test_the_declared_columns_are_the_written_ones(study):
    def declared(table):
        return [(column["name"], column["data_type"].upper()) for column in table["columns"]]

    for model in MODELS:
        table = yaml.safe_load((PROJECT / f"models/staging/{model}.yml").read_text())["models"][0]
        assert [row[:2] for row in study(f"describe {model}")] == declared(table)
    lake = yaml.safe_load((PROJECT / "models/lake/raw_comments.yml").read_text())["sources"][0]
    raw = duckdb.from_arrow(RAW_COMMENTS.empty_table())
    assert list(zip(raw.columns, map(str, raw.types), strict=True)) == declared(lake["tables"][0])


REAL_RECORDS = {
    "debagreement/labeled_pairs.csv": 12_888,
    "forum/gay_marriage.jsonl.gz": 15_678,
    "forum/gun_control.jsonl.gz": 27_122,
    "pushshift/RC_2006-01.bz2": 3_666,
    "pushshift/RC_2006-02.bz2": 9_095,
    "convokit": 1_519,
}


@pytest.fixture(scope="module")
def real_study(build, data, inputs):
    files = {Path(name).name: (data / name, name) for name in REAL_RECORDS}
    files["pairs without ids"] = inputs["pairs without ids"]
    return build(files, key=b"another key")


def test_the_audit_of_each_real_file_adds_up_to_its_published_size(real_study):
    totals = dict(real_study("select source, sum(n_records) from ingest_audit group by 1"))
    assert {name: totals[Path(name).name] for name in REAL_RECORDS} == REAL_RECORDS


def test_brexit_has_the_independently_counted_replies(real_study, data):
    with (data.parent / "expected" / "brexit_labels.csv").open() as file:
        expected = {row["month"]: int(row["n_replies"]) for row in csv.DictReader(file)}
    found = real_study(
        "select month::varchar, count(*) from reply_pairs "
        "where community = 'Brexit' and month >= '2018-12-01' group by 1"
    )
    assert dict(found) == expected


def test_a_dump_without_submissions_is_told_to_add_them(real_study):
    counts = real_study("select reason, n_records from ingest_audit where source like 'RC%02.bz2'")
    assert "Add the submissions file" in loss_warning(dict(counts))


def test_the_order_of_replies_does_not_depend_on_the_key(study, real_study):
    assert ordered_pairs(real_study, "pairs without ids") == ordered_pairs(study, "csv")


def test_copies_average_their_labels_and_another_authors_post_lends_nothing(study):
    query = "select comment_id, p_disagree, p_agree from reply_pairs where community = 'copies'"
    assert study(query) == [("7", 0.75, 0.25)]


def test_a_comment_without_a_parent_answers_its_threads_submission(study):
    query = "select comment_id, parent_id from reply_pairs where community = 'top'"
    assert study(query) == [("c1", "a1")]
