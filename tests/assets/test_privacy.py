import csv
import re
import shutil
from pathlib import Path

import dagster as dg
import duckdb
import networkx as nx
import pandas as pd
import pytest

from polar_assets.cli import results
from polar_assets.exporting import AGGREGATE_TABLES, PER_USER_TABLES, export
from polar_assets.orchestration.session import dagster_home
from polar_assets.study import Study
from polar_assets.tables import AUTHOR_COLUMNS, POST_COLUMNS, warehouse_tables
from polar_core.errors import PolarError
from tests.assets.studies import (
    change_settings,
    contents,
    new_study,
    polar,
    posts,
    query,
    run,
    write_table,
)


def files_with(text, folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path.relative_to(folder).parts[0] for path in files if text.encode() in path.read_bytes()
    }


def test_names_stay_in_the_input_and_text_reaches_no_log_history_or_report(finished):
    assert files_with("RealName", finished) == {"in"}
    assert "RealName" not in str(contents(finished))
    for path in (finished / "lake").rglob("*.parquet"):
        assert "RealName" not in pd.read_parquet(path).to_csv(), path
    for shared in (".polar/dagster", ".polar/dbt/target", "lake/_stamps"):
        assert not files_with("secretphrase", finished / shared)
    report = (finished / "report.html").read_text()
    assert "secretphrase" not in report
    assert not any(author in report for (author,) in query(finished, "select author from comments"))


def test_the_key_is_private_and_outside_the_warehouse(finished):
    key = finished / "pseudonym.key"
    assert key.stat().st_mode & 0o077 == 0
    assert files_with(key.read_text(), finished) == {"pseudonym.key"}


def test_the_default_export_holds_aggregates_only(finished, tmp_path):
    polar("export", finished, tmp_path / "out")
    names = {path.stem for path in (tmp_path / "out").iterdir()}
    assert {"polarization_scores", "language_features", "findings", "ingest_audit"} <= names
    assert not names & {"comments", "stance_edges", "comment_scores", "user_camps", "user_sides"}
    scores = pd.read_csv(tmp_path / "out" / "polarization_scores.csv")
    assert scores["n_replies"].tolist() == [150] * 6
    assert set(scores["month"]) == {"2020-01-01", "2020-02-01", "2020-03-01"}


def test_an_export_holds_no_table_or_column_that_a_user_has_added(study, tmp_path):
    with duckdb.connect(study / "warehouse.duckdb") as db:
        db.execute("create table notes as select body as text from comments")
        db.execute("create view quotes as select body as text from comments")
        db.execute("alter table findings add column example varchar default 'secretphrase'")
    written = export(Study.open(study), tmp_path / "out", "csv", per_user=True, graphs=False)
    assert {path.stem for path in written} == {*AGGREGATE_TABLES, *PER_USER_TABLES}
    assert not files_with("secretphrase", tmp_path / "out")


def test_the_allowlist_has_every_table_without_posts_and_none_with_them():
    columns = {name: set(table.column_names) for name, table in warehouse_tables().items()}
    without_posts = {name for name in columns if not columns[name] & POST_COLUMNS}
    with_authors = {name for name in without_posts if columns[name] & AUTHOR_COLUMNS}
    assert (set(AGGREGATE_TABLES), set(PER_USER_TABLES)) == (
        without_posts - with_authors,
        with_authors,
    )


def test_names_in_the_camp_words_stay_in_the_warehouse(study, tmp_path):
    rows = posts("2020-01")
    for row in rows[::2]:  # one camp
        row["body"] += " Brexit, says margaret to Raghunathan"
    rows.append(rows[0] | {"id": "old", "author": "MARGaret", "created_at": "2019-06-01"})
    write_table(study / "in" / "2020-01.csv", rows)
    change_settings(study, **{"from": "2020-01"})
    run(study)
    words = dict(query(study, "select word, is_shareable from camp_words"))
    assert [words[word] for word in ("brexit", "margaret", "raghunathan")] == [True, False, False]

    out = tmp_path / "out"
    export(Study.open(study), out / "tables", "csv", per_user=True, graphs=True)
    results.report(study, figures=out / "figures")
    shutil.copy(study / "report.html", out)
    assert files_with("brexit", out) == {"tables", "figures", "report.html"}
    assert not files_with("margaret", out) and not files_with("raghunathan", out)


