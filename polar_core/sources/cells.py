"""The DuckDB session in which cells of text are read."""

from importlib.resources import files

import duckdb


def sql(name: str) -> str:
    """The text of one of this package's SQL files."""
    return (files("polar_core.sources") / "sql" / f"{name}.sql").read_text(encoding="utf-8")


def connect() -> duckdb.DuckDBPyConnection:
    """Open a session in UTC that knows the macros of ``cells.sql``.

    It cannot touch the disk, so it never spills real author names there.
    """
    db = duckdb.connect(config={"temp_directory": "", "threads": 1})
    db.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
    return db.execute("set enable_external_access = false").execute(sql("cells"))
