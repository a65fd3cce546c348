"""After any crash the last warehouse opens, and the next run ends as an undisturbed one would."""

import resource
import shutil
import signal
import subprocess
import time

import dagster as dg
import pytest

from tests.assets.studies import MONTHS, POLAR, contents, months_in, run


@pytest.fixture(scope="module")
def two_months(finished, tmp_path_factory):
    folder = shutil.copytree(finished, tmp_path_factory.mktemp("crash") / "study", symlinks=True)
    (folder / "in" / "2020-03.csv").rename(folder / "march.csv")
    run(folder)
    (folder / "march.csv").rename(folder / "in" / "2020-03.csv")
    return folder


@pytest.fixture
def growing(two_months, tmp_path):
    """A study that has published two months, and has the file of a third waiting."""
    return shutil.copytree(two_months, tmp_path / "study", symlinks=True)


def start(folder, **options):
    return subprocess.Popen(
        [POLAR, "run", folder],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def interrupt(folder, pattern, how=signal.SIGKILL):
    """Run polar, and signal it as soon as it has made a new file that matches the pattern."""
    before = set(folder.glob(pattern))
    process = start(folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not set(folder.glob(pattern)) - before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)
    process.send_signal(how)
    errors = process.communicate()[1]
    assert process.returncode != 0
    return errors


def test_kills_during_ingest_dbt_scoring_and_publishing_need_no_repair(growing, finished):
    before = contents(growing)
    for pattern in (
        "lake/raw_comments/.*.partial",
        ".polar/dbt/build.duckdb",
        "lake/stance_edges/2020-03.parquet",
        ".polar/snapshots/*/warehouse.duckdb",
    ):
        interrupt(growing, pattern)
        assert contents(growing) == before, pattern

    run(growing)
    assert contents(growing) == contents(finished)
    assert not list(growing.rglob("*.partial"))
    assert len(list((growing / ".polar" / "snapshots").iterdir())) == 1
    with dg.DagsterInstance.from_config(str(growing / ".polar" / "dagster")) as instance:
        assert all(run.is_finished for run in instance.get_runs())


def test_ctrl_c_and_a_failing_write_end_quietly_and_two_runs_at_once_finish_the_study(
    growing, finished
):
    assert "Traceback" not in interrupt(growing, "lake/stance_edges/2020-03.parquet", signal.SIGINT)
    assert months_in(growing, "polarization_scores") == MONTHS[:2]

    def fill_the_disk():  # no file may grow as large as a warehouse
        limit = (finished / "warehouse.duckdb").stat().st_size // 2
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    failing = start(growing, preexec_fn=fill_the_disk)
    errors = failing.communicate()[1]
    assert failing.returncode == 1
    assert "File too large" in errors and "Traceback" not in errors
    assert months_in(growing, "polarization_scores") == MONTHS[:2]

    both = [start(growing), start(growing)]
    errors = "".join(process.communicate()[1] for process in both)
    assert [process.returncode for process in both] == [0, 0], errors
    assert errors.count("Another run is writing") == errors.count("warehouse: done") == 1
    assert contents(growing) == contents(finished)
