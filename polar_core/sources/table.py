"""What every file format is reduced to: named columns of text, read in batches."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from polar_core.errors import PolarError
from polar_core.sources.options import MAX_RECORD_BYTES

BATCH_BYTES = 32_000_000
BATCH_ROWS = 30_000


class Tally:
    """Counts a file's records, and stops the reading when over one in a thousand is broken."""

    def __init__(self, path: Path, unit: str) -> None:
        self.n_kept = 0
        self.dropped: Counter[str] = Counter()
        self._path, self._unit = path, unit
        self._first_broken: tuple[int, str] | None = None

    @property
    def n_records(self) -> int:
        return self.n_kept + self.dropped.total()

    def broken(self, line: int, cause: str, count: int = 1) -> None:
        """Count ``count`` malformed records, the first of which is on ``line``."""
        self.dropped["malformed"] += count
        self._first_broken = min(self._first_broken or (line, cause), (line, cause))

    def check(self, *, finished: bool) -> None:
        """Raise if too much is broken. Before the end of the file, only if that is hopeless."""
        n_broken = self.dropped["malformed"]
        allowed = self.n_records / 1000 if finished else 1000 + self.n_records / 2
        if self._first_broken and n_broken > allowed:
            line, cause = self._first_broken
            raise PolarError(
                f"{self._path}, {self._unit} {line}: {cause}\n{n_broken:,} of the "
                f"{self.n_records:,} records read are malformed, and at most 1 in 1,000 may be."
            )

    def oversized(self, line: int) -> PolarError:
        return PolarError(
            f"{self._path}, {self._unit} {line}: the record is too large: the limit is "
            f"{MAX_RECORD_BYTES // 10**6} MB. Shorten it or remove it."
        )


class Table(Protocol):
    """One file of records."""

    path: Path
    format: str
    unit: str  # what messages count in: "line" or "row"
    names: Sequence[str]
    # What R, pandas and SQL clients write for an absent author or text.
    missing_marks: Sequence[str] = (
        "NA",
        "N/A",
        "NaN",
        "nan",
        "None",
        "NULL",
        "null",
        "<NA>",
        r"\N",
    )

    def batches(
        self, columns: Mapping[str, str], tally: Tally, communities: Collection[str] = ()
    ) -> Iterator[pa.Table]:
        """Yield ``line`` and, for each key of ``columns``, the text of the column that it names.

        Records of other ``communities`` may be left out. All that is left out goes to ``tally``.
        """
