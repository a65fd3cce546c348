"""What the warehouse should hold now, and whether the marts, warehouse and report do."""

import json
from dataclasses import dataclass
from functools import cached_property, reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any

from polar_assets.assets import ASSET_OF, CHECKS
from polar_assets.files import code_digest, digest_of, verify_record
from polar_assets.lake import STAGED, WHOLE
from polar_assets.ledger import LIBRARIES, Ledger
from polar_assets.settings import FORMAT, fields
from polar_assets.tables import DBT_PROJECT, mart_sources, marts
from polar_core.errors import PolarError

MARTS = "marts"
REPORT_CODE = Path(__file__).with_name("report")
PACKAGES = ("polar-discourse", "dagster", "dbt-core", "duckdb", *LIBRARIES)
# Paths, addresses and user names say nothing of the method, and should not travel with results.
PRIVATE_SETTINGS = {"files", "bots", "compute.scheduler", "language.lexicons"}


@dataclass(frozen=True)
class Publication:
    ledger: Ledger

    def require_sound(self) -> None:
        """Refuse to publish from unread inputs, or with measures that fail on planted graphs."""
        self.ledger.require_staged()
        vetoes = tuple(check for check in CHECKS if check.blocking and not check.monthly)
        for problem in self.ledger.problems(vetoes):
            raise PolarError(
                f"The blocking check {problem.check.name} failed, so nothing was published: "
                f"{problem.message}"
            )

    def _digests(self, tables: list[str]) -> dict[str, dict[str, str]]:
        return {
            table: {
                part: self.ledger.digest(table, part) for part in self.ledger.ready_parts(table)
            }
            for table in tables
        }

    def mart_recipe(self, name: str) -> str:
        return digest_of(self._digests(["comments", *mart_sources(name)]), code_digest(DBT_PROJECT))

    def has_mart(self, name: str) -> bool:
        return self.ledger.stamp(MARTS, name).get("recipe") == self.mart_recipe(name)

    @cached_property
    def recipe(self) -> str:
        tables = self._digests([*STAGED, *ASSET_OF])
        return digest_of(tables, self.provenance, code_digest(DBT_PROJECT))

    @property
    def has_warehouse(self) -> bool:
        return self.ledger.study.verify_warehouse().get("recipe") == self.recipe

    @property
    def report_recipe(self) -> str:
        return digest_of(self.recipe, code_digest(REPORT_CODE))

    @property
    def has_report(self) -> bool:
        study = self.ledger.study
        stamp = verify_record(study.lake.stamp_path("report"), study.report)
        return stamp.get("recipe") == self.report_recipe

    @property
    def pending(self) -> list[str]:
        """Which of the marts, the warehouse and the report are out of date."""
        if not self.has_warehouse:
            stale_marts = [f"{MARTS}/{name}" for name in marts() if not self.has_mart(name)]
            return [*stale_marts, "warehouse", "report"]
        return [] if self.has_report else ["report"]

    @cached_property
    def provenance(self) -> dict[str, list[tuple[Any, ...]]]:
        """The rows of the tables that say how the warehouse was made, and what it leaves out."""
        return {
            "study_info": self._study_info(),
            "input_files": [
                (file.name, file.file["sha256"], file.n_bytes) for file in self.ledger.inputs
            ],
            "check_results": self._check_results(),
            "unpublished_months": [
                (table, _date(part), status)
                for table, asset in ASSET_OF.items()
                for part in self.ledger.parts(asset)
                if (status := self.ledger.status(table, part)) != "ready"
            ],
        }

    def _study_info(self) -> list[tuple[Any, ...]]:
        study, models = self.ledger.study, self.ledger.parameters.models
        facts = {
            "name": study.name,
            "format": str(FORMAT),
            "first_month": self.ledger.months[0],
            "last_month": self.ledger.months[-1],
            "synthetic": json.dumps(study.settings.synthetic),
        }
        values = study.settings.model_dump(by_alias=True)
        return [
            *(("study", name, value) for name, value in facts.items()),
            *(("version", package, version(package)) for package in PACKAGES),
            *(("model", t, f"{m.name}@{m.revision}") for t, m in models.items()),
            *(
                ("setting", name, json.dumps(reduce(dict.__getitem__, name.split("."), values)))
                for name, _ in fields()
                if name not in PRIVATE_SETTINGS and not name.endswith("model")
            ),
        ]

    def _check_results(self) -> list[tuple[Any, ...]]:
        rows: list[tuple[Any, ...]] = []
        for check in CHECKS:
            which = (check.name, check.table, check.blocking)
            problems = list(self.ledger.problems((check,)))
            rows += [(*which, False, _date(problem.part), problem.message) for problem in problems]
            if not problems and self.ledger.examined(check):
                rows.append((*which, True, None, None))
        return rows


def _date(part: str) -> str | None:
    return None if part == WHOLE else f"{part}-01"
