"""Publishing the warehouse as a finished snapshot.

DuckDB lets one process write to a file or many read it, never both. So each snapshot is a new
file, and ``warehouse.duckdb`` is a link that is swapped to it. A reader keeps the snapshot that it
opened, and never blocks a run.
"""

import glob
import shutil
import time
from pathlib import Path

import duckdb
import pandas as pd

from polar_assets.assets import ASSET_OF
from polar_assets.files import replacing, write_record
from polar_assets.lake import to_arrow
from polar_assets.ledger import Ledger
from polar_assets.publication import MARTS, Publication
from polar_assets.querying import literal
from polar_assets.study import Study
from polar_assets.tables import (
    AUTHOR_COLUMNS,
    POST_COLUMNS,
    Table,
    lake_table,
    marts,
    warehouse_tables,
)
from polar_core.errors import PolarError

OLDEST_CLIENT = "v1.0.0"
MEMORY_LIMIT = "1GB"
READER_GRACE_SECONDS = 0.25  # for a reader that has followed the old link and not yet opened it


def publish(publication: Publication) -> None:
    study = publication.ledger.study
    if stale := [name for name in marts() if not publication.has_mart(name)]:
        raise PolarError(f"The marts are out of date ({', '.join(stale)}). Materialize them first.")
    snapshots = study.state / "snapshots"
    snapshot = snapshots / str(time.time_ns()) / study.warehouse.name
    _delete_unlinked_snapshots(study, snapshots)
    snapshot.parent.mkdir(parents=True)
    config = {"storage_compatibility_version": OLDEST_CLIENT, "memory_limit": MEMORY_LIMIT}
    try:
        with duckdb.connect(snapshot, config=dict(config)) as db:
            for table in warehouse_tables().values():
                _create(db, table)
                _fill(db, table, publication)
            db.execute("checkpoint")
    except BaseException:
        shutil.rmtree(snapshot.parent)
        raise
    for name in ("warehouse", "report"):
        study.lake.stamp_path(name).unlink(missing_ok=True)
    has_previous = study.warehouse.exists()
    for path in study.write_ahead_logs:
        path.unlink(missing_ok=True)
    with replacing(study.warehouse) as link:
        link.symlink_to(snapshot.relative_to(study.folder))
    if has_previous:
        time.sleep(READER_GRACE_SECONDS)
    # The stamp comes last, so that a run that is killed before the erasure repeats it.
    _delete_unlinked_snapshots(study, snapshots)
    _delete_outdated_parts(publication.ledger)
    stamp = {"recipe": publication.recipe}
    write_record(study.lake.stamp_path("warehouse"), study.warehouse, stamp)


def _delete_unlinked_snapshots(study: Study, snapshots: Path) -> None:
    """Delete all but the published snapshot: an older one holds posts that the input has lost."""
    for directory in snapshots.glob("*/"):
        if directory.resolve() != study.warehouse.resolve().parent:
            shutil.rmtree(directory)


def _delete_outdated_parts(ledger: Ledger) -> None:
    """Delete the parts outside the study's months, and the stale ones that name posts or users."""
    for name, asset in ASSET_OF.items():
        ledger.lake.keep_only(name, ledger.parts(asset))
        if (POST_COLUMNS | AUTHOR_COLUMNS) & set(lake_table(name).column_names):
            for part in ledger.get_outdated_parts(name):
                ledger.lake.path(name, part).unlink(missing_ok=True)


def _create(db: duckdb.DuckDBPyConnection, table: Table) -> None:
    def comment(on: str, text: str) -> None:
        db.execute(f"comment on {on} is {literal(text)}")

    columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
    db.execute(f"create table {table.name} ({columns})")
    comment(f"table {table.name}", table.description)
    for column in table.columns:
        comment(f'column {table.name}."{column.name}"', column.description)


def _fill(db: duckdb.DuckDBPyConnection, table: Table, publication: Publication) -> None:
    ledger = publication.ledger
    files: list[Path]
    if table.name in publication.provenance:
        rows = pd.DataFrame(publication.provenance[table.name], columns=table.column_names)
        db.from_arrow(to_arrow(table.name, rows)).insert_into(table.name)
        return
    if table.name in marts():
        files = [ledger.lake.path(MARTS, table.name)]
    else:
        files = [ledger.lake.path(table.name, part) for part in ledger.ready_parts(table.name)]
    if files:
        found = db.read_parquet([glob.escape(str(file)) for file in files], hive_partitioning=False)
        found.select(*(f'"{name}"' for name in table.column_names)).insert_into(table.name)
