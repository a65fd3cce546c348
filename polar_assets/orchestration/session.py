"""What every Dagster run of a study shares: its history, its lock and its progress reports."""

import atexit
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import dagster as dg
import psutil

from polar_assets.files import replacing
from polar_assets.ledger import Ledger
from polar_assets.progress import Progress
from polar_assets.study import Study

PROCESS_TAG = ".dagster/polar_process"  # the prefix hides it in the UI
SPECIAL_CHARACTERS = re.compile(r"[][*?%#]")
ACTIVE = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


@dataclass(frozen=True)
class Session:
    study: Study
    progress: Progress

    def ledger(self) -> Ledger:
        return Ledger(self.study)


def session_resource(study: Study, progress: Progress | None = None) -> dg.ResourceDefinition:
    """Holds the study's lock for the length of a run."""

    @dg.resource
    def session(context: dg.InitResourceContext) -> Iterator[Session]:
        assert context.instance and context.run and context.log
        context.instance.add_run_tags(context.run.run_id, {PROCESS_TAG: _process(os.getpid())})
        close_dead_runs(context.instance)
        reports = progress or Progress(context.log.info)
        with study.locked(reports.tell):
            yield Session(study, reports)

    return session


def _process(pid: int) -> str:
    """Names a running process, and never a later one that is given the same number."""
    try:
        process = psutil.Process(pid)
        dead = process.status() == psutil.STATUS_ZOMBIE
        return "" if dead else f"{pid} {process.create_time() - psutil.boot_time():.1f}"
    except psutil.Error:
        return ""


def close_dead_runs(instance: dg.DagsterInstance) -> None:
    """Mark the runs whose process was killed, or they would hold their place in the queue."""
    for run in instance.get_runs(dg.RunsFilter(statuses=ACTIVE)):
        owner = run.tags.get(PROCESS_TAG)
        if owner and owner != _process(int(owner.split()[0])):
            instance.report_run_failed(run, "Its process ended before the run did.")


def dagster_home(study: Study) -> Path:
    """The directory of the study's Dagster instance, under a path that Dagster reads literally.

    Dagster expands the path of ``dagster.yaml`` as a glob, and enables telemetry if nothing
    matches. It also puts the path into database URLs. So a path with a special character is
    replaced by a symbolic link that lasts as long as this process.
    """
    home = study.state / "dagster"
    with replacing(home / "dagster.yaml") as partial:
        partial.write_bytes(Path(__file__).with_name("dagster.yaml").read_bytes())
    if not SPECIAL_CHARACTERS.search(str(home)):
        return home
    parent = "/tmp" if SPECIAL_CHARACTERS.search(tempfile.gettempdir()) else None
    link = Path(tempfile.mkdtemp(prefix="polar-", dir=parent)) / "dagster"
    link.symlink_to(home)
    atexit.register(shutil.rmtree, link.parent, ignore_errors=True)
    return link
