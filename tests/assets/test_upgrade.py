"""A study stored by a released version opens whole, and runs on with the same scores."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from polar_assets.cli import results
from tests.assets.studies import contents, new_study, posts, run, write_table

ROOT = Path(__file__).parents[2]
RELEASES = {1: "22518fd"}  # by format version
PROVENANCE = {"study_info", "check_results", "unpublished_months"}
# That release was written for Python 3.11, which had no compression.zstd.
RUN_RELEASE = """
import sys, compression
sys.modules["backports"] = compression
import compression.zstd
from polar_assets.cli import main
main()
"""


@pytest.mark.parametrize("commit", RELEASES.values(), ids=[f"format {n}" for n in RELEASES])
def test_a_released_study_opens_and_keeps_its_scores(commit, tmp_path):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"the clone lacks commit {commit}")
    (release := tmp_path / "release").mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=release, check=True)
    study = new_study(tmp_path / "study", files=["one.csv"], language={"features": ["perplexity"]})
    write_table(study / "one.csv", posts("2020-01")[:40])
    command = [sys.executable, "-c", RUN_RELEASE, "run", study, "--until", "language_features"]
    subprocess.run(command, cwd=release, env=os.environ | {"PYTHONPATH": str(release)}, check=True)
    before, cache = contents(study), (study / ".polar" / "scores.sqlite").read_bytes()
    assert "capture_methods" not in before and len(before["comment_scores"]) == 40

    results.report(study)
    results.export(study, tmp_path / "export")
    assert len((tmp_path / "export" / "language_features.csv").read_text().splitlines()) == 2

    assert "comment_scores" in run(study, until="language_features")
    after = contents(study)
    assert {t: after[t] for t in before.keys() - PROVENANCE} == {
        t: before[t] for t in before.keys() - PROVENANCE
    }
    assert (study / ".polar" / "scores.sqlite").read_bytes() == cache
