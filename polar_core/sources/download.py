"""Download a subreddit into one file, so that any interruption can be resumed."""

import bz2
import gzip
import json
import lzma
import os
from collections.abc import Callable
from compression import zstd
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from polar_core.errors import PolarError
from polar_core.sources.arctic_shift import FIELDS, ArcticShift, Cursor

# Each of these formats allows streams to be joined, so every page is compressed on its own.
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".zst": zstd.compress,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}


@dataclass(frozen=True)
class Progress:
    """How far a download is. The first ``n_bytes`` of the partial file hold exactly this much."""

    request: list[Any]
    cursors: dict[str, Cursor]
    counts: dict[str, int]
    crowded: list[int]
    n_bytes: int = 0
    finished: bool = False


def download(
    api: ArcticShift,
    start: int,
    end: int,
    out: Path,
    report: Callable[[Progress], None] = lambda progress: None,
) -> Progress:
    """Write the submissions and comments from Unix time ``start`` until ``end`` as JSON Lines.

    ``out`` appears only when it is complete. Until then the records and the progress are kept in a
    hidden folder beside it, from which the same call goes on with no gap and no repeat.
    """
    folder = out.with_name(f".{out.name}.fetch")
    fresh = Progress(
        request=[api.subreddit.lower(), start, end],
        cursors=dict.fromkeys(FIELDS, Cursor(start)),
        counts=dict.fromkeys(FIELDS, 0),
        crowded=[],
    )
    try:
        saved = _load(folder)
        if out.exists():
            if saved and saved.finished and saved.request == fresh.request:
                return saved
            raise PolarError(f"{out} exists already. Remove it, or choose another --out.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "lock", timeout=0):
            progress = _append_pages(api, _resume(folder, fresh), out, folder, report)
            if not progress.n_bytes:
                raise PolarError(f"The archive has nothing for r/{api.subreddit} in those months.")
            _save(progress, folder)
            (folder / "records").replace(out)
            return progress
    except Timeout:
        raise PolarError(f"{out} is being downloaded by another process.") from None
    except OSError as error:
        raise PolarError(f"{out}: cannot be written: {error.strerror}.") from None


def _resume(folder: Path, fresh: Progress) -> Progress:
    saved, records = _load(folder), folder / "records"
    if not saved or not records.exists() or not 0 < saved.n_bytes <= records.stat().st_size:
        return fresh
    if saved.request != fresh.request:
        raise PolarError(
            f"{folder} holds an unfinished download of another subreddit or other months. "
            "Finish that one, remove the folder, or choose another --out."
        )
    return saved


def _append_pages(
    api: ArcticShift,
    progress: Progress,
    out: Path,
    folder: Path,
    report: Callable[[Progress], None],
) -> Progress:
    compress = _COMPRESSORS.get(out.suffix.lower(), bytes)
    end = progress.request[-1]
    _save(progress, folder)
    with (folder / "records").open("ab") as file:
        file.truncate(progress.n_bytes)
        for kind in FIELDS:
            for page in api.pages(kind, progress.cursors[kind], end):
                lines = "".join(json.dumps(record) + "\n" for record in page.records)
                n_bytes = file.write(compress(lines.encode())) if lines else 0
                file.flush()
                os.fsync(file.fileno())  # the records must be on disk before progress says so
                progress = replace(
                    progress,
                    cursors=progress.cursors | {kind: page.cursor},
                    counts=progress.counts | {kind: progress.counts[kind] + len(page.records)},
                    crowded=progress.crowded + ([page.crowded] if page.crowded else []),
                    n_bytes=progress.n_bytes + n_bytes,
                )
                _save(progress, folder)
                report(progress)
            progress = replace(progress, cursors=progress.cursors | {kind: Cursor(end)})
    return replace(progress, finished=True)


def _save(progress: Progress, folder: Path) -> None:
    (folder / "progress.new").write_text(json.dumps(asdict(progress)), encoding="utf-8")
    (folder / "progress.new").replace(folder / "progress.json")


def _load(folder: Path) -> Progress | None:
    try:
        saved = json.loads((folder / "progress.json").read_bytes())
    except FileNotFoundError, ValueError:
        return None
    cursors = {k: Cursor(c["second"], tuple(c["seen"])) for k, c in saved["cursors"].items()}
    return Progress(**saved | {"cursors": cursors})
