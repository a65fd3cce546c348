import dagster as dg
import pytest

from polar_assets.assets import ASSETS
from polar_assets.orchestration.automation import build_automation
from polar_assets.orchestration.definitions import build_definitions
from polar_assets.running import assets_until
from polar_assets.study import Study
from tests.assets.studies import change_settings, new_study

MONTHLY = {
    *("stance_edges", "polarization_scores", "user_camps", "comment_scores"),
    *("lexicon_features", "language_features", "mechanism_counts", "ablation_effects"),
}


@pytest.fixture(scope="module")
def definitions(tmp_path_factory):
    study = Study.open(new_study(tmp_path_factory.mktemp("graph")))
    return dg.Definitions.merge(build_definitions(study), build_automation(study))


@pytest.fixture(scope="module")
def nodes(definitions):
    return {n.key.to_user_string(): n for n in definitions.resolve_asset_graph().asset_nodes}


@pytest.mark.parametrize(
    ("asset", "parents"),
    [
        ("raw_comments", ""),
        ("comments", "raw_comments stg_fates"),
        ("reply_pairs", "raw_comments stg_pairs"),
        ("stance_edges", "reply_pairs"),
        ("polarization_scores", "stance_edges"),
        ("user_camps", "stance_edges"),
        ("comment_scores", "comments"),
        ("language_features", "comment_scores lexicon_features"),
        (
            "forecast_results",
            "polarization_scores pooled_alignment capture_methods language_features",
        ),
        ("synthetic_benchmarks", ""),
        ("marts/polarization_scores", "comments polarization_scores pooled_alignment"),
        ("report", "warehouse"),
    ],
)
def test_assets_read_what_the_design_says(nodes, asset, parents):
    assert {key.to_user_string() for key in nodes[asset].parent_keys} == set(parents.split())


def test_everything_leads_to_the_report(definitions, nodes):
    graph = definitions.resolve_asset_graph()
    upstream = dg.AssetSelection.assets("report").upstream().resolve(graph)
    assert set(nodes) - {key.to_user_string() for key in upstream} == set()


def test_the_month_is_the_only_partition_and_the_last_one_is_included(nodes):
    assert {name for name, node in nodes.items() if node.partitions_def} == MONTHLY
    keys = nodes["stance_edges"].partitions_def.get_partition_keys()
    assert keys == ["2020-01-01", "2020-02-01", "2020-03-01"]


def test_a_month_that_is_not_over_has_a_partition(tmp_path):
    change_settings(new_study(tmp_path), to="2090-01")
    graph = build_definitions(Study.open(tmp_path)).resolve_asset_graph()
    months = graph.get(dg.AssetKey("stance_edges")).partitions_def
    assert months.get_partition_keys()[-1] == "2090-01-01"


def test_assets_are_grouped_and_described_and_tables_show_their_columns(nodes):
    for name, node in nodes.items():
        assert node.description and node.group_name != "default", name
        if name not in ("warehouse", "report") and not name.startswith("stg_"):
            columns = node.metadata["dagster/column_schema"].columns
            assert columns and all(column.description for column in columns), name


def test_only_the_publishing_sensor_starts_switched_on(definitions):
    dg.Definitions.validate_loadable(definitions)
    statuses = {sensor.name: sensor.default_status.value for sensor in definitions.sensors}
    assert statuses == {"new_files": "STOPPED", "publish_after_runs": "RUNNING"}


def test_each_asset_is_listed_after_its_inputs():
    made = {"comments", "reply_pairs", "capture_methods", "author_name_hashes"}
    for asset in ASSETS:
        assert set(asset.inputs) <= made, asset.name
        made |= set(asset.tables)


def test_until_takes_all_that_the_warehouse_table_needs():
    names = [asset.name for asset in assets_until("polarization_scores")]
    assert names == ["stance_edges", "polarization_scores", "pooled_alignment"]
