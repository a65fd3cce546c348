"""What a report is made of. The page and the exported files are two views of the same blocks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import ClassVar

import pandas as pd
from matplotlib.figure import Figure as Canvas

from polar_assets.report import digits


@dataclass(frozen=True)
class Note:
    """A paragraph."""

    kind: ClassVar = "note"
    text: str


@dataclass(frozen=True)
class Gap:
    """What stands in for a figure or table that could not be made."""

    kind: ClassVar = "gap"
    title: str
    reason: str


@dataclass(frozen=True, eq=False)
class Exhibit:
    """``name`` goes into the exported file's, and ``paper`` is the paper's equivalent."""

    name: str
    title: str
    caption: str
    _: KW_ONLY
    paper: str = ""


@dataclass(frozen=True, eq=False)
class Figure(Exhibit):
    kind: ClassVar = "figure"
    draw: Callable[[Canvas], None]
    height: float  # inches
    from_study: bool = True  # false for what would look the same in any study


class Column:
    """A heading, and a function that makes a cell from the values of one or more fields."""

    def __init__(self, heading: str, write: Callable[..., str], *fields: str) -> None:
        self.heading, self.write, self.fields = heading, write, fields

    @property
    def style(self) -> str:
        """The cells' CSS class: text may wrap, a label may not, and a number is set right."""
        if self.write in (digits.text, digits.code):
            return "text"
        return "label" if self.write in (digits.label, digits.month) else ""


@dataclass(frozen=True, eq=False)
class Table(Exhibit):
    """The page shows ``columns`` of the first ``limit`` rows. The CSV file has all of ``rows``."""

    kind: ClassVar = "table"
    rows: pd.DataFrame
    columns: Sequence[Column]
    folded: bool = False
    notes: str | None = None  # the field whose texts become footnotes
    limit: int = 400

    @cached_property
    def footnotes(self) -> dict[str, str]:
        """The letter of each note that a shown row has."""
        texts = self.rows[self.notes].head(self.limit).dropna().unique() if self.notes else ()
        return dict(zip(texts, ascii_lowercase, strict=False))

    def cells(self) -> Iterator[tuple[list[str], str]]:
        """Each shown row's cells, and the letter of its footnote."""
        for row in self.rows.head(self.limit).to_dict("records"):
            cells = [
                column.write(*(row[name] for name in column.fields)) for column in self.columns
            ]
            yield cells, self.footnotes.get(row.get(self.notes), "")


Block = Note | Gap | Figure | Table


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Chapter:
    """``name`` is the chapter's anchor on the page, and begins the names of its files."""

    name: str
    title: str
    sections: Sequence[Section]

    @property
    def exhibits(self) -> list[Figure | Table]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Figure | Table)]
