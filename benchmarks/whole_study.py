"""The demo and the r/Brexit study from nothing, the quick commands, and Dagster's overhead.

Usage: whole_study.py [FOLDER], where a folder keeps the two studies.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import dagster as dg
from data_folder import DATA
from timed_command import polar, print_costs

from polar_assets.assets import ASSETS
from polar_assets.orchestration.headless import Runner
from polar_assets.progress import Progress
from polar_assets.study import Study

ANALYSES = (
    *("associations", "forecast_results", "mechanism_counts", "edge_mechanisms", "threshold_sweep"),
    *("ablation_effects", "ablation_results", "camp_words", "findings"),
)
STRUCTURE = (
    *("polarization_scores", "user_camps", "user_sides", "pooled_alignment", "period_scores"),
    *("camp_counts", "measure_agreement"),
)


def without(study: Path, tables: tuple[str, ...]) -> Path:
    for table in tables:
        shutil.rmtree(study / "lake" / table)
    return study


def overhead_per_month(study: Path) -> float:
    """Backfill all monthly assets while they are fresh, so that only orchestration is timed."""
    runner = Runner(Study.open(study), Progress(print))
    tables = [table for asset in ASSETS if asset.monthly for table in asset.tables]
    runner.materialize(tables, ("2018-12", "2021-05"))
    (record,) = runner.instance.get_run_records(dg.RunsFilter(), limit=1)
    return (record.end_time - record.create_timestamp.timestamp()) / 30


def main(folder: Path) -> None:
    demo, brexit = folder / "demo", folder / "brexit"
    pairs = DATA / "debagreement" / "labeled_pairs.csv"
    scope = ["--community", "Brexit", "--from", "2018-12", "--to", "2021-05"]
    costs = {
        "`polar demo`": polar("demo", demo),
        "`polar init`, r/Brexit": polar("init", brexit, pairs, *scope),
        "`polar run`, r/Brexit with all three models": polar("run", brexit),
        "Its structural assets alone": polar("run", without(brexit, STRUCTURE)),
    }
    (brexit / "report.html").unlink()
    costs["Its analyses and report alone"] = polar("run", without(brexit, ANALYSES))
    costs["`polar run` with nothing to do"] = polar("run", brexit)
    costs["`polar sql`"] = polar("sql", brexit, "from polarization_scores")
    costs["`polar --help`"] = polar("--help")
    print_costs(costs)
    print(f"\nOrchestration in a backfill: {overhead_per_month(brexit):.2f} s a month")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
