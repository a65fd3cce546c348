"""A damaged or edited file is rebuilt, and the published warehouse is never lost."""

import os
import shutil
import subprocess

import duckdb
import pytest

from polar_assets import warehouse
from polar_assets.cli import results
from polar_assets.cli.errors import describe_error
from polar_assets.ledger import Ledger
from polar_assets.publication import Publication
from polar_assets.study import Study
from polar_core.errors import PolarError
from tests.assets.studies import POLAR, contents, polar, run


def get_pending(directory):
    return Publication(Ledger(Study.open(directory))).pending


def test_a_truncated_warehouse_is_named_and_rebuilt(study, finished):
    os.truncate(study / "warehouse.duckdb", 5_000)
    (study / ".polar" / "dbt" / "target" / "manifest.json").write_text("{")
    with pytest.raises(PolarError, match=r"warehouse\.duckdb is damaged\. Rebuild it"):
        results.sql(study, "from findings")
    assert run(study) == ["warehouse", "report"]
    assert contents(study) == contents(finished)


@pytest.mark.parametrize("checkpoint", ["enable", "disable"])
def test_an_edited_warehouse_is_stale_and_is_published_again(study, finished, checkpoint):
    duckdb.connect(study / "warehouse.duckdb").close()
    assert get_pending(study) == []
    with duckdb.connect(study / "warehouse.duckdb") as db:
        db.execute(f"pragma {checkpoint}_checkpoint_on_shutdown")
        db.execute("update polarization_scores set eigen_sign = 1")
    assert get_pending(study) == ["warehouse", "report"]
    warehouse.publish(Publication(Ledger(Study.open(study))))
    assert contents(study) == contents(finished)
    assert get_pending(study) == ["report"]


def test_a_truncated_report_is_stale_and_one_written_on_request_is_not(study):
    os.truncate(study / "report.html", 5_000)
    assert get_pending(study) == ["report"]
    results.report(study, month="2020-02")
    assert get_pending(study) == []


def test_a_failed_publication_keeps_the_snapshot_behind_a_linked_state_directory(
    study, finished, tmp_path, monkeypatch
):
    (study / ".polar").symlink_to(shutil.move(study / ".polar", tmp_path / "elsewhere"))

    def fail(*arguments):
        raise OSError

    monkeypatch.setattr(warehouse, "_fill", fail)
    with pytest.raises(OSError):
        warehouse.publish(Publication(Ledger(Study.open(study))))
    assert contents(study) == contents(finished)


def test_an_empty_key_is_replaced(study):
    (study / "pseudonym.key").write_text("")
    assert len(Study.open(study).key) == 64


def test_a_damaged_history_gets_one_line_with_its_remedy(study):
    (study / ".polar" / "dagster" / "history" / "runs.db").write_bytes(b"damaged" * 999)
    (study / "report.html").unlink()
    (message,) = polar("run", study, status=1).stderr.splitlines()
    assert "delete STUDY/.polar/dagster" in message


def test_an_error_whose_causes_form_a_cycle_is_described():
    outer, inner = RuntimeError("step failed"), OSError(28, "No space left on device")
    outer.__cause__, inner.__context__ = inner, outer
    assert describe_error(outer).startswith("The disk is full")


def test_a_full_disk_gets_one_line(unrun, tmp_path):
    namespace = ["unshare", "--mount", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*namespace, "true"]).returncode:
        pytest.skip("no mount namespace in which to make a small disk")
    (tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=1m tmpfs disk && cp -r "$1" disk/study && "$0" run disk/study'
    command = [*namespace, "sh", "-c", script, POLAR, unrun]
    failed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    (message,) = (line for line in failed.stderr.splitlines() if "done in" not in line)
    assert failed.returncode == 1 and message.startswith("The disk is full")
