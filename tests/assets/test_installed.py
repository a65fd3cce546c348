"""The built wheel, in a new environment outside the checkout, with the real models."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from uv import find_uv_bin

import polar_core as pc
from polar_assets.demo.debate import MONTHS, N_REPLIES, N_USERS, SPLIT
from tests.assets.browsing import graphql, serving
from tests.assets.studies import polar, query, written

ROOT = Path(__file__).parents[2]
UV = find_uv_bin()


def install_as_documented(source, directory):
    """Run the README's install command, with `directory` in place of the user's tool directory."""
    (command,) = re.findall(r"^uv tool install .*", (ROOT / "README.md").read_text(), re.MULTILINE)
    arguments = [source if word == "SOURCE" else word for word in command.split()[1:]]
    environment = os.environ | {
        "UV_TOOL_DIR": str(directory / "tools"),
        "UV_TOOL_BIN_DIR": str(directory / "bin"),
    }
    subprocess.run([UV, "--quiet", *arguments], check=True, cwd=directory, env=environment)


def package_files(tool_directory):
    folders = tool_directory.glob("*/lib/*/site-packages/polar_[ac]*")
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.stat().st_mtime_ns for path in files if path.suffix != ".pyc"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    install_as_documented(wheel, folder)
    return folder, package_files(folder / "tools")


@pytest.fixture(scope="module")
def demo(installed):
    folder, _ = installed
    options = {"program": folder / "bin" / "polar", "cwd": folder, "PYTHONPATH": ""}
    return folder / "demo", polar("demo", **options).stdout, options


@pytest.mark.parametrize("source", ["{clone}", "git+file://{clone}"])
def test_the_install_command_takes_a_clone_and_a_git_url(source, tmp_path):
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    install_as_documented(source.format(clone=clone), tmp_path)
    assert polar("--version", program=tmp_path / "bin" / "polar").stdout == f"{pc.__version__}\n"
    assert list(tmp_path.glob("tools/*/lib/*/site-packages/polar_assets/dbt_project/profiles.yml"))


def test_the_demo_shows_the_planted_split_at_constant_volume(demo):
    study, printed, _ = demo
    rows = query(
        study,
        "select strftime(month, '%Y-%m'), n_users, n_replies, verdict, alignment_pooled "
        "from polarization_scores where weights = 'continuous' order by month",
    )
    assert [row[:3] for row in rows] == [(month, N_USERS, N_REPLIES) for month in MONTHS]
    before, after = rows[: MONTHS.index(SPLIT)], rows[MONTHS.index(SPLIT) :]
    assert [row[3] for row in before].count("two_camps") <= 1
    assert [row[3] for row in after].count("two_camps") >= 11
    assert max(row[4] for row in before) < 0.4 < min(row[4] for row in after)
    change = "select answer, strftime(month, '%Y-%m') from findings where question = 'change'"
    assert query(study, change) == [("yes", SPLIT)]
    assert all(month in printed for month in MONTHS) and "polar ui demo" in printed


def test_the_demo_is_labelled_synthetic_and_fills_every_table(demo):
    study, printed, _ = demo
    assert "synthetic" in printed and "synthetic" in (study / "report.html").read_text().lower()
    empty = query(study, "select table_name from duckdb_tables() where estimated_size = 0")
    assert set(empty) - {("camp_words",)} == {("unpublished_months",)}
    gaps = "select count(*) from comment_scores where toxicity is null or perplexity is null"
    assert query(study, gaps) == [(0,)]


def test_no_text_is_scored_twice_and_no_network_is_needed(demo):
    study, _, options = demo
    before, cache = written(study), (study / ".polar" / "scores.sqlite").read_bytes()
    assert polar("run", study, **options).stderr == ""
    assert written(study) == before

    for table in ("stance_edges", "comment_scores"):
        (study / "lake" / table / f"{SPLIT}.parquet").unlink()
    (study / "lake" / "stance_attention" / "all.parquet").unlink()
    polar("run", study, HF_HUB_OFFLINE="1", **options)
    assert (study / ".polar" / "scores.sqlite").read_bytes() == cache


def test_the_ui_shows_the_demos_history_and_nothing_is_written_in_the_package(demo, installed):
    study, _, options = demo
    with serving(study, options["program"]) as (address, _):
        node = 'assetNodes(assetKeys: [{path: ["polarization_scores"]}])'
        found = graphql(address, f"{{ {node} {{ partitionStats {{ numMaterialized }} }} }}")
    assert found["assetNodes"][0]["partitionStats"]["numMaterialized"] == len(MONTHS)
    folder, files = installed
    assert files and package_files(folder / "tools") == files
