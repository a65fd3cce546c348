"""Writing to the terminal. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from polar_assets.escaping import escape_control_characters

UNBOUNDED = 10_000


def console(stderr: bool = False, **options: Any) -> Console:
    """A console that prints data as it is, and never reads it as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, **options)


def say(text: str = "", style: str | None = None) -> None:
    console().print(escape_control_characters(text), style=style, soft_wrap=True)


def tell(text: str) -> None:
    console(stderr=True).print(escape_control_characters(text), style="dim", soft_wrap=True)


def complain(text: str) -> None:
    console(stderr=True).print(escape_control_characters(text), style="red", soft_wrap=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: str = "z.3f") -> None:
    def cell(value: Any) -> Text:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return Text(format(value, digits if isinstance(value, float) else "d"), justify="right")
        return Text("" if value is None else escape_control_characters(str(value)))

    table = Table(*header, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(cell, row))
    console(width=None if sys.stdout.isatty() else UNBOUNDED).print(table)
