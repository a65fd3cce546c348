"""``polar run``: find what is missing or stale, and have Dagster materialize it."""

import difflib
from functools import cache
from typing import TYPE_CHECKING

from polar_assets.assets import ASSET_OF, ASSETS
from polar_assets.inputs import RAW
from polar_assets.lake import STAGED, WHOLE
from polar_assets.ledger import Ledger
from polar_assets.months import name_months, spans
from polar_assets.progress import Progress
from polar_assets.publication import MARTS, Publication
from polar_assets.step import Asset
from polar_assets.study import Study
from polar_assets.tables import mart_sources, marts
from polar_core.errors import PolarError

if TYPE_CHECKING:
    from polar_assets.orchestration.headless import Runner


def run_study(
    study: Study, progress: Progress, months: list[str] | None = None, until: str | None = None
) -> Ledger:
    """Bring the study up to date and publish it. The result tells which checks failed."""
    wanted = assets_until(until)

    @cache
    def dagster() -> Runner:  # takes seconds to load, so only when there is work
        from polar_assets.orchestration.headless import Runner

        return Runner(study, progress)

    with study.locked(progress.tell):
        ledger = Ledger(study)
        ledger.check_settings()
        if not ledger.is_ingested:
            dagster().ingest()
            ledger = Ledger(study)
        months = _chosen_months(ledger, months)
        if not ledger.is_staged:
            dagster().stage()
            ledger = Ledger(study)
        if _next_batch(ledger, wanted, months):
            from polar_assets.estimate import announce_scoring_time

            announce_scoring_time(ledger, wanted, months, progress)
        # A failed check stops Dagster's run. The next batch goes on with what it does not touch.
        tried = []
        while batch := _next_batch(ledger, wanted, months):
            if batch in tried:
                raise PolarError("The study changed while it ran. Run it again.")
            tried.append(batch)
            dagster().materialize(*batch)
            ledger = Ledger(study)
        Publication(ledger).require_sound()
        if pending := Publication(ledger).pending:
            dagster().materialize(pending)
            ledger = Ledger(study)
        return ledger


def assets_until(name: str | None) -> list[Asset]:
    """The Python assets that a table needs, itself included, in the order in which they run."""
    if name in (None, MARTS, "warehouse", "report"):
        return list(ASSETS)
    if name in (RAW, *STAGED):
        return []
    if name not in ASSET_OF:
        known = [RAW, *STAGED, *ASSET_OF, MARTS, "warehouse", "report"]
        nearest = difflib.get_close_matches(str(name), known, n=1, cutoff=0)[0]
        raise PolarError(f"There is no asset named {name}. The nearest is {nearest}.")
    needed = set(mart_sources(name) if name in marts() else [name])
    for asset in reversed(ASSETS):
        if needed & set(asset.tables):
            needed |= set(asset.inputs)
    return [asset for asset in ASSETS if needed & set(asset.tables)]


def _chosen_months(ledger: Ledger, months: list[str] | None) -> list[str]:
    if outside := [month for month in months or [] if month not in ledger.months]:
        raise PolarError(
            f"{name_months(outside)} lies outside the study, which covers "
            f"{name_months(ledger.months)}. Change --months, or from and to in polar.toml."
        )
    return months or ledger.months


def _next_batch(
    ledger: Ledger, assets: list[Asset], months: list[str]
) -> tuple[list[str], tuple[str, str] | None] | None:
    """The tables for the next run, and its first and last month. Monthly assets come first."""
    monthly = {asset: ledger.pending(asset, months) for asset in assets if asset.monthly}
    due = {month for pending in monthly.values() for month in pending}
    if due:
        # A run covers the same months for all of its assets, so a failed month runs by itself.
        failed = {
            m for m in months if any(ledger.status(a.name, m) == "failed_check" for a in monthly)
        }
        stretches = spans([m for m in months if m not in failed]) + [(m, m) for m in sorted(failed)]
        chosen = next(found for a, b in stretches if (found := {m for m in due if a <= m <= b}))
        tables = [
            t for asset, pending in monthly.items() if chosen & set(pending) for t in asset.tables
        ]
        return tables, (min(chosen), max(chosen))
    whole = [asset for asset in assets if not asset.monthly and ledger.pending(asset, [WHOLE])]
    return ([table for asset in whole for table in asset.tables], None) if whole else None
