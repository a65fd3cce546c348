"""How surprising a post is to a language model."""

from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path

import numpy as np

from polar_core.text.scoring import Texts, model_inputs, score_inputs


def score_perplexity(
    texts: Texts,
    *,
    parents: Texts | None = None,
    model: str | Path | None = None,
    cache: str | Path | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> np.ndarray:
    """Give each post its perplexity, or NaN if it has no words.

    ``exp(-Σ log p(token | start token, earlier tokens) / n)`` over the first 512 tokens of
    the cleaned post. The default model is distilbert/distilgpt2.
    The keywords are those of :func:`polar_core.text.scoring.score_posts`.

    >>> fluent, jumbled = score_perplexity(["I think you are right.", "right. are I you think"])
    >>> bool(fluent < jumbled)
    True
    """
    inputs = model_inputs("perplexity", texts, parents)
    return score_inputs(
        "perplexity", inputs, model=model, cache=cache, executor=executor, progress=progress
    )[:, 0]
