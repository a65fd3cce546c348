"""The ``polar`` command. Each command imports what it needs, so that ``--help`` is quick."""

import sys
from typing import Annotated

import typer

from polar_assets.cli import fetch, results, stance, studies
from polar_assets.cli.errors import describe_error
from polar_assets.cli.printing import complain, say
from polar_core import __version__

app = typer.Typer(
    help="Is this community split into camps, when did that change, and does its language follow?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks could show comment text
)
for command in (
    studies.demo,
    studies.init,
    studies.run,
    studies.ui,
    results.sql,
    results.report,
    results.export,
    fetch.fetch,
):
    app.command()(command)
app.add_typer(stance.app, name="stance")


def print_version(is_requested: bool) -> None:
    if is_requested:
        say(__version__)
        raise typer.Exit


@app.callback()
def parse_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except Exception as error:
        if (message := describe_error(error)) is None:
            raise
        complain(message)
        sys.exit(1)
