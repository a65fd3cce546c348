"""CSV and TSV files."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow as pa

from polar_core.errors import PolarError
from polar_core.sources.archives import open_bytes
from polar_core.sources.columns import match_columns
from polar_core.sources.options import MAX_RECORD_BYTES, ReadOptions
from polar_core.sources.table import BATCH_BYTES, BATCH_ROWS, Table, Tally

_SEPARATORS = ",;\t|"
_TITLE_LINES = 30
_BAD_QUOTE = (
    'a quotation mark is not closed, or not doubled ("") inside a quoted text. If the file '
    "encloses no text in quotation marks, set tables.quoted = false."
)


class Delimited(Table):
    """A table whose header is the early line that names the most columns that polar knows.

    The header settles the separator too. Sniffers go by counting, which free text defeats: a file
    of comments with semicolons between its fields has more commas than semicolons.
    """

    unit = "line"

    def __init__(self, path: Path, options: ReadOptions) -> None:
        csv.field_size_limit(MAX_RECORD_BYTES)
        self.path, self._quoted, chosen = path, options.quoted, options.columns
        candidates = [
            (number, separator, next(csv.reader([line], delimiter=separator)))
            for number, line in enumerate(islice(self._lines(), _TITLE_LINES), start=1)
            for separator in _SEPARATORS
        ]
        self._header_line, self._separator, header = max(
            candidates, key=lambda row: (len(match_columns(row[2], chosen)), -row[0], len(row[2]))
        )
        while header and not header[-1].strip():
            header.pop()
        self.names = header
        self.format = "TSV" if self._separator == "\t" else "CSV"

    def batches(
        self, columns: Mapping[str, str], tally: Tally, communities: Collection[str] = ()
    ) -> Iterator[pa.Table]:
        positions = {key: self.names.index(name) for key, name in columns.items()}
        for lines, cells in self._rows(tally):
            texts = {key: cells[at :: len(self.names)] for key, at in positions.items()}
            yield pa.table({"line": lines} | texts)

    def _lines(self) -> Iterator[str]:
        number = 0
        with open_bytes(self.path) as stream:
            text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
            try:
                for line in iter(partial(text.readline, MAX_RECORD_BYTES + 1), ""):
                    number += 1
                    if len(line) > MAX_RECORD_BYTES:
                        raise Tally(self.path, self.unit).oversized(number)
                    yield line
            except UnicodeDecodeError as error:
                number += 1 + error.object.count(b"\n", 0, error.start)
                raise PolarError(
                    f"{self.path}, line {number}: the text is not UTF-8. Save the file again in "
                    'that encoding (in Excel, as "CSV UTF-8").'
                ) from None

    def _swallows_rows(self, row: list[str]) -> bool:
        """Whether a text of several lines has just the tabs of as many rows."""
        tabs = len(self.names) - 1
        return self._separator == "\t" and any(
            "\n" in cell and cell.count("\t") == tabs * cell.count("\n") for cell in row
        )

    def _rows(self, tally: Tally) -> Iterator[tuple[list[int], list[str]]]:
        """Yield the line on which each row of a batch starts, and the rows' cells end to end."""
        reader = csv.reader(
            islice(self._lines(), self._header_line, None),
            delimiter=self._separator,
            skipinitialspace=all(name.startswith(" ") for name in self.names[1:]),
            quoting=csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE,
            strict=True,
        )
        width = len(self.names)
        lines: list[int] = []
        cells: list[str] = []  # a list for each row would keep the garbage collector busy
        size = 0
        while True:
            before = reader.line_num
            line = self._header_line + before + 1
            try:
                row = next(reader)
            except StopIteration:
                break
            except csv.Error as error:
                if "field limit" in str(error):
                    raise tally.oversized(line) from None
                tally.broken(line, _BAD_QUOTE, count=reader.line_num - before)
                continue
            if reader.line_num > before + 1 and self._swallows_rows(row):
                tally.broken(line, _BAD_QUOTE, count=reader.line_num - before)
                continue
            content = "".join(row)
            if len(content) > MAX_RECORD_BYTES:
                raise tally.oversized(line)
            if len(row) > width and not "".join(row[width:]).strip():
                del row[width:]
            if not content.strip() or row[:width] == self.names:  # joined files repeat the header
                continue
            if len(row) != width:
                cause = f"{len(row)} fields where the header has {width}."
                tally.broken(line, f"{cause} Quote texts that hold separators or line breaks.")
                continue
            lines.append(line)
            cells += row
            size += len(content)
            if size > BATCH_BYTES or len(lines) == BATCH_ROWS:
                yield lines, cells
                lines, cells, size = [], [], 0
        if lines:
            yield lines, cells
