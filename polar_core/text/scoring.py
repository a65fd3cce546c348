"""The path from raw text to scores: clean, look up, run the model on the rest, and store."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from functools import partial
from itertools import groupby
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

from polar_core.errors import PolarError
from polar_core.text.cleaning import clean
from polar_core.text.identity import ModelIdentity, identify
from polar_core.text.score_cache import ScoreCache, digest

Texts = Iterable[str | None]
Input = tuple[str, ...]  # a cleaned post, or a cleaned parent and reply

# What an input without words gets. Posts: no score, and not cut. Replies: no side taken.
_WORDLESS = {"toxicity": (np.nan, 0), "perplexity": (np.nan, 0), "stance": (0, 1, 0)}
_CHUNK_CHARACTERS = 60_000  # some seconds of one core: the most that a killed run loses
_CHARACTERS_READ = 2_500  # of a text, roughly, at the models' token limits


def model_inputs(task: str, texts: Texts, parents: Texts | None = None) -> list[Input]:
    """Clean the texts into what the task's model reads. A missing text is an empty one.

    >>> model_inputs("stance", ["*No*."], ["Tea &amp; cake?"])
    [('Tea & cake?', 'No.')]
    """
    posts = _strings(texts)
    before = [""] * len(posts) if parents is None else _strings(parents)
    if len(before) != len(posts):
        raise PolarError(f"Got {len(before)} parents for {len(posts)} texts. Give one for each.")
    return [
        (clean(parent), clean(post, parent)) if task == "stance" else (clean(post, parent),)
        for parent, post in zip(before, posts, strict=True)
    ]


def score_inputs(
    task: str,
    inputs: Sequence[Input],
    *,
    model: str | Path | None = None,
    cache: str | Path | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> np.ndarray:
    """Give each cleaned input its row of scores, running the model once per new input.

    Args:
        model: A folder or a hub name, in place of the task's default.
        cache: A SQLite file that keeps scores between calls. It holds no text.
        executor: Where to score chunks of new inputs. Each process loads a model once.
        progress: Called with the number of inputs just finished.
    """
    identity, store = identify(task, model), ScoreCache(cache)
    report = progress or (lambda _: None)
    repeats = Counter(inputs)
    keys = _keys(task, identity, repeats, store, executor)
    scores = store.read(list(keys.values()))
    new = [item for item, key in keys.items() if key not in scores]
    report(len(inputs) - sum(repeats[item] for item in new))
    for chunk, rows in _score_chunks(task, identity, _chunks(new), executor):
        fresh = {keys[item]: row for item, row in zip(chunk, rows, strict=True)}
        store.write(fresh)
        scores |= fresh
        report(sum(repeats[item] for item in chunk))
    table = [scores[keys[item]] if item in keys else _WORDLESS[task] for item in inputs]
    return np.array(table, dtype=float).reshape(-1, len(_WORDLESS[task]))


def score_posts(
    task: str,
    texts: Texts,
    *,
    parents: Texts | None = None,
    model: str | Path | None = None,
    cache: str | Path | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> pd.DataFrame:
    """Score posts for ``"toxicity"`` or ``"perplexity"``, and say which ones were cut short.

    Returns the columns ``score`` and ``truncated``. ``parents`` lets cleaning find
    quotations whose line breaks are lost. For the other arguments see :func:`score_inputs`.
    """
    inputs = model_inputs(task, texts, parents)
    rows = score_inputs(
        task, inputs, model=model, cache=cache, executor=executor, progress=progress
    )
    columns = {"score": rows[:, 0], "truncated": rows[:, 1].astype(bool)}
    return pd.DataFrame(columns, index=get_row_labels(texts, parents))


def get_row_labels(*columns: Texts | None) -> pd.Index | None:
    """The index of the first of ``columns`` that is a Series, which a result then has too."""
    return next((column.index for column in columns if isinstance(column, pd.Series)), None)


def estimate_seconds(
    task: str,
    sample: Texts,
    n_texts: int,
    *,
    parents: Texts | None = None,
    model: str | Path | None = None,
    cache: str | Path | None = None,
) -> float:
    """Estimate how long this machine needs for ``n_texts`` texts, by timing a random sample.

    Cached texts count as free. The sample's scores are not stored, since a later estimate
    from the same sample would then take the whole job for done.
    """
    inputs = model_inputs(task, sample, parents)
    identity, store = identify(task, model), ScoreCache(cache)
    keys = _keys(task, identity, inputs, store, executor=None)
    known = store.read(list(keys.values()))
    new = [item for item, key in keys.items() if key not in known]
    if not new:
        return 0.0
    _score_chunk(task, identity, new[:1])  # loading is no part of the rate
    start = perf_counter()
    _score_chunk(task, identity, new)
    return (perf_counter() - start) * n_texts / len(inputs)


def release_models() -> None:
    """Give back the memory of the models that this process has loaded."""
    if scorers := sys.modules.get("polar_core.text.networks.scorers"):  # else torch would load
        scorers.unload_scorers()


def _strings(texts: Texts) -> list[str]:
    if isinstance(texts, str):
        raise PolarError("Got one string where a list of texts belongs. Put it in a list.")
    if isinstance(texts, pd.DataFrame | Mapping):  # iterating would give its keys
        raise PolarError(f"Got a {type(texts).__name__}. Give a list or a Series of texts.")
    return [text if isinstance(text, str) else "" for text in texts]


def _keys(
    task: str,
    model: ModelIdentity,
    inputs: Iterable[Input],
    store: ScoreCache,
    executor: Executor | None,
) -> dict[Input, bytes]:
    with_words = [item for item in inputs if item[-1]]
    version = _get_scoring_version(task, model, store, executor) if with_words else ""
    return {item: digest(version, task, model.revision, *item) for item in with_words}


def _get_scoring_version(
    task: str, model: ModelIdentity, store: ScoreCache, executor: Executor | None
) -> str:
    """The part of a cache key that must change whenever a model's scores move beyond rounding.

    Version 1 misread some models. Only those have version 2, so that the others keep their cached
    scores. Telling them apart takes loading the model, so the answer is cached too.
    """
    if model.is_default or store.path is None:
        return "1"
    key = digest("scoring version", task, model.revision)
    if not (cached := store.read([key])):
        detect = partial(_matches_version_1, task, model)
        matches = executor.submit(detect).result() if executor else detect()
        cached = {key: np.array([1 if matches else 2])}
        store.write(cached)
    return f"{cached[key][0]:.0f}"


def _matches_version_1(task: str, model: ModelIdentity) -> bool:
    from polar_core.text.networks.scorers import load_scorer

    return load_scorer(task, model).matches_version_1


def _chunks(inputs: list[Input]) -> list[list[Input]]:
    """Group inputs of like length, in an order that does not depend on the given one."""
    sized = sorted((min(sum(map(len, item)), _CHARACTERS_READ), item) for item in inputs)
    numbers = np.cumsum([size for size, _ in sized]) // _CHUNK_CHARACTERS
    groups = groupby(zip(numbers, sized, strict=True), key=lambda entry: entry[0])
    return [[item for _, (_, item) in group] for _, group in groups]


def _score_chunks(
    task: str, model: ModelIdentity, chunks: list[list[Input]], executor: Executor | None
) -> Iterator[tuple[list[Input], np.ndarray]]:
    if executor is None:
        yield from ((chunk, _score_chunk(task, model, chunk)) for chunk in chunks)
        return
    futures = {executor.submit(_score_chunk, task, model, chunk): chunk for chunk in chunks}
    try:
        yield from ((futures[future], future.result()) for future in as_completed(futures))
    finally:
        for future in futures:
            future.cancel()


def _score_chunk(task: str, model: ModelIdentity, chunk: list[Input]) -> np.ndarray:
    from polar_core.text.networks.scorers import load_scorer

    return load_scorer(task, model).score(chunk)
