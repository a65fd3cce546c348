"""What in a study's lake is up to date, and what may be published.

A part's *recipe* hashes the code, the parameters and the contents of the parts that it is made
from. It is fresh while its stamp holds that recipe. Contents are compared, never times, so a
result that comes out the same makes nothing stale, and a copied study stays fresh.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import polar_core
from polar_assets.assets import ASSET_OF, CHECKS
from polar_assets.files import code_digest, digest_of, read_json, write_json
from polar_assets.inputs import RAW, Input, find_inputs, get_valid_range, study_months
from polar_assets.lake import STAGED, WHOLE, MonthlyFrames
from polar_assets.parameters import Parameters
from polar_assets.step import Asset, Check, Step
from polar_assets.study import Study
from polar_assets.tables import DBT_PROJECT
from polar_core.errors import PolarError

Status = Literal["ready", "missing", "stale", "failed_check"]

SCIENCE = (
    Path(polar_core.__file__).parent,
    Path(__file__).with_name("assets"),
    DBT_PROJECT / "models" / "lake",
)
# The warehouse records their versions, so results from other versions must not stay in it.
LIBRARIES = (
    *("numba", "numpy", "pandas", "scikit-learn", "scipy", "statsmodels", "torch", "transformers"),
)


@cache
def _science_digest() -> str:
    return digest_of(code_digest(*SCIENCE), [version(library) for library in LIBRARIES])


@dataclass(frozen=True)
class Problem:
    check: Check
    part: str
    message: str


class Ledger:
    """The state of a study at one moment. Make a new one after writing to the lake."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.lake = study.lake
        self.parameters = Parameters(study)
        self._statuses: dict[tuple[str, str], Status] = {}
        self._stamps: dict[tuple[str, str], dict[str, Any]] = {}
        self._step_digests: dict[Step, str] = {}

    def check_settings(self) -> None:
        """Raise now if a model or a lexicon cannot be found, and not after hours of other work."""
        for asset in ASSET_OF.values():
            self.arguments(asset)

    @cached_property
    def inputs(self) -> list[Input]:
        return find_inputs(self.study)

    @cached_property
    def months(self) -> list[str]:
        return study_months(self.study, [file.survey for file in self.inputs])

    @property
    def selection(self) -> dict[str, str]:
        """The settings that the staging models read."""
        first_valid, last_valid = get_valid_range(self.study, [file.survey for file in self.inputs])
        return {
            "first_valid_month": f"{first_valid}-01",
            "last_valid_month": f"{last_valid}-01",
            "first_month": f"{self.months[0]}-01",
            "last_month": f"{self.months[-1]}-01",
            "stance_source": self.study.settings.stance.source,
        }

    @cached_property
    def is_ingested(self) -> bool:
        return all(file.is_read for file in self.inputs)

    @cached_property
    def staging_recipe(self) -> str:
        raw = sorted(self.digest(RAW, file.part) for file in self.inputs)
        return digest_of(raw, self.selection, code_digest(DBT_PROJECT / "models" / "staging"))

    @cached_property
    def is_staged(self) -> bool:
        return self.is_ingested and all(
            self.stamp(table).get("recipe") == self.staging_recipe for table in STAGED
        )

    def seal_staging(self) -> None:
        """Stamp what dbt has built, with each month's size and hash."""
        months = {
            f"{row.table_name} {row.month:%Y-%m}": (row.n_rows, row.digest)
            for row in self.lake.read("month_digests", [WHOLE]).itertuples()
        }
        for table in STAGED:
            facts = {"months": months} if table == "month_digests" else {}
            self.lake.seal(table, WHOLE, self.staging_recipe, **facts)

    def require_staged(self) -> None:
        if not self.is_staged:
            raise PolarError(
                "The inputs have not been read since they or their settings changed. "
                "Materialize the ingest group (raw_comments to reply_pairs) first."
            )

    def stamp(self, table: str, part: str = WHOLE) -> dict[str, Any]:
        if (table, part) not in self._stamps:
            self._stamps[table, part] = self.lake.stamp(table, part)
        return self._stamps[table, part]

    def digest(self, table: str, part: str = WHOLE) -> str:
        """The hash of a part's contents."""
        if table in STAGED and part != WHOLE:
            return self._staged_month(table, part)[1]
        return self.stamp(table, part)["file"]["sha256"]

    def n_rows(self, table: str, month: str) -> int:
        """How many rows a staged table has in a month."""
        return self._staged_month(table, month)[0]

    def _staged_month(self, table: str, month: str) -> tuple[int, str]:
        return self.stamp("month_digests")["months"].get(f"{table} {month}", (0, ""))

    def parts(self, step: Step) -> list[str]:
        return self.months if step.monthly else [WHOLE]

    def ready_parts(self, table: str) -> list[str]:
        parts = [WHOLE] if table in STAGED else self.parts(ASSET_OF[table])
        return [part for part in parts if self.status(table, part) == "ready"]

    def sources(self, step: Step, part: str) -> dict[str, list[str]]:
        """The parts that a step reads. One of the whole study takes the months that are ready."""
        if step.monthly:
            return {table: [part] for table in step.inputs}
        return {
            table: self.ready_parts(table) if _is_monthly(table) else [WHOLE]
            for table in step.inputs
        }

    def obstacles(self, step: Step, part: str) -> dict[str, Status]:
        """The tables that keep a step from running, each with its status."""
        return {
            table: status
            for table, parts in self.sources(step, part).items()
            for status in (self._input_status(step, table, source) for source in parts)
            if status != "ready"
        }

    def _input_status(self, step: Step, table: str, part: str) -> Status:
        # A check must be able to examine a table that has yet to pass it.
        unchecked = isinstance(step, Check) and table == step.table
        return self._freshness(table, part) if unchecked else self.status(table, part)

    def recipe(self, step: Step, part: str) -> str:
        if step not in self._step_digests:
            arguments = self.arguments(step)
            self._step_digests[step] = digest_of(step.name, arguments, _science_digest())
        read = {
            table: {source: self.digest(table, source) for source in parts}
            for table, parts in self.sources(step, part).items()
        }
        return digest_of(self._step_digests[step], read)

    def arguments(self, step: Step) -> dict[str, Any]:
        return {name: getattr(self.parameters, name) for name in step.parameters}

    def load(self, step: Step, part: str) -> dict[str, Any]:
        """The rows of each table that a step reads."""
        return {
            table: MonthlyFrames(self.lake, table, self.months, step.columns.get(table))
            if table in step.streams
            else self.lake.read(table, parts, step.columns.get(table), categorical=step.categorical)
            for table, parts in self.sources(step, part).items()
        }

    def _freshness(self, table: str, part: str) -> Status:
        if table in STAGED:
            return "ready" if self.is_staged else "stale"
        obstacles = self.obstacles(ASSET_OF[table], part)
        if "failed_check" in obstacles.values():
            return "failed_check"
        if not self.stamp(table, part):
            # The stamp outlives a file that was damaged, or erased because it was stale.
            return "stale" if self.lake.stamp_path(table, part).exists() else "missing"
        if obstacles or self.stamp(table, part)["recipe"] != self.recipe(ASSET_OF[table], part):
            return "stale"
        return "ready"

    def get_outdated_parts(self, table: str) -> list[str]:
        """The parts of a Python asset's table that do not follow from the current inputs."""
        parts = self.parts(ASSET_OF[table])
        return [part for part in parts if self._freshness(table, part) != "ready"]

    def status(self, table: str, part: str = WHOLE) -> Status:
        """``ready`` when the part is fresh and passes its blocking checks."""
        if (table, part) not in self._statuses:
            status = self._freshness(table, part)
            guards = (check for check in CHECKS if check.blocking and check.table == table)
            if status == "ready" and any(self._verdict(check, part) for check in guards):
                status = "failed_check"
            self._statuses[table, part] = status
        return self._statuses[table, part]

    def pending(self, asset: Asset, parts: list[str]) -> list[str]:
        """The parts of an asset that are missing or stale."""
        return [
            part
            for part in parts
            if any(self.status(table, part) in ("missing", "stale") for table in asset.tables)
        ]

    def _verdict(self, check: Check, part: str) -> list[str]:
        """Run a check, unless it has already seen these very contents."""
        path, recipe = self.lake.stamp_path(f"_{check.name}", part), self.recipe(check, part)
        verdict = read_json(path)
        if verdict.get("recipe") != recipe:
            from polar_assets.calling import find_problems

            found = find_problems(check, self.load(check, part), self.arguments(check))
            verdict = {"recipe": recipe, "problems": found}
            write_json(path, verdict)
        return verdict["problems"]

    def examined(self, check: Check) -> list[str]:
        """The parts that are there for a check to examine."""
        return [part for part in self.parts(check) if not self.obstacles(check, part)]

    def problems(self, checks: tuple[Check, ...] = CHECKS) -> Iterator[Problem]:
        for check in checks:
            for part in self.examined(check):
                for message in self._verdict(check, part):
                    yield Problem(check, part, message)


def _is_monthly(table: str) -> bool:
    return table not in STAGED and ASSET_OF[table].monthly
