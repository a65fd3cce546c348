"""A small labelled forum with planted camps, and ways to run polar on it."""

import csv
import os
import random
import subprocess
import sys
import tomllib
from pathlib import Path

import duckdb
import tomli_w

from polar_assets.progress import Progress
from polar_assets.running import run_study
from polar_assets.study import Study

POLAR = Path(sys.executable).with_name("polar")
MONTHS = ["2020-01", "2020-02", "2020-03"]
N_USERS, N_REPLIES = 30, 150
WORDS = ["trams are absolutely vital", "buses are rather slow", "cars are very loud", "walk more"]


def posts(month, community="town"):
    """One month of a thread in which odd and even users are opposed, nine times out of ten."""
    rng = random.Random(month)
    rows = []
    for n in range(N_REPLIES + 1):
        user = n % N_USERS
        parent = rng.choice([p for p in range(n) if p % N_USERS != user]) if n else None
        agrees = n and ((user - parent) % 2 == 0) == (rng.random() < 0.9)
        rows.append(
            {
                "community": community,
                "id": f"m{month[5:]}n{n}",
                "parent_id": f"m{month[5:]}n{parent}" if n else "",
                "author": f"RealName{user}",
                "created_at": f"{month}-{13 + n // 24} {n % 24:02}:00:00",
                "body": f"I say that {rng.choice(WORDS)}, secretphrase{n}",
                "label": ("agree" if agrees else "disagree") if n else "",
            }
        )
    return rows


def write_table(path, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding=encoding) as stream:
        writer = csv.DictWriter(stream, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def new_study(folder, **settings):
    for month in MONTHS:
        write_table(folder / "in" / f"{month}.csv", posts(month))
    defaults = {
        "name": "small",
        "files": ["in/*.csv"],
        "stance": {"source": "labels"},
        "language": {"features": ["scalar"]},
    }
    (folder / "polar.toml").write_text(tomli_w.dumps(defaults | settings))
    return folder


def change_settings(folder, **settings):
    path = folder / "polar.toml"
    path.write_text(tomli_w.dumps(tomllib.loads(path.read_text()) | settings))


def run(folder, **options):
    """Run the study in this process, and return the names of the tasks that had work to do."""
    lines = []
    run_study(Study.open(folder), Progress(lines.append), **options)
    return [line.split(":")[0] for line in lines if ": done in " in line]


def polar(*arguments, status=0, program=POLAR, cwd=None, **environment):
    command = [program, *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def query(folder, sql):
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as db:
        return db.sql(sql).fetchall()


def months_in(folder, table):
    found = query(folder, f"select distinct strftime(month, '%Y-%m') from {table} order by all")
    return [month for (month,) in found]


def contents(folder):
    """Every table of the warehouse, with its rows in order."""
    return {t: query(folder, f"from {t} order by all") for (t,) in query(folder, "show tables")}


def written(folder):
    """When each month of each table in the lake was written."""
    files = (folder / "lake").glob("*/????-??.parquet")
    return {(path.parent.name, path.stem): path.stat().st_mtime_ns for path in files}
