"""Reading a study's warehouse, with no way to change it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

from polar_assets.study import Study
from polar_assets.tables import warehouse_tables
from polar_core.errors import PolarError


def literal(text: str) -> str:
    """Text as an SQL constant, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def open_warehouse(study: Study) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that can read the warehouse, and can neither write nor reach other files."""
    if not study.warehouse.exists():
        raise PolarError(f"{study.folder} has no warehouse yet. Make it with: polar run STUDY")
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        try:
            db = _connect(study.warehouse.resolve())
        except duckdb.IOException, duckdb.ConnectionException:
            # A shell or a notebook that opened it for writing shuts out readers, but not a copy.
            copy = Path(shutil.copy(study.warehouse, scratch))
            try:
                db = _connect(copy)
            except duckdb.Error:
                raise PolarError(
                    f"{study.warehouse} is damaged. Rebuild it with: polar run STUDY"
                ) from None
        stack.enter_context(db)
        db.execute(f"set temp_directory = {literal(scratch)}")
        db.execute("set TimeZone = 'UTC'; set enable_external_access = false")
        yield db


def add_missing_columns(db: duckdb.DuckDBPyConnection) -> None:
    """Show an earlier release's warehouse in the current schema, on this connection only.

    A table that it lacks is empty, and a column that it lacks is NULL, until the next run.
    """
    query = "select name, column_names from (show all tables) where database = 'warehouse'"
    stored = dict(db.sql(query).fetchall())
    for name, table in warehouse_tables().items():
        absent = [column for column in table.columns if column.name not in stored.get(name, ())]
        if absent:
            nulls = ", ".join(f'null::{column.type} as "{column.name}"' for column in absent)
            rows = (
                f"*, {nulls} from warehouse.main.{name}" if name in stored else f"{nulls} limit 0"
            )
            db.execute(f"create temporary view {name} as select {rows}")


def _connect(snapshot: Path) -> duckdb.DuckDBPyConnection:
    # Attached to a private database, so that its settings touch no other connection to the file.
    db = duckdb.connect()
    db.execute(f"attach {literal(str(snapshot))} as warehouse (read_only)")
    return db.execute("use warehouse")
