"""Parquet files."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from polar_core.errors import PolarError
from polar_core.sources.cells import connect
from polar_core.sources.options import ID_KEYS, MAX_RECORD_BYTES
from polar_core.sources.table import BATCH_ROWS, Table, Tally


class Parquet(Table):
    """A Parquet file, its typed columns turned into text so that one set of rules reads them."""

    format = "Parquet"
    unit = "row"

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open() as file:
            self.names = file.schema_arrow.names

    def batches(
        self, columns: Mapping[str, str], tally: Tally, communities: Collection[str] = ()
    ) -> Iterator[pa.Table]:
        first = 1
        with self._open() as file, connect() as db:
            for batch in file.iter_batches(BATCH_ROWS, columns=list(set(columns.values()))):
                typed = pa.table({key: batch[name] for key, name in columns.items()})
                for key in columns.keys() & ID_KEYS:
                    self._validate_precision(typed[key], columns[key])
                texts = db.from_arrow(typed).select("columns(*)::varchar").to_arrow_table()
                for column in texts.columns:
                    at = pc.index(pc.greater(pc.binary_length(column), MAX_RECORD_BYTES), True)
                    if at.as_py() >= 0:
                        raise tally.oversized(first + at.as_py())
                yield texts.append_column("line", pa.arange(first, first + len(batch)))
                first += len(batch)

    def _validate_precision(self, ids: pa.ChunkedArray, name: str) -> None:
        """Refuse ids above 2^24 in single precision. As text they would look exact."""
        if ids.type == pa.float32() and (pc.max(pc.abs(ids)).as_py() or 0) >= 2**24:
            raise PolarError(
                f'{self.path}: column "{name}" holds ids that were rounded to float32. '
                "Export it again as text or as integers."
            )

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(self.path, buffer_size=2**20, pre_buffer=False) as file:
                yield file
        except pa.ArrowException, OSError:
            raise PolarError(
                f"{self.path}: the Parquet file is truncated or damaged. Write or copy it again."
            ) from None
