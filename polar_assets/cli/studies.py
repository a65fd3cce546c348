"""The commands that make and run a study: ``demo``, ``init``, ``run`` and ``ui``."""

import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from polar_assets.cli.printing import console, print_table, say, tell
from polar_assets.cli.results import StudyFolder

SHOWN_COMMUNITIES = 20


def demo(study: StudyFolder = Path("demo")) -> None:
    """Build a study from a fabricated debate with planted camps, using the real models."""
    from polar_assets.demo import INTRODUCTION, demo_study

    demo_study(study)
    say(INTRODUCTION)
    run(study)


def init(
    study: StudyFolder,
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="Files, folders or quoted patterns.")
    ],
    first: Annotated[
        str | None, Option("--from", metavar="YYYY-MM", help="The first month.")
    ] = None,
    last: Annotated[
        str | None, Option("--to", metavar="YYYY-MM", help="The last month, included.")
    ] = None,
    community: Annotated[
        list[str] | None, Option(metavar="NAME", help="Keep only this one. Repeatable.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting. Repeatable.")
    ] = None,
) -> None:
    """Recognise the files and write polar.toml. An omitted month follows the data."""
    from polar_assets.creating import create_study
    from polar_assets.inputs import get_valid_range

    chosen = {"from": first, "to": last, "communities": community}
    created, found = create_study(study, files, chosen, settings or [])
    first_valid, last_valid = get_valid_range(created, [file.survey for file, _ in found])
    for file, summary in found:
        say(f"{file.name}: {summary.format}, {summary.n_records:,} records", "bold")
        say("Columns: " + ", ".join(f"{key} = {name}" for key, name in summary.columns.items()))
        spans, rows, dropped = summary.communities, [], Counter(summary.dropped)
        for name, span in spans.items():
            months = [month for month in span.month_counts if first_valid <= month <= last_valid]
            n_records = sum(span.month_counts[month] for month in months)
            dropped += Counter(impossible_time=span.n_records - n_records)
            rows.append((name, n_records, min(months, default=None), max(months, default=None)))
        print_table(["community", "records", "from", "to"], rows[:SHOWN_COMMUNITIES])
        if len(spans) > SHOWN_COMMUNITIES:
            say(f"and {len(spans) - SHOWN_COMMUNITIES:,} more. Choose with --community.")
        if dropped:
            say("Left out: " + ", ".join(f"{n:,} {why}" for why, n in dropped.items()))
        say()
    say(f"Wrote {study / 'polar.toml'}. Next: polar run {shlex.quote(str(study))}")


def run(
    study: StudyFolder,
    months: Annotated[
        str | None, Option(metavar="YYYY-MM[..YYYY-MM]", help="Compute only these months.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="ASSET", help="Compute only what this asset needs.")
    ] = None,
) -> None:
    """Compute what is missing or stale, and publish the warehouse and the report."""
    from polar_assets.cli.summary import print_summary
    from polar_assets.months import parse_range
    from polar_assets.progress import Progress, ProgressBars
    from polar_assets.running import run_study
    from polar_assets.study import Study

    progress = ProgressBars(tell, console(stderr=True)) if sys.stderr.isatty() else Progress(tell)
    opened = Study.open(study)
    ledger = run_study(opened, progress, parse_range(months) if months else None, until)
    print_summary(opened, shlex.quote(str(study)))
    if any(problem.check.blocking for problem in ledger.problems()):
        raise Exit(1)


def ui(
    study: StudyFolder,
    port: Annotated[int, Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
) -> None:
    """Open the study in Dagster's UI, to materialize assets and backfill months."""
    from polar_assets.serving import serve
    from polar_assets.study import Study

    serve(Study.open(study), port, say)
