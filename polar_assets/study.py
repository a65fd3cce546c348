"""A study is a folder: where its parts lie, and how it is opened and locked."""

import os
import secrets
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock, FileLock, Timeout

from polar_assets.files import replacing, verify_record
from polar_assets.lake import Lake
from polar_assets.settings import Settings, validate
from polar_core.errors import PolarError

SETTINGS_FILE = "polar.toml"


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        path = Path(folder) / SETTINGS_FILE
        if not path.is_file():
            raise PolarError(
                f"{folder} is not a study: it has no {SETTINGS_FILE}. "
                f"Make one with: polar init {folder} FILE"
            )
        try:
            values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise PolarError(f"{path} is not valid TOML in UTF-8: {error}") from None
        return cls(Path(folder).resolve(), validate(values, str(path)))

    @property
    def name(self) -> str:
        return self.settings.name or self.folder.name

    @property
    def lake(self) -> Lake:
        return Lake(self.folder / "lake")

    @property
    def warehouse(self) -> Path:
        return self.folder / "warehouse.duckdb"

    @property
    def write_ahead_logs(self) -> list[Path]:
        """Where DuckDB keeps the changes of a client that opened the warehouse for writing."""
        paths = {self.warehouse, self.warehouse.resolve()}
        return [path.with_name(f"{path.name}.wal") for path in paths]

    def verify_warehouse(self) -> dict[str, Any]:
        """The warehouse's stamp, or ``{}`` if it was damaged or edited after it was published."""
        if any(path.exists() and path.stat().st_size for path in self.write_ahead_logs):
            return {}
        return verify_record(self.lake.stamp_path("warehouse"), self.warehouse)

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def state(self) -> Path:
        """Dagster's history, dbt's working copy, the score cache and the warehouse's snapshots."""
        return self.folder / ".polar"

    @property
    def score_cache(self) -> Path:
        return self.state / "scores.sqlite"

    def locate(self, path: str) -> Path:
        """Resolve a path from the settings."""
        return self.folder / Path(path).expanduser()

    @cached_property
    def key(self) -> bytes:
        """The secret behind the pseudonyms, made on first use."""
        path = self.folder / "pseudonym.key"
        with FileLock(self.state / "key.lock"):
            # An empty key would let anyone compute the pseudonyms.
            if not path.exists() or not path.read_bytes().strip():
                with replacing(path) as partial:
                    partial.touch(mode=0o600)
                    partial.write_text(secrets.token_hex(32), encoding="ascii")
        return path.read_bytes().strip()

    @property
    def author_key(self) -> bytes | None:
        return self.key if self.settings.privacy.pseudonymize else None

    @cached_property
    def lock(self) -> BaseFileLock:
        """Held by whoever writes. The system releases it when that process dies."""
        return FileLock(self.state / "run.lock", is_singleton=True)

    @contextmanager
    def locked(self, tell: Callable[[str], None]) -> Iterator[None]:
        try:
            held = self.lock.acquire(blocking=False)
        except Timeout:
            tell("Another run is writing to this study. Waiting for it to finish.")
            held = self.lock.acquire()
        with held:
            self.lake.sweep()
            yield
