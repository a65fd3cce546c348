"""Dagster's SQLite event log, with connections that stay open."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
from dagster._core.instance import InstanceRef
from dagster._core.storage.event_log import SqliteEventLogStorage

BUSY_SECONDS = 60


class EventLog(SqliteEventLogStorage):
    """The same files as Dagster's own, written several times faster.

    Dagster opens, syncs and closes a database for each event, which is most of a backfill's
    overhead. Without the sync a power cut can lose the last events, and never damages the log.
    The UI's own runs do not use this, because their live log waits for each of those closes.
    """

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> EventLog:
        return cls(inst_data=inst_data, **config_value)

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._db_lock:
            engine = _engine(self.conn_string_for_shard(shard))
            if shard not in self._initialized_dbs:
                self._initdb(engine)
                self._initialized_dbs.add(shard)
            with engine.begin() as connection:
                yield connection


def open_instance(home: Path) -> dg.DagsterInstance:
    config = {"base_dir": str(home / "history" / "runs")}
    storage = {"module": __name__, "class": EventLog.__name__, "config": config}
    ref = InstanceRef.from_dir(str(home), overrides={"event_log_storage": storage})
    return dg.DagsterInstance.from_ref(ref)


@lru_cache(maxsize=4)
def _engine(address: str) -> sqlalchemy.Engine:
    engine = sqlalchemy.create_engine(address, connect_args={"timeout": BUSY_SECONDS})
    sqlalchemy.event.listen(
        engine, "connect", lambda db, _: db.execute("pragma synchronous=normal")
    )
    return engine
