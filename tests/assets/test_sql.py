import hashlib
import re
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import pytest

from polar_assets.cli import results
from polar_core.errors import PolarError
from tests.assets.studies import change_settings, contents, polar, query, run

COOKBOOK = Path(__file__).parents[2] / "docs" / "sql.md"
RECIPES = re.findall(r"```sql\n(.*?)```", COOKBOOK.read_text(), re.DOTALL)


def test_every_table_and_column_has_a_comment_and_none_is_a_view(finished):
    assert query(finished, "from duckdb_views() where not internal") == []
    for objects in ("duckdb_tables()", "duckdb_columns()"):
        comments = query(finished, f"select comment from {objects} where not internal")
        assert comments and all(comment for (comment,) in comments)


def test_duckdb_1_0_can_read_the_file(finished):
    header = (finished / "warehouse.duckdb").read_bytes()[8:20]
    assert (header[:4], int.from_bytes(header[4:], "little")) == (b"DUCK", 64)


@pytest.mark.parametrize("recipe", RECIPES, ids=range(len(RECIPES)))
def test_each_cookbook_query_finds_rows(finished, recipe):
    assert query(finished, recipe)


def test_csv_is_a_header_and_rows_and_nothing_else(finished):
    sql = "select month, 'a,\"b\"' as t, null as n, 0.1::double as x from language_features limit 1"
    printed = polar("sql", finished, sql, "--csv")
    assert (printed.stdout, printed.stderr) == ('month,t,n,x\n2020-01-01,"a,""b""",,0.1\n', "")


def test_a_pivot_counts_as_a_query(finished, capsys):
    results.sql(finished, "pivot stance_edges on month using count(*) group by community", csv=True)
    assert capsys.readouterr().out.splitlines()[1] == "town,150,150,150"


@pytest.mark.parametrize(
    "statement",
    [
        "delete from comments",
        "select 1; drop table findings",
        "explain analyze delete from comments",
        "copy (select 1) to '{warehouse}'",
        "explain analyze copy (select 1) to '{warehouse}'",
        "detach warehouse; attach '{warehouse}' as w; drop table w.findings",
    ],
)
def test_polar_sql_cannot_change_the_warehouse(study, statement):
    warehouse = (study / "warehouse.duckdb").resolve()
    before = warehouse.read_bytes()
    with pytest.raises((PolarError, duckdb.Error)):
        results.sql(study, statement.format(warehouse=warehouse))
    assert warehouse.read_bytes() == before


def test_an_open_shell_blocks_neither_queries_nor_runs(study):
    script = "import duckdb, sys; db = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", script, study / "warehouse.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        shell.stdout.readline()
        assert "450" in polar("sql", study, "select count(*) from stance_edges").stdout
        change_settings(study, name="renamed")
        assert "warehouse" in run(study)
        assert ("study", "name", "renamed") in contents(study)["study_info"]
        shell.communicate(b"\n")


def test_queries_during_a_run_see_the_old_warehouse_or_the_new_one(study):
    change_settings(study, to="2020-02")
    seen, running = [], True

    def watch():
        counts = "select (select count(*) from stance_edges), count(*) from polarization_scores"
        while running:
            try:
                seen.extend(query(study, counts))
            except duckdb.Error as error:
                seen.append(error)
            pause.wait(0.1)

    pause, watcher = threading.Event(), threading.Thread(target=watch)
    watcher.start()
    try:
        polar("run", study)
    finally:
        running = False
        watcher.join()
    assert set(seen) == {(450, 6), (300, 4)}


def test_the_warehouse_records_how_it_was_made(finished):

    info = {(kind, name): value for kind, name, value in query(finished, "from study_info")}
    assert info["study", "format"] == "1"
    assert info["version", "duckdb"] == duckdb.__version__
    assert info["setting", "stance.source"] == '"labels"'
    hashes = {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in (finished / "in").iterdir()
    }
    assert dict(query(finished, "select source, sha256 from input_files")) == hashes


def test_monthly_camps_keep_the_meaning_of_the_sides(finished):
    agreement = """
        select avg((user_camps.camp = user_sides.camp)::int)
        from user_camps inner join user_sides using (community, author) group by month
    """
    assert [share > 0.85 for (share,) in query(finished, agreement)] == [True] * 3
