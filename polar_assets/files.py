"""Writing a file whole or not at all, and telling whether one has changed."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

PARTIAL = ".partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of ``path`` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL}")
    try:
        yield partial
        partial.replace(path)
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(value, indent=1), encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    """Read a record that can be made again, so a missing or damaged one counts as empty."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        return {}


def digest_of(*values: Any) -> str:
    """Hash JSON-like values. Anything else counts by its ``repr``."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=repr).encode()).hexdigest()


def fingerprint(path: Path, known: dict[str, Any] | None = None) -> dict[str, Any]:
    """The SHA-256 of a file or folder, taken from ``known`` while sizes and times still match."""
    members = sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]
    state = [[s.st_size, s.st_mtime_ns, s.st_ctime_ns] for s in map(Path.stat, members)]
    if known and known.get("state") == state:
        return known
    digests = []
    for member in members:
        with member.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return {"state": state, "sha256": digest_of(digests) if path.is_dir() else digests[0]}


def write_record(record_path: Path, path: Path, record: dict[str, Any]) -> None:
    """Write ``record`` as JSON with the fingerprint of ``path``, for :func:`verify_record`."""
    write_json(record_path, record | {"file": fingerprint(path)})


def verify_record(record_path: Path, path: Path) -> dict[str, Any]:
    """The JSON record that holds the fingerprint of ``path``, or ``{}`` if the file differs."""
    record = read_json(record_path)
    if "file" not in record or not path.exists():
        return {}
    current = fingerprint(path, record["file"])
    if current["sha256"] != record["file"]["sha256"]:
        return {}
    if current != record["file"]:  # a copied study, which would be hashed again on every call
        write_json(record_path, record | {"file": current})
    return record


@cache
def code_digest(*roots: Path) -> str:
    """Hash the source and data files under ``roots``, so that new code makes old results stale."""
    members = (p for root in roots for p in sorted([root, *root.rglob("*")]) if p.is_file())
    return digest_of([fingerprint(p)["sha256"] for p in members if "__pycache__" not in p.parts])
