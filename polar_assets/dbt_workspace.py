"""A study's working copy of the dbt project, and the links through which dbt reads the lake."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from filelock import FileLock
from platformdirs import user_cache_path

from polar_assets.files import code_digest, digest_of, read_json, write_json
from polar_assets.lake import arrow_schema
from polar_assets.study import Study
from polar_assets.tables import DBT_PROJECT
from polar_core.errors import PolarError

DBT = str(Path(sys.executable).with_name("dbt"))


def working_copy(study: Study) -> Path:
    """The study's parsed copy of the dbt project."""
    wanted = {
        "digest": digest_of(code_digest(DBT_PROJECT), version("dbt-core"), version("dbt-duckdb"))
    }
    folder = study.state / "dbt"
    with FileLock(study.state / "dbt.lock"):
        is_intact = read_json(folder / "target" / "manifest.json")
        if read_json(folder / "copy.json") != wanted or not is_intact:
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(_parsed(wanted["digest"]), folder)
            write_json(folder / "copy.json", wanted)
    return folder


def _parsed(digest: str) -> Path:
    """The project, parsed once for all studies."""
    folder = user_cache_path("polar") / "dbt" / digest[:16]
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "parsed").exists():
            # By content, since an installed copy may be read-only.
            for source in DBT_PROJECT.rglob("*.*"):
                copy = folder / source.relative_to(DBT_PROJECT)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
            places = ["--project-dir", ".", "--profiles-dir", ".", "--target-path", "target"]
            command = [DBT, "parse", "--quiet", "--log-level-file", "none", *places]
            with hide_dbt_variables():
                parsing = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if parsing.returncode:
                raise PolarError(
                    f"dbt could not parse its project:\n{parsing.stdout}{parsing.stderr}"
                )
            (folder / "parsed").touch()
    return folder


@contextmanager
def prepare_build(
    study: Study, directory: Path, sources: Mapping[str, list[str]]
) -> Iterator[None]:
    """Set up the working copy in ``directory`` for one dbt build, and clean it afterwards.

    dbt gets an empty database, a link to the lake, and links to exactly the parts of the tables
    in ``sources``. The database holds comment text, so it is deleted after a failure too.
    """
    database = directory / "build.duckdb"

    def delete_build_files() -> None:
        for name in ("build.duckdb.tmp", "publishable"):
            shutil.rmtree(directory / name, ignore_errors=True)
        if (directory / "lake").is_dir(follow_symlinks=False):  # a copy that followed the link
            shutil.rmtree(directory / "lake")
        # DuckDB writes an existing file again under the prefix tmp_, and then renames it.
        incomplete_files = study.lake.folder.rglob("tmp_*.parquet")
        for path in [directory / "lake", *directory.glob("build.duckdb*"), *incomplete_files]:
            path.unlink(missing_ok=True)

    while database.exists() and _is_held(database):  # by the dbt of a run that was killed
        time.sleep(0.5)
    delete_build_files()
    try:
        (directory / "lake").symlink_to(study.lake.folder)
        for table, parts in sources.items():
            _link_parts(study, directory / "publishable" / table, table, parts)
        with hide_dbt_variables():
            yield
    finally:
        delete_build_files()


@contextmanager
def hide_dbt_variables() -> Iterator[None]:
    """Unset every ``DBT_*`` variable, since they are meant for the user's own dbt projects."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DBT_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _is_held(database: Path) -> bool:
    try:
        duckdb.connect(database, read_only=True).close()
    except duckdb.Error as error:
        return "Could not set lock" in str(error)
    return False


def _link_parts(study: Study, directory: Path, table: str, parts: list[str]) -> None:
    directory.mkdir(parents=True)
    pq.write_table(arrow_schema(table).empty_table(), directory / "empty.parquet")
    for part in parts:
        target = study.lake.path(table, part)
        (directory / target.name).symlink_to(target)
