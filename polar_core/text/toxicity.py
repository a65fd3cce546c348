"""How likely a post is to be toxic."""

from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path

import numpy as np

from polar_core.text.scoring import Texts, model_inputs, score_inputs


def score_toxicity(
    texts: Texts,
    *,
    parents: Texts | None = None,
    model: str | Path | None = None,
    cache: str | Path | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> np.ndarray:
    """Give each post its probability of being toxic, or NaN if it has no words.

    The default model is unitary/toxic-bert, and the score the sigmoid of its ``toxic``
    output on the first 512 tokens of the cleaned post.
    The keywords are those of :func:`polar_core.text.scoring.score_posts`.

    >>> (score_toxicity(["You are a stupid idiot.", "Thank you!"]) >= 0.9).tolist()
    [True, False]
    """
    inputs = model_inputs("toxicity", texts, parents)
    return score_inputs(
        "toxicity", inputs, model=model, cache=cache, executor=executor, progress=progress
    )[:, 0]
