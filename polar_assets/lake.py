"""The lake: one Parquet file per table and part, and beside it a stamp of how it was made.

A part is a month, ``all`` for a table of the whole study, or an input file. The file is written
before its stamp, and the stamp holds the file's hash. So a part that was interrupted, edited or
damaged has no valid stamp, and is computed again.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polar_assets.files import PARTIAL, replacing, verify_record, write_record
from polar_assets.tables import lake_table

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

WHOLE = "all"
STAGED = (
    *("comments", "reply_pairs", "ingest_audit", "capture_methods"),
    *("author_name_hashes", "month_digests"),
)


def arrow_schema(table: str) -> pa.Schema:
    import pyarrow as pa

    aliases = {
        "varchar": "string",
        "bigint": "int64",
        "date": "date32",
        "timestamp": "timestamp[us]",
    }
    columns = lake_table(table).columns
    return pa.schema((c.name, pa.type_for_alias(aliases.get(c.type, c.type))) for c in columns)


def to_arrow(table: str, frame: pd.DataFrame) -> pa.Table:
    """Give a frame the table's declared columns and types. NaN becomes NULL."""
    import pyarrow as pa

    schema = arrow_schema(table)
    if frame.empty:
        return schema.empty_table()
    if difference := set(schema.names) ^ set(frame.columns):
        raise TypeError(f"{table} differs from its declaration in {sorted(difference)}")
    columns = [
        pa.array(frame[field.name]).cast(field.type)
        if frame[field.name].notna().any()
        else pa.nulls(len(frame), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def count_rows(path: Path) -> int:
    import pyarrow.parquet as pq

    return pq.read_metadata(path).num_rows


@dataclass(frozen=True)
class Lake:
    folder: Path

    def path(self, table: str, part: str = WHOLE) -> Path:
        if table in STAGED:  # dbt writes each as one file, sorted by month
            return self.folder / f"{table}.parquet"
        return self.folder / table / f"{part}.parquet"

    def stamp_path(self, table: str, part: str = WHOLE) -> Path:
        return self.folder / "_stamps" / table / f"{part}.json"

    def stamp(self, table: str, part: str = WHOLE) -> dict[str, Any]:
        """The part's stamp, or ``{}`` if the file is not the one that was stamped."""
        return verify_record(self.stamp_path(table, part), self.path(table, part))

    def seal(self, table: str, part: str, recipe: str, **facts: Any) -> None:
        """Record that the part's file is complete, and what it was made from."""
        stamp = {"recipe": recipe, **facts}
        write_record(self.stamp_path(table, part), self.path(table, part), stamp)

    def write(self, table: str, part: str, frame: pd.DataFrame, recipe: str, **facts: Any) -> None:
        import pyarrow.parquet as pq

        with replacing(self.path(table, part)) as partial, partial.open("wb") as stream:
            pq.write_table(to_arrow(table, frame), stream, compression="zstd")
        self.seal(table, part, recipe, n_rows=len(frame), **facts)

    def read(
        self,
        table: str,
        parts: list[str],
        columns: list[str] | None = None,
        community: str | None = None,
        categorical: Sequence[str] = (),
    ) -> pd.DataFrame:
        import pyarrow as pa
        import pyarrow.parquet as pq

        def one(part: str) -> pa.Table:
            filters: list[Any] = [] if community is None else [("community", "=", community)]
            if table in STAGED and part != WHOLE:
                filters.append(("month", "=", date.fromisoformat(f"{part}-01")))
            return pq.read_table(
                self.path(table, part),
                columns=columns,
                filters=filters or None,
                partitioning=None,
                read_dictionary=list(categorical),
            )

        whole = pa.concat_tables(map(one, parts)) if parts else arrow_schema(table).empty_table()
        frame = whole.select(columns or whole.column_names).to_pandas(date_as_object=False)
        del whole
        pa.default_memory_pool().release_unused()
        return frame

    def keep_only(self, table: str, parts: Iterable[str]) -> None:
        for path in set((self.folder / table).glob("*.parquet")) - {
            self.path(table, p) for p in parts
        }:
            path.unlink()
            self.stamp_path(table, path.stem).unlink(missing_ok=True)

    def sweep(self) -> None:
        """Delete what a killed run left half written. The caller holds the study's lock."""
        for path in self.folder.rglob(f".*{PARTIAL}"):
            path.unlink()


@dataclass(frozen=True)
class MonthlyFrames:
    """A staged table, read one month at a time whenever it is iterated."""

    lake: Lake
    table: str
    months: list[str]
    columns: list[str] | None = None
    community: str | None = None

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return (self.lake.read(self.table, [m], self.columns, self.community) for m in self.months)
