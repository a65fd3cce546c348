"""Dagster assets for the dbt models: staging before the monthly assets, and marts after them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import dagster as dg
import orjson
from dagster_dbt import (
    DagsterDbtTranslator,
    DagsterDbtTranslatorSettings,
    DbtCliResource,
    dbt_assets,
)
from packaging.version import Version

from polar_assets.dbt_workspace import DBT, prepare_build, working_copy
from polar_assets.files import read_json, write_json
from polar_assets.inputs import RAW
from polar_assets.lake import Lake, count_rows
from polar_assets.orchestration.python_assets import schema_metadata
from polar_assets.orchestration.session import Session
from polar_assets.publication import MARTS, Publication
from polar_assets.study import Study
from polar_assets.tables import mart_sources, marts
from polar_core.errors import PolarError


class Translator(DagsterDbtTranslator):
    """Names a source like the asset that writes it, and a mart ``marts/<name>``."""

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        name = dbt_resource_props["name"]
        if name == "selection":  # the settings that go with the input, and no asset of their own
            return dg.AssetKey(RAW)
        return dg.AssetKey([MARTS, name] if _is_mart(dbt_resource_props) else name)

    def get_description(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return dbt_resource_props["description"]

    def get_metadata(self, dbt_resource_props: Mapping[str, Any]) -> Mapping[str, Any]:
        metadata = super().get_metadata(dbt_resource_props)
        if _is_mart(dbt_resource_props):
            return {**metadata, **schema_metadata(marts()[dbt_resource_props["name"]])}
        return metadata


def _is_mart(node: Mapping[str, Any]) -> bool:
    return node["resource_type"] == "model" and MARTS in node["fqn"]


class LocalDbt(DbtCliResource):
    """Saves several seconds and a network call on each build."""

    @cached_property
    def _cli_version(self) -> Version:
        # `dbt --version` would ask a package index for the newest release.
        return Version(version("dbt-core"))

    def _initialize_dbt_core_adapter(self, args: Any) -> Any:
        # The adapter only serves row counts, which the Parquet files give for less.
        return None


Result = dg.MaterializeResult | dg.AssetCheckResult


@dataclass(frozen=True)
class Layer:
    """A folder of dbt models. It is built whole, whatever is selected: its files must agree."""

    name: str
    folder: Path
    project: dict[str, Any]

    def build(
        self, context: dg.AssetExecutionContext, study: Study, sources: Mapping[str, list[str]]
    ) -> Iterator[Result]:
        """Build and test the models. If that fails, report the failed tests and raise."""
        folder, lake = str(self.folder), study.lake
        dbt = LocalDbt(project_dir=folder, profiles_dir=folder, dbt_executable=DBT)
        command = ["build", "--select", f"polar.{self.name}", "--no-populate-cache"]
        command += ["--indirect-selection", "buildable", "--exclude-resource-type", "unit_test"]
        passed, errors = {}, []
        with prepare_build(study, self.folder, sources):
            run = dbt.cli(command, raise_on_error=False, target_path=Path("target"), **self.project)
            for message in run.stream_raw_events():
                if message.raw_event["info"]["level"] == "error":
                    errors.append(message.raw_event["info"]["msg"].strip())
                for event in message.to_default_asset_events(**self.project):
                    if isinstance(event, dg.AssetCheckEvaluation):
                        passed[event.asset_check_key.to_user_string()] = event.passed
            succeeded = run.is_successful()
        write_json(lake.stamp_path("_dbt_tests", self.name), passed)
        if not succeeded:
            yield from (test for test in self._tests(context, lake) if not test.passed)
            raise PolarError("\n".join([f"dbt could not build the {self.name} models:", *errors]))

    def results(self, context: dg.AssetExecutionContext, lake: Lake) -> Iterator[Result]:
        """Report the selected models and tests, as the last build left them."""
        for key in context.job_def.asset_layer.asset_graph.toposorted_asset_keys:
            if key in context.selected_asset_keys:
                path = lake.path(*key.path)
                rows = {"dagster/row_count": count_rows(path)} if path.exists() else {}
                yield dg.MaterializeResult(asset_key=key, metadata=rows)
        yield from self._tests(context, lake)

    def _tests(self, context: dg.AssetExecutionContext, lake: Lake) -> list[dg.AssetCheckResult]:
        passed = read_json(lake.stamp_path("_dbt_tests", self.name))
        return [
            dg.AssetCheckResult(passed=passed[name], asset_key=key.asset_key, check_name=key.name)
            for key in context.selected_asset_check_keys
            if (name := key.to_user_string()) in passed
        ]


def dbt_definitions(study: Study) -> list[dg.AssetsDefinition]:
    folder = working_copy(study)
    settings = DagsterDbtTranslatorSettings(enable_duplicate_source_asset_keys=True)
    project: dict[str, Any] = {
        "manifest": orjson.loads((folder / "target" / "manifest.json").read_bytes()),
        "dagster_dbt_translator": Translator(settings),
    }

    @dbt_assets(select="polar.staging", name="staging", **project)
    def staging_models(
        context: dg.AssetExecutionContext, session: dg.ResourceParam[Session]
    ) -> Iterator[Result]:
        layer, ledger, lake = Layer("staging", folder, project), session.ledger(), study.lake
        if not ledger.is_ingested:
            raise PolarError(f"The inputs or their settings have changed. Materialize {RAW} first.")
        if not ledger.is_staged:
            with session.progress.task("comments and reply_pairs"):
                lake.keep_only(RAW, (file.part for file in ledger.inputs))
                write_json(lake.folder / "selection.json", ledger.selection)
                yield from layer.build(context, study, sources={})
                ledger.seal_staging()
        yield from layer.results(context, lake)

    @dbt_assets(select="polar.marts", name=MARTS, **project)
    def mart_models(
        context: dg.AssetExecutionContext, session: dg.ResourceParam[Session]
    ) -> Iterator[Result]:
        layer, ledger, lake = Layer(MARTS, folder, project), session.ledger(), study.lake
        publication = Publication(ledger)
        publication.require_sound()
        if not all(map(publication.has_mart, marts())):
            with session.progress.task(MARTS):
                sources = {table for name in marts() for table in mart_sources(name)}
                (lake.folder / MARTS).mkdir(exist_ok=True)
                yield from layer.build(context, study, {t: ledger.ready_parts(t) for t in sources})
                for name in marts():
                    lake.seal(MARTS, name, publication.mart_recipe(name))
        yield from layer.results(context, lake)

    return [staging_models, mart_models]
