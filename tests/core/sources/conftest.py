import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from polar_core.sources.options import ReadOptions
from polar_core.sources.reading import read_source


@pytest.fixture(scope="session")
def write():
    """Write rows, given as dicts, in the format that the path's extension names."""

    def write(path, rows, **dialect):
        path.parent.mkdir(parents=True, exist_ok=True)
        names = list(dict.fromkeys(name for row in rows for name in row))
        if path.suffix == ".jsonl":
            path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        elif path.suffix == ".parquet":
            pq.write_table(pa.table({n: [row.get(n) for row in rows] for n in names}), path)
        else:
            with path.open("w", newline="", encoding="utf-8") as file:
                separator = "\t" if path.suffix == ".tsv" else ","
                writer = csv.DictWriter(file, names, **{"delimiter": separator} | dialect)
                writer.writeheader()
                writer.writerows(rows)
        return path

    return write


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """The rows of raw_comments that a file gives, with real names unless there is a key."""
    out = tmp_path_factory.mktemp("raw") / "raw.parquet"

    def read(path, **options):
        summary = read_source(
            path, out, name="file", community="study", options=ReadOptions(**options)
        )
        rows = pq.read_table(out).to_pylist()
        assert sum(row["n_records"] for row in rows) == summary.n_records
        return rows

    return read


@pytest.fixture(scope="session")
def post():
    """A row of a comment table."""

    def post(id, parent_id=None, author="ann", created_utc=1584185405, body="Some text", **more):
        return dict(
            id=id, parent_id=parent_id, author=author, created_utc=created_utc, body=body, **more
        )

    return post
