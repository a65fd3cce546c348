"""The commands that read a study's warehouse: ``sql``, ``report`` and ``export``."""

import csv as csv_format
import io
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from polar_assets.cli.printing import say
from polar_assets.escaping import escape_cell, escape_control_characters
from polar_core.errors import PolarError

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

StudyFolder = Annotated[Path, Argument(metavar="STUDY", help="The study's folder.")]

SHOWN_ROWS = 1000
# The DuckDB types whose values can start with a minus sign and are not text.
SIGNED_TYPES = re.compile(r"\w*int|integer|bignum|decimal|float|double|date|time.*|interval")


def sql(
    study: StudyFolder,
    query: Annotated[str, Argument(help="A DuckDB query.")],
    csv: Annotated[bool, Option("--csv", help="Write a header and all rows as CSV.")] = False,
) -> None:
    """Query the warehouse, which this cannot change."""
    import shutil

    from polar_assets.querying import open_warehouse
    from polar_assets.study import Study

    with open_warehouse(Study.open(study)) as db:
        statements = db.extract_statements(query)
        # The connection can change nothing. This is for a clear message. MULTI is a PIVOT.
        if {statement.type.name for statement in statements} - {
            "SELECT",
            "EXPLAIN",
            "MULTI",
        } or not statements:
            raise PolarError(
                "polar sql is read-only. Give it a query, such as: select * from findings"
            )
        result = db.sql(query)
        if csv:
            _print_csv(result)
        else:
            width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 100_000
            with redirect_stdout(io.StringIO()) as table:
                result.show(max_rows=SHOWN_ROWS, max_width=width)
            sys.stdout.write(escape_control_characters(table.getvalue()))


def _print_csv(result: DuckDBPyRelation) -> None:
    writer = csv_format.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(escape_cell, result.columns))
    is_text = [not SIGNED_TYPES.fullmatch(column_type.id) for column_type in result.types]
    writer.writerows(
        [
            escape_cell(cell) if text and cell else cell
            for cell, text in zip(row, is_text, strict=True)
        ]
        for row in result.select("columns(*)::varchar").iter_rows()
    )


def report(
    study: StudyFolder,
    month: Annotated[
        str | None, Option(metavar="YYYY-MM", help="The month to draw as a network.")
    ] = None,
    figures: Annotated[
        Path | None, Option(metavar="FOLDER", help="Also write each figure, and each table as CSV.")
    ] = None,
    figure_format: Annotated[Literal["svg", "pdf"], Option(help="The figures' format.")] = "svg",
) -> None:
    """Write report.html from the warehouse."""
    from polar_assets.files import read_json, write_record
    from polar_assets.months import parse_month
    from polar_assets.querying import add_missing_columns, open_warehouse
    from polar_assets.report.page import export_report, write_report
    from polar_assets.study import Study

    opened, month = Study.open(study), month and parse_month(month)
    with open_warehouse(opened) as db:
        add_missing_columns(db)
        write_report(db, opened.report, month=month)
        if stamp := read_json(stamp_path := opened.lake.stamp_path("report")):
            # Otherwise the next run would take this report for a damaged one, and replace it.
            write_record(stamp_path, opened.report, stamp)
        say(f"Wrote {study / opened.report.name}")
        if figures:
            written = export_report(db, figures, figure_format=figure_format, month=month)
            say(f"Wrote {len(written)} figures and tables to {figures}")


def export(
    study: StudyFolder,
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    format: Annotated[Literal["csv", "parquet"], Option(help="The tables' format.")] = "csv",
    per_user: Annotated[bool, Option("--per-user", help="Add each user's camp and side.")] = False,
    graphs: Annotated[bool, Option("--graphs", help="Add monthly graphs as GraphML.")] = False,
) -> None:
    """Write what is safe to share: no text, no post or thread id, no time finer than the month."""
    from polar_assets import exporting
    from polar_assets.study import Study

    written = exporting.export(Study.open(study), folder, format, per_user, graphs)
    say(f"Wrote {len(written)} files to {folder}")
    if per_user or graphs:
        say("A public forum's graph can be matched to its users. Share these files with care.")
