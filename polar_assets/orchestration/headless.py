"""Materializing assets from the command line, into the history that the UI shows."""

import io
import sys
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cached_property
from typing import Any, TextIO, cast

import dagster as dg
from dagster._core.errors import DagsterAssetCheckFailedError

from polar_assets.orchestration.event_log import open_instance
from polar_assets.orchestration.python_assets import raw_comments
from polar_assets.orchestration.session import dagster_home, session_resource
from polar_assets.progress import Progress
from polar_assets.study import Study

JOB = "polar_run"
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class _StderrFilter:
    """Drops the line that Dagster prints, besides raising, for each event that it cannot store."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        is_duplicate = text.startswith("Exception while writing logger call to event log")
        return len(text) if is_duplicate else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class Runner:
    def __init__(self, study: Study, progress: Progress) -> None:
        self.study, self.progress = study, progress
        self.instance = open_instance(dagster_home(study))

    @cached_property
    def _definitions(self) -> dg.Definitions:
        from polar_assets.orchestration.definitions import build_definitions

        return build_definitions(self.study, self.progress)

    def ingest(self) -> None:
        """Read the inputs. The other assets cannot be defined before their months are known."""
        resources = {"session": session_resource(self.study, self.progress)}
        self._execute(dg.Definitions([raw_comments], resources=resources), dg.AssetSelection.all())

    def stage(self) -> None:
        models = dg.AssetSelection.groups("ingest") - dg.AssetSelection.assets(raw_comments)
        self._execute(self._definitions, models)

    def materialize(self, names: Iterable[str], span: tuple[str, str] | None = None) -> None:
        selection = dg.AssetSelection.assets(*(name.split("/") for name in names))
        tags = {}
        if span:
            tags["dagster/asset_partition_range_start"] = f"{span[0]}-01"
            tags["dagster/asset_partition_range_end"] = f"{span[1]}-01"
        self._execute(self._definitions, selection, tags)

    def _execute(
        self,
        known: dg.Definitions,
        selection: dg.AssetSelection,
        tags: dict[str, str] | None = None,
    ) -> None:
        job = dg.Definitions(jobs=[dg.define_asset_job(JOB, selection)])
        # dbt's log goes to a file of its own, and the ledger tells which checks have failed.
        with (
            redirect_stdout(io.StringIO()),
            redirect_stderr(cast(TextIO, _StderrFilter(sys.stderr))),
            suppress(DagsterAssetCheckFailedError),
        ):
            try:
                dg.Definitions.merge(known, job).resolve_job_def(JOB).execute_in_process(
                    run_config=QUIET, instance=self.instance, tags=tags
                )
            except dg.DagsterExecutionInterruptedError:
                raise KeyboardInterrupt from None
