"""Writing the report as one page, or as a folder of figures and tables."""

from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from polar_assets.escaping import escape_control_characters, write_csv
from polar_assets.files import replacing
from polar_assets.report import digits
from polar_assets.report.blocks import Figure
from polar_assets.report.drawing import FigureFormat, inline, render
from polar_assets.report.outline import chapters
from polar_assets.report.results import Results
from polar_assets.report.sections.answers import answers, overview
from polar_assets.report.sections.cautions import cautions


def write_report(db: DuckDBPyConnection, path: Path, month: str | None = None) -> None:
    """Write a page that needs no network and no script. ``month`` is drawn as a network."""
    study = Results(db)

    def svg(figure: Figure, salt: str) -> Markup:
        return Markup(inline(render(figure, "svg", salt, study.is_synthetic)))

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        study=study,
        overview=overview(study),
        cautions=cautions(study),
        answers=answers(study),
        chapters=chapters(study, month),
        svg=svg,
        digits=digits,
    )
    with replacing(path) as partial:
        partial.write_bytes(escape_control_characters(page).encode())


def export_report(
    db: DuckDBPyConnection,
    folder: Path,
    figure_format: FigureFormat = "svg",
    month: str | None = None,
) -> list[Path]:
    """Write each figure, each table in full as CSV, and ``captions.csv``, which lists them."""
    study = Results(db)
    written, captions = [], []

    def save_table(rows: pd.DataFrame, path: Path) -> None:
        with replacing(path) as partial:
            write_csv(rows.assign(synthetic=True) if study.is_synthetic else rows, partial)

    for chapter in chapters(study, month):
        for exhibit in chapter.exhibits:
            suffix = figure_format if isinstance(exhibit, Figure) else "csv"
            path = folder / f"{chapter.name}-{exhibit.name}.{suffix}"
            if isinstance(exhibit, Figure):
                with replacing(path) as partial:
                    partial.write_bytes(
                        render(exhibit, figure_format, path.stem, study.is_synthetic)
                    )
            else:
                save_table(exhibit.rows, path)
            written.append(path)
            captions.append(
                (path.name, chapter.title, exhibit.title, exhibit.caption, exhibit.paper)
            )
    columns = ["file", "chapter", "title", "caption", "in_the_paper"]
    save_table(pd.DataFrame(captions, columns=columns), folder / "captions.csv")
    return [*written, folder / "captions.csv"]
