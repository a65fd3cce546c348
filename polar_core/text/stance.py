"""Whether a reply disagrees with its parent, agrees with it, or takes no side."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
import pandas as pd

from polar_core.text.identity import PAIR_FILES, identify, model_folder
from polar_core.text.score_cache import digest
from polar_core.text.scoring import Input, Texts, get_row_labels, model_inputs, score_inputs
from polar_core.text.weight import PROBABILITIES, stance_weight


def score_stance(
    parents: Texts,
    replies: Texts,
    *,
    model: str | Path | None = None,
    cache: str | Path | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> pd.DataFrame:
    """Give each reply ``p_disagree``, ``p_neutral``, ``p_agree`` and its signed ``weight``.

    Texts are paired by position. The result has the index of ``replies``, or else of ``parents``.
    A reply without words, such as a bare link, is neutral. The keywords are those of
    :func:`polar_core.text.scoring.score_inputs`.

    >>> replies = ["No, that is simply wrong.", "Exactly, I could not agree more."]
    >>> (score_stance(["We should raise the fuel tax."] * 2, replies).weight > 0).tolist()
    [False, True]
    """
    inputs = model_inputs("stance", replies, parents)
    rows = score_inputs(
        "stance", inputs, model=model, cache=cache, executor=executor, progress=progress
    )
    scores = pd.DataFrame(rows, get_row_labels(replies, parents), columns=list(PROBABILITIES))
    return scores.assign(weight=stance_weight(*rows.T))


def seen_in_training(
    parents: Texts, replies: Texts, model: str | Path | None = None, *, part: str = "train"
) -> np.ndarray:
    """Say which pairs the model was trained on: none, for a model that does not list them.

    With ``part="validation"``, say which pairs chose its weights and calibrated it.
    """
    return np.isin(pair_hashes(model_inputs("stance", replies, parents)), listed_pairs(model, part))


def listed_pairs(model: str | Path | None, part: str) -> np.ndarray:
    """Give the hashes of the pairs that the model lists for a part of its training."""
    listing = model_folder(identify("stance", model)) / PAIR_FILES[part]
    return np.load(listing) if listing.exists() else pair_hashes([])


def pair_hashes(pairs: Iterable[Input]) -> np.ndarray:
    """Hash cleaned pairs to 64 bits each, by their letters and digits alone.

    Copies of a comment from different archives differ in spacing and punctuation.
    """
    spellings = (["".join(filter(str.isalnum, text)).casefold() for text in pair] for pair in pairs)
    return np.frombuffer(b"".join(digest(*pair)[:8] for pair in spellings), dtype="<u8")