def test_a_post_removed_from_the_input_is_in_no_file_after_the_next_run(study):
    def find_files_with_the_post():
        for path in filter(Path.is_file, study.rglob("*")):
            content = path.read_bytes().decode("latin-1")
            if path.suffix == ".parquet":
                content = pd.read_parquet(path).to_csv()
            elif path.suffix == ".duckdb":
                with duckdb.connect(path, read_only=True) as db:
                    content = str(db.sql("from comments").fetchall())
            if "m02n150" in content:
                yield path.relative_to(study).as_posix()

    assert {"lake/stance_edges/2020-02.parquet", "warehouse.duckdb"} < {*find_files_with_the_post()}
    write_table(study / "in" / "2020-02.csv", posts("2020-02")[:-1])
    run(study, months=["2020-01"], until="stance_edges")  # February is not computed again
    assert list(find_files_with_the_post()) == []
    assert run(study, months=["2020-01"], until="stance_edges") == []


@pytest.mark.parametrize("name", ["study [1]", "what?", "a*b", "100%25 #2"])
def test_telemetry_is_off_for_any_path(tmp_path, name):
    study = Study.open(new_study(tmp_path / name))
    with dg.DagsterInstance.from_config(str(dagster_home(study))) as instance:
        assert not instance.telemetry_enabled
    assert (study.state / "dagster" / "history" / "runs.db").exists()


def test_an_export_never_mixes_with_other_files(finished, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(PolarError, match="not an empty folder"):
        export(Study.open(finished), tmp_path, "csv", per_user=False, graphs=False)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_the_fullest_export_of_a_study_with_real_names_identifies_nobody(study, tmp_path):
    hostile = ["=1+1", "<script>alert(1)</script>\x07"]
    escaped = "<script>alert(1)</script>\\x07"
    rows = [post for community in hostile for post in posts("2020-01", community)]
    write_table(study / "hostile.csv", rows)
    change_settings(
        study, files=["hostile.csv"], privacy={"pseudonymize": False}, language={"features": []}
    )
    run(study)
    assert query(study, "select min(author) from user_sides") == [("RealName0",)]
    assert not re.search("<script>|\x07", (study / "report.html").read_text())

    out = tmp_path / "out"
    written = export(Study.open(study), out, "csv", per_user=True, graphs=True)
    for path in written:
        assert not re.search(r"RealName|secretphrase|m01n\d|2020-01-1\d", path.read_text()), path
    with (out / "user_sides.csv").open() as stream:
        sides = list(csv.DictReader(stream))
    assert {row["community"] for row in sides} == {"'=1+1", escaped}

    graphs = [nx.read_graphml(path) for path in sorted((out / "graphs").iterdir())]
    assert {graph.graph["community"] for graph in graphs} == {hostile[0], escaped}
    assert set(graphs[0]) == {row["author"] for row in sides}
    n_edges = query(
        study, "select distinct n_edges from polarization_scores where weights = 'continuous'"
    )
    assert [(graphs[0].number_of_edges(),)] == n_edges
    assert {sign for *_, sign in graphs[0].edges(data="sign")} == {-1, 1}

    export(Study.open(study), tmp_path / "parquet", "parquet", per_user=False, graphs=False)
    exact = pd.read_parquet(tmp_path / "parquet" / "polarization_scores.parquet")
    assert set(exact["community"]) == set(hostile)


def test_switching_pseudonyms_on_leaves_no_name_in_the_study(study):
    change_settings(study, privacy={"pseudonymize": False})
    run(study, until="comments")
    change_settings(study, privacy={"pseudonymize": True})
    run(study, until="comments")
    assert len(list((study / ".polar" / "snapshots").iterdir())) == 1
    assert files_with("RealName", study) == {"in"}
