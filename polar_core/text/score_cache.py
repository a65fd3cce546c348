"""Scores kept on disk, so that no text is scored twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from polar_core.errors import PolarError

_LOCK_SECONDS = 120  # parallel runs take turns at writing


def digest(*parts: str) -> bytes:
    """Hash a sequence of strings to 16 bytes, keeping their boundaries."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).digest()


class ScoreCache:
    """A SQLite file of rows of numbers under hashed keys. With no path it keeps nothing."""

    def __init__(self, path: str | Path | None) -> None:
        self.path = path

    def read(self, keys: Sequence[bytes]) -> dict[bytes, np.ndarray]:
        """Look up the keys, leaving out those that are not there."""
        with self._transaction() as database:
            query = "select key, value from scores where key = ?"
            found = (database.execute(query, (key,)).fetchone() for key in keys)
            return {key: np.frombuffer(value, "<f8") for key, value in filter(None, found)}

    def write(self, scores: Mapping[bytes, np.ndarray]) -> None:
        """Store the rows, all or none."""
        rows = [(key, row.astype("<f8").tobytes()) for key, row in scores.items()]
        with self._transaction() as database:
            database.executemany("insert or replace into scores values (?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if self.path is not None:
                Path(self.path).parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(self.path or ":memory:", timeout=_LOCK_SECONDS)
            with closing(database), database:
                database.execute(
                    "create table if not exists scores (key blob primary key, value blob) "
                    "without rowid"
                )
                yield database
        except (sqlite3.Error, OSError) as error:
            raise PolarError(
                f"{self.path}: cannot use the score cache ({error}). If the file is damaged, "
                "delete it, and the texts will be scored again."
            ) from error
