"""Turn a table's text into typed records, by the same rules for every format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from polar_core.errors import PolarError
from polar_core.sources.cells import connect, sql
from polar_core.sources.dates import TimeColumn, with_clock
from polar_core.sources.options import COLUMN_KEYS, ID_KEYS, ReadOptions
from polar_core.sources.table import Table, Tally

_TIMES = ("created_at", "exact_time", "parent_created_at")
_ALL_CELLS = (*COLUMN_KEYS, "corpus_title")
_TEXTS = ("body", "parent_body", "title", "selftext")

_ROUNDED = (
    'column "{name}" holds an id that was rounded as a floating-point number, like 1.23457E+17 or '
    "9999999999999998.0. Export it again as text (in pandas, read it with dtype=str)."
)
_FAULTS = dict.fromkeys(ID_KEYS, _ROUNDED) | {
    "created_at": 'cannot read the time "{time}" in column "{name}". Give its spelling as '
    'dates.format, for example "%d/%m/%Y %H:%M".',
    "label": 'column "{name}" must hold 0, 1 or 2, or disagree, neutral or agree. If it is no '
    'stance label, set columns.label = "".',
    "p_agree": "p_disagree, p_neutral and p_agree must be three probabilities that sum to 1.",
}


def read_records(
    table: Table,
    columns: Mapping[str, str],
    community: str,
    options: ReadOptions,
    tally: Tally,
    needed: Sequence[str] = (),
) -> Iterator[pa.Table]:
    """Yield the sound records of the wanted communities, and count the others in ``tally``.

    A record that lacks one of the ``needed`` columns is incomplete. Authors still have their real
    names here. ``records.sql`` lists the columns.
    """
    with connect() as db:
        query = "select list_transform($1::varchar[], lambda name: lower(as_community(name)))"
        [(wanted,)] = db.execute(query, [[name.strip() for name in options.communities]]).fetchall()
        times = {
            key: TimeColumn(
                db,
                f'{table.path}: column "{columns[key]}"',
                options.date_format,
                partial(_whole_column, table, columns[key]),
            )
            for key in _TIMES
            if key in columns
        }
        parameters = {
            "has_community": "community" in columns,
            "community": community,
            "communities": wanted,
            "missing_marks": list(table.missing_marks),
        }
        for batch in table.batches(columns, tally, wanted if "community" in columns else ()):
            cells = dict(zip(batch.column_names, batch.columns, strict=True))
            for key in columns.keys() - _TEXTS:
                cells[key] = _trim(cells[key])
            if cells.keys() >= {"created_at", "clock"}:
                cells["created_at"] = with_clock(cells["created_at"], cells["clock"])
            cells |= {f"{key}_read": column.read(cells[key]) for key, column in times.items()}
            # As constants, the columns that the file lacks cost nothing.
            absent = [f"null::varchar as {key}" for key in _ALL_CELLS if key not in cells]
            absent += [f"null::timestamp as {key}_read" for key in _TIMES if key not in times]
            db.from_arrow(pa.table(cells)).select(", ".join(["*", *absent])).create_view("batch")
            records = db.sql(sql("records"), params=parameters).to_arrow_table()
            if len(records := _drop_faults(records, columns, needed, tally)):
                yield records
            tally.check(finished=False)
    tally.check(finished=True)
    if tally.dropped["incomplete"] and not tally.n_kept:
        names = ", ".join(f'"{columns[key]}"' for key in needed if key in columns)
        raise PolarError(
            f"{table.path}: no record has a value in each of {names}. Fill them, or name other "
            "columns under [columns] in polar.toml."
        )


def _whole_column(table: Table, name: str) -> Iterator[pa.ChunkedArray]:
    for batch in table.batches({"text": name}, Tally(table.path, table.unit)):
        yield _trim(batch["text"])


def _trim(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim(cells, " \t\r\n\0\N{NO-BREAK SPACE}")


def _drop_faults(
    records: pa.Table, columns: Mapping[str, str], needed: Sequence[str], tally: Tally
) -> pa.Table:
    faults = records["fault"]
    for key in needed:
        # A post with an impossible time is kept, since its replies need it as their parent.
        is_present = records["has_time"] if key == "created_at" else records[key].is_valid()
        faults = pc.coalesce(faults, pc.if_else(is_present, None, "incomplete"))
    for entry in pc.value_counts(faults.drop_null()).to_pylist():
        fault, count = entry["values"], entry["counts"]
        if fault not in _FAULTS:
            tally.dropped[fault] += count
            continue
        first = records.slice(pc.index(faults, fault).as_py(), 1).to_pylist()[0]
        # A shifted row can put a name or a comment in the time column, so words are masked.
        time = re.sub(r"\w*[^\W\d]{2}\w*", "…", first["time_cell"] or "")[:40]
        name = columns.get(fault) or columns.get("exact_time")
        tally.broken(first["line"], _FAULTS[fault].format(name=name, time=time), count)
    tally.n_kept += faults.null_count
    return records if faults.null_count == len(records) else records.filter(faults.is_null())
