"""Bringing one asset up to date: the loop over months, the writes and the metadata."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

import pandas as pd

from polar_assets.calling import compute
from polar_assets.cluster import connect
from polar_assets.escaping import format_markdown
from polar_assets.lake import WHOLE
from polar_assets.ledger import Ledger
from polar_assets.months import name_months
from polar_assets.progress import Progress
from polar_assets.step import Asset, Scoring
from polar_assets.tables import AUTHOR_COLUMNS, POST_COLUMNS
from polar_core.errors import PolarError
from polar_core.text.scoring import release_models

Frames = dict[str, pd.DataFrame]

MAX_THREADS = 4  # each holds a month in memory
MAX_PLOTTED_COMMUNITIES = 8


def build(ledger: Ledger, asset: Asset, parts: list[str], progress: Progress) -> None:
    """Compute the parts that are missing or stale, and write each as soon as it is done."""
    _require_inputs(ledger, asset, parts)
    pending = ledger.pending(asset, parts)
    if not pending:
        return
    sizes = {part: _size(ledger, asset, part) for part in pending}
    scheduler = ledger.study.settings.compute.scheduler if asset.monthly else None
    with ExitStack() as stack:
        cluster = stack.enter_context(connect(scheduler))
        advance = stack.enter_context(progress.task(asset.name, sum(sizes.values())))
        arguments = ledger.arguments(asset)
        if asset.runs_models:
            stack.callback(release_models)  # all three at once would take over 4 GB
            cache = ledger.study.score_cache
            arguments["scoring"] = Scoring(cache, cluster.executor if cluster else None, advance)

        def job(part: str) -> Callable[[], Frames]:
            return partial(compute, asset, part, ledger.load(asset, part), arguments)

        if asset.runs_models or not asset.monthly:  # a model takes all the cores itself
            results: Iterator[Frames] = (job(part)() for part in pending)
        elif cluster:
            results = _in_order(cluster.executor, map(job, pending), cluster.n_threads)
        else:
            n_threads = min(MAX_THREADS, os.cpu_count() or 1)
            threads = stack.enter_context(ThreadPoolExecutor(n_threads))
            results = _in_order(threads, map(job, pending), n_threads)
        for part, frames in zip(pending, results, strict=True):
            recipe = ledger.recipe(asset, part)
            for table, frame in frames.items():
                ledger.lake.write(table, part, frame, recipe, metadata=_metadata(asset, frame))
            if not asset.runs_models:
                advance(sizes[part])


def _require_inputs(ledger: Ledger, asset: Asset, parts: list[str]) -> None:
    if asset.inputs:
        ledger.require_staged()
    blocked = {part: found for part in parts if (found := ledger.obstacles(asset, part))}
    if not blocked:
        return
    table, status = next(iter(next(iter(blocked.values())).items()))
    months = [part for part, found in blocked.items() if table in found and part != WHOLE]
    where = f" for {name_months(months)}" if months else ""
    if status == "failed_check":
        raise PolarError(f"{asset.name} needs {table}{where}, which a blocking check holds back.")
    raise PolarError(f"{asset.name} needs {table}{where}, which is {status}. Materialize it first.")


def _size(ledger: Ledger, asset: Asset, part: str) -> int:
    """How much work a part is: its texts where models run, and otherwise one."""
    return ledger.n_rows(asset.inputs[0], part) if asset.runs_models and asset.monthly else 1


def _in_order(
    executor: Executor, jobs: Iterator[Callable[[], Frames]], width: int
) -> Iterator[Frames]:
    """Like ``executor.map``, but it loads only ``width`` months ahead."""
    running: deque[Future[Frames]] = deque()
    for job in jobs:
        running.append(executor.submit(job))
        if len(running) > width:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _metadata(asset: Asset, frame: pd.DataFrame) -> dict[str, Any]:
    """What the UI shows of a part: its size, numbers to plot, and a preview without text."""
    private = [*POST_COLUMNS, *AUTHOR_COLUMNS, "word"]
    preview = format_markdown(frame.head(5).drop(columns=private, errors="ignore"))
    numbers: dict[str, float] = {}
    if "weights" in frame:
        frame = frame[frame["weights"] == "continuous"]
    plotted = [column for column in asset.plot if column in frame]
    if plotted and "community" in frame:
        means = frame[plotted].astype(float).groupby(frame["community"]).mean()
        for community, row in means.head(MAX_PLOTTED_COMMUNITIES).iterrows():
            numbers |= {f"{column} ({community})": x for column, x in row.dropna().items()}
    elif plotted:
        numbers = frame[plotted].astype(float).mean().dropna().to_dict()
    return {"preview": preview, "numbers": numbers}
