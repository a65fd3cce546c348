"""One conversation, saved in many ways, gives the same scores."""

import bz2
import gzip
import json
import lzma
from datetime import UTC, datetime

import pandas as pd
import zstandard

from tests.assets.studies import change_settings, new_study, polar, posts, query, write_table

ROWS = [{k: v for k, v in post.items() if k != "community"} for post in posts("2020-01")]
# The last reply falls in February in Auckland, and the first post in December in Honolulu.
ROWS[0]["created_at"], ROWS[-1]["created_at"] = "2020-01-01 00:30:00", "2020-01-31 23:30:00"


def when(row):
    return datetime.fromisoformat(row["created_at"]).replace(tzinfo=UTC)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def save_tables(folder):
    write_table(folder / "plain.csv", ROWS)
    write_table(folder / "tabs.tsv", ROWS, delimiter="\t")
    write_table(folder / "reversed.csv", ROWS[::-1])
    write_table(folder / "excel.csv", ROWS, "utf-8-sig", delimiter=";", lineterminator="\r\n")
    write_table(folder / "upper.csv", [{k.upper(): v for k, v in row.items()} for row in ROWS])
    dated = [row | {"created_at": f"{when(row):%d/%m/%Y %H:%M}"} for row in ROWS]
    write_table(folder / "day_first.csv", dated)
    plain = (folder / "plain.csv").read_text()
    (folder / "title.csv").write_text("Exported comments\n" + plain)
    (folder / "blank_rows.csv").write_text(plain.replace("\n", "\n\n"))
    (folder / "table.jsonl").write_bytes(lines(ROWS))
    pd.DataFrame(ROWS).to_parquet(folder / "table.parquet")


def save_pairs(folder):
    by_id = {row["id"]: row for row in ROWS}
    pairs = [
        {
            "label": {"disagree": 0, "agree": 2}[row["label"]],
            "body_parent": by_id[row["parent_id"]]["body"],
            "body_child": row["body"],
            "author_parent": by_id[row["parent_id"]]["author"],
            "author_child": row["author"],
            "datetime": row["created_at"],
        }
        for row in ROWS[1:]
    ]
    write_table(folder / "pairs.csv", pairs)


def save_dumps(folder):
    dump = lines(
        {
            "id": row["id"],
            "parent_id": f"t1_{row['parent_id']}" if row["parent_id"] else "t3_thread",
            "link_id": "t3_thread",
            "author": row["author"],
            "created_utc": int(when(row).timestamp()),
            "body": row["body"],
            "label": row["label"],
        }
        for row in ROWS
    )
    for suffix, module in {"zst": zstandard, "bz2": bz2, "gz": gzip, "xz": lzma}.items():
        (folder / f"RC_2020-01.{suffix}").write_bytes(module.compress(dump))


def save_convokit(folder):
    (folder / "corpus").mkdir()
    utterances = lines(
        {
            "id": row["id"],
            "conversation_id": ROWS[0]["id"],
            "text": row["body"],
            "speaker": row["author"],
            "reply-to": row["parent_id"] or None,
            "timestamp": int(when(row).timestamp()),
            "meta": {"label": row["label"]},
        }
        for row in ROWS
    )
    (folder / "corpus" / "utterances.jsonl").write_bytes(utterances)


def test_every_format_gives_the_same_scores_in_any_time_zone_and_under_any_key(tmp_path):
    results = []
    for zone, savers in {
        "Pacific/Auckland": (save_tables, save_pairs, save_dumps, save_convokit),
        "Pacific/Honolulu": (save_pairs,),
    }.items():
        study = new_study(tmp_path / zone)
        (study / "saved").mkdir()
        for save in savers:
            save(study / "saved")
        files = [{"path": str(p), "community": p.name} for p in (study / "saved").iterdir()]
        change_settings(study, files=files, language={"features": []})
        if save_convokit in savers:
            change_settings(study, columns={"label": "meta.label"})
        polar("run", study, "--until", "polarization_scores", TZ=zone)

        counts = "select community, month::text, n_replies from polarization_scores"
        assert set(query(study, counts)) == {(f["community"], "2020-01-01", 150) for f in files}
        distinct = "select distinct * exclude (community) from polarization_scores order by all"
        results.append(query(study, distinct))
    assert len(results[0]) == 2
    assert results[0] == results[1]
