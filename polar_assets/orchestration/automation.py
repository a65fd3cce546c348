"""The jobs and sensors of the UI."""

from collections.abc import Iterator

import dagster as dg

from polar_assets.assets import ASSET_OF
from polar_assets.lake import WHOLE
from polar_assets.ledger import Ledger
from polar_assets.orchestration import headless
from polar_assets.orchestration.python_assets import part_metadata
from polar_assets.orchestration.session import ACTIVE, close_dead_runs
from polar_assets.progress import Progress
from polar_assets.publication import MARTS, Publication
from polar_assets.running import run_study
from polar_assets.study import Study
from polar_core.errors import PolarError

whole_study = dg.define_asset_job(
    "whole_study", description="Everything, from the input files to the report."
)

publish = dg.define_asset_job(
    "publish",
    dg.AssetSelection.assets(*(table for table, asset in ASSET_OF.items() if not asset.monthly))
    | dg.AssetSelection.groups(MARTS, "publish"),
    description="The analyses, the warehouse and the report, from the months that are ready.",
)


def build_automation(study: Study) -> dg.Definitions:
    def current() -> Ledger:
        return Ledger(Study.open(study.folder))

    @dg.op
    def run_what_is_stale(context: dg.OpExecutionContext) -> None:
        ledger = run_study(current().study, Progress(context.log.info))
        if any(problem.check.blocking for problem in ledger.problems()):
            raise dg.Failure("A blocking check failed. The table check_results lists the months.")

    @dg.job(executor_def=dg.in_process_executor)
    def catch_up() -> None:
        """What `polar run` does: compute whatever is missing or stale, new months included."""
        run_what_is_stale()

    @dg.sensor(job=catch_up, minimum_interval_seconds=30)
    def new_files() -> dg.RunRequest | dg.SkipReason:
        """Runs the study when an input file is added or changed."""
        unread = [file.recipe for file in current().inputs if not file.is_read]
        return dg.RunRequest(" ".join(unread)) if unread else dg.SkipReason("All files are read.")

    @dg.sensor(
        job=publish, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def publish_after_runs(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Brings the warehouse and the report up to date once a run or a backfill has ended."""
        instance = context.instance
        close_dead_runs(instance)
        backfills = instance.get_backfills(limit=1)
        busy = backfills and backfills[0].status.value == "REQUESTED"
        if busy or instance.get_runs(dg.RunsFilter(statuses=ACTIVE), limit=1):
            return dg.SensorResult(skip_reason="A run is under way.")
        last = next(iter(instance.get_runs(limit=1)), None)
        seen = last.run_id if last else "no run"
        if seen == context.cursor:
            return dg.SensorResult(skip_reason="Nothing has run since.")
        try:
            ledger = current()
            events = list(_unrecorded(ledger, instance))
            own = not last or last.job_name in (publish.name, catch_up.name, headless.JOB)
            due = not own and _has_months(ledger) and Publication(ledger).pending
        except PolarError as error:
            return dg.SensorResult(skip_reason=str(error))
        requests = [dg.RunRequest(seen)] if due else []
        return dg.SensorResult(requests, cursor=seen, asset_events=list(events))

    return dg.Definitions(
        jobs=[whole_study, publish, catch_up], sensors=[new_files, publish_after_runs]
    )


def _has_months(ledger: Ledger) -> bool:
    return any(ledger.ready_parts(table) for table, asset in ASSET_OF.items() if asset.monthly)


def _unrecorded(ledger: Ledger, instance: dg.DagsterInstance) -> Iterator[dg.AssetMaterialization]:
    """Results that this history lacks: a killed run's months, or all of them in a new history."""
    for table, asset in ASSET_OF.items():
        key = dg.AssetKey(table)
        if asset.monthly:
            known = {day[:7] for day in instance.get_materialized_partitions(key)}
        else:
            known = {WHOLE} if instance.get_latest_materialization_event(key) else set()
        for part in ledger.ready_parts(table):
            if part not in known:
                yield dg.AssetMaterialization(
                    key,
                    partition=f"{part}-01" if asset.monthly else None,
                    metadata=part_metadata(ledger, table, part),
                )
