"""Dagster assets and checks for the steps that are written in Python."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import dagster as dg

from polar_assets.assets import ASSET_OF
from polar_assets.building import build
from polar_assets.files import read_json, write_record
from polar_assets.inputs import RAW
from polar_assets.lake import STAGED, WHOLE
from polar_assets.ledger import Ledger
from polar_assets.months import name_months
from polar_assets.orchestration.session import Session
from polar_assets.publication import MARTS, Publication
from polar_assets.querying import open_warehouse
from polar_assets.step import Asset, Check
from polar_assets.tables import Table, lake_table, marts
from polar_assets.warehouse import publish
from polar_core.errors import PolarError


def schema_metadata(table: Table) -> dict[str, dg.TableSchema]:
    columns = [dg.TableColumn(c.name, c.type, c.description) for c in table.columns]
    return {"dagster/column_schema": dg.TableSchema(columns)}


def part_metadata(ledger: Ledger, table: str, part: str) -> dict[str, Any]:
    stamp = ledger.stamp(table, part)
    return {
        "dagster/row_count" if part == WHOLE else "dagster/partition_row_count": stamp["n_rows"],
        **stamp["metadata"]["numbers"],
        "preview": dg.MetadataValue.md(stamp["metadata"]["preview"]),
    }


@dg.asset(
    group_name="ingest",
    kinds={"python", "parquet"},
    metadata=schema_metadata(lake_table(RAW)),
)
def raw_comments(session: dg.ResourceParam[Session]) -> dg.MaterializeResult:
    """The input files in one shape, with pseudonyms in place of authors."""
    ledger = session.ledger()
    if unread := [file for file in ledger.inputs if not file.is_read]:
        with session.progress.task(RAW, sum(file.n_bytes for file in unread)) as advance:
            for file in unread:
                file.read()
                advance(file.n_bytes)
    n_records = sum(file.survey["n_records"] for file in ledger.inputs)
    return dg.MaterializeResult(metadata={"files": len(ledger.inputs), "records": n_records})


def step_asset(asset: Asset, months: dg.PartitionsDefinition) -> dg.AssetsDefinition:
    specs = [
        dg.AssetSpec(
            table,
            deps=asset.inputs,
            description=asset.description if table == asset.name else lake_table(table).description,
            group_name=asset.group_name,
            kinds={"python", "parquet"},
            metadata=schema_metadata(lake_table(table)),
            partitions_def=months if asset.monthly else None,
            skippable=True,
        )
        for table in asset.tables
    ]

    @dg.multi_asset(
        name=asset.name,
        specs=specs,
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run() if asset.monthly else None,
    )
    def materialize(
        context: dg.AssetExecutionContext, session: dg.ResourceParam[Session]
    ) -> Iterator[dg.MaterializeResult]:
        keys = {key[:7]: key for key in context.partition_keys} if asset.monthly else {WHOLE: None}
        ledger = session.ledger()
        if asset.monthly and not set(keys) <= set(ledger.months):
            raise PolarError("The study's months have changed. Reload the definitions in the UI.")
        build(ledger, asset, list(keys), session.progress)
        ledger = session.ledger()
        for table in asset.tables:
            if dg.AssetKey(table) in context.selected_asset_keys:
                for part, key in keys.items():
                    context.add_asset_metadata(part_metadata(ledger, table, part), table, key)
                yield dg.MaterializeResult(asset_key=table)

    return materialize


def step_check(check: Check) -> dg.AssetChecksDefinition:
    """One check for all months, since Dagster's partitioned checks do not work in a backfill."""

    @dg.asset_check(
        asset=check.table, name=check.name, description=check.description, blocking=check.blocking
    )
    def evaluate(session: dg.ResourceParam[Session]) -> dg.AssetCheckResult:
        ledger = session.ledger()
        problems = list(ledger.problems((check,)))
        parts = defaultdict(list)
        for problem in problems:
            parts[problem.message].append(problem.part)
        metadata: dict[str, Any] = {"problems": len(problems)}
        if check.monthly:
            metadata["months_checked"] = len(ledger.examined(check))
            metadata["failing_months"] = name_months([problem.part for problem in problems])
        return dg.AssetCheckResult(
            passed=not problems,
            severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
            description=" ".join(parts) or None,
            metadata=metadata,
        )

    return evaluate


@dg.asset(
    group_name="publish",
    kinds={"duckdb"},
    deps=[dg.AssetKey([MARTS, name] if name in marts() else name) for name in (*STAGED, *ASSET_OF)],
)
def warehouse(session: dg.ResourceParam[Session]) -> dg.MaterializeResult:
    """The tables to query: a snapshot of all that is up to date and passed its checks."""
    publication = Publication(session.ledger())
    publication.require_sound()
    if not publication.has_warehouse:
        study = session.study
        was_stamped = "file" in read_json(study.lake.stamp_path("warehouse"))
        if was_stamped and study.warehouse.exists() and not study.verify_warehouse():
            session.progress.tell("The warehouse was edited or damaged, and is being rebuilt.")
        with session.progress.task("warehouse"):
            publish(publication)
    return dg.MaterializeResult(
        metadata={
            "path": dg.MetadataValue.path(session.study.warehouse),
            "megabytes": session.study.warehouse.stat().st_size / 1e6,
            "parts_left_out": len(publication.provenance["unpublished_months"]),
        }
    )


@dg.asset(group_name="publish", kinds={"python"}, deps=[warehouse])
def report(session: dg.ResourceParam[Session]) -> dg.MaterializeResult:
    """One HTML file with the answers, figures, tables and methods, and no text or author."""
    from polar_assets.report.page import write_report

    study, publication = session.study, Publication(session.ledger())
    publication.ledger.require_staged()
    if not publication.has_warehouse:
        raise PolarError("The warehouse is out of date. Materialize it first.")
    if not publication.has_report:
        with session.progress.task("report"), open_warehouse(study) as db:
            write_report(db, study.report)
            stamp = {"recipe": publication.report_recipe}
            write_record(study.lake.stamp_path("report"), study.report, stamp)
    size = study.report.stat().st_size / 1e6
    return dg.MaterializeResult(
        metadata={"path": dg.MetadataValue.path(study.report), "megabytes": size}
    )
