"""The one factory that builds a study's Dagster definitions."""

from datetime import date, datetime

import dagster as dg

from polar_assets.assets import ASSETS, CHECKS
from polar_assets.ledger import Ledger
from polar_assets.months import month_range, shift
from polar_assets.orchestration import python_assets
from polar_assets.orchestration.dbt_assets import dbt_definitions
from polar_assets.orchestration.session import session_resource
from polar_assets.progress import Progress
from polar_assets.study import Study

FUTURE_MONTHS = 1200


def build_definitions(study: Study, progress: Progress | None = None) -> dg.Definitions:
    months = Ledger(study).months
    partitions = dg.MonthlyPartitionsDefinition(
        start_date=f"{months[0]}-01",
        end_date=f"{shift(months[-1], 1)}-01",
        end_offset=FUTURE_MONTHS,  # or a month would have no partition until it is over
        # The UI's plots count months back from today, whatever the end date, unless told so.
        exclusions=[
            datetime.fromisoformat(f"{month}-01T00:00Z")
            for month in month_range(months[-1], f"{date.today().year + 1}-12")[1:]
        ],
    )
    return dg.Definitions(
        assets=[
            python_assets.raw_comments,
            *dbt_definitions(study),
            *(python_assets.step_asset(asset, partitions) for asset in ASSETS),
            python_assets.warehouse,
            python_assets.report,
        ],
        asset_checks=[python_assets.step_check(check) for check in CHECKS],
        resources={"session": session_resource(study, progress)},
        # One process loads each model once, and costs a third of the CPU time.
        executor=dg.in_process_executor,
    )
