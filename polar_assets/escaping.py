"""Keeping text from the inputs inert in a terminal, a spreadsheet, XML and Markdown."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from pathlib import Path

    from pandas import DataFrame

FORMULA_PREFIXES = ("=", "+", "-", "@", "＝", "＋", "－", "＠")

# Control characters but tab and line ends, bidirectional overrides, and what XML forbids.
_CONTROL_CHARACTER = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]|\r(?!\n)"
)
_MARKDOWN_PUNCTUATION = re.compile(r"[\\`*\[\]<>|!&~:@]")


def escape_control_characters(text: str) -> str:
    r"""Write each control character as a Python string literal would.

    >>> print(escape_control_characters("bell\x07 and \x1b[31m"))
    bell\x07 and \x1b[31m
    """
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)


def escape_cell(text: str) -> str:
    """Escape a CSV cell, with an apostrophe before text that a spreadsheet would evaluate."""
    prefix = "'" if text.lstrip().startswith(FORMULA_PREFIXES) else ""
    return prefix + escape_control_characters(text)


def write_csv(frame: DataFrame, output: Path | TextIO, encoding: str = "utf-8") -> None:
    """Write a table as CSV, with every text cell escaped."""
    escaped = _map_text_cells(frame, escape_cell)
    escaped.to_csv(output, index=False, encoding=encoding)


def format_markdown(frame: DataFrame) -> str:
    """Format a table as Markdown in which no cell can become a link, an image or HTML."""

    def escape_markdown(text: str) -> str:
        one_line = " ".join(escape_control_characters(text).split())
        return _MARKDOWN_PUNCTUATION.sub(r"\\\g<0>", one_line)

    return _map_text_cells(frame, escape_markdown).to_markdown(index=False)


def _map_text_cells(frame: DataFrame, escape: Callable[[str], str]) -> DataFrame:
    result = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool", "datetime"]):
        result[name] = frame[name].map(lambda cell: escape(cell) if isinstance(cell, str) else cell)
    return result
