"""Whether the default models, which are English, can read a community."""

import math
from collections.abc import Iterable

import numpy as np
import py3langid

from polar_core.text.cleaning import clean

_SAMPLE = 400  # posts, which fixes the share to within 5 points
_CHARACTERS_READ = 400
_FEWEST_BYTES = 20  # of letters in UTF-8: four or five words, or seven Chinese characters
_MARGIN = 0.5  # nats a byte by which another language must beat English
_ENGLISH = ("en", "pcm")  # the identifier takes much English slang for Nigerian Pidgin


def non_english_share(texts: Iterable[str | None], *, seed: int = 0) -> float:
    """Estimate the share of posts in another language, from a seeded sample.

    A post counts only if py3langid finds another language clearly likelier than English.
    Posts too short to tell are left out, and the share is NaN if all are.

    >>> non_english_share(["Das halte ich für einen Fehler.", "nah ur so wrong on this one"])
    0.5
    """
    posts = sorted(text for text in texts if isinstance(text, str))
    verdicts: list[bool] = []
    for index in np.random.default_rng(seed).permutation(len(posts)):
        text = clean(posts[index])[:_CHARACTERS_READ]
        if len("".join(filter(str.isalpha, text)).encode()) >= _FEWEST_BYTES:
            verdicts.append(_lead_over_english(text) > _MARGIN)
        if len(verdicts) == _SAMPLE:
            break
    return sum(verdicts) / len(verdicts) if verdicts else math.nan


def _lead_over_english(text: str) -> float:
    scores = dict(py3langid.rank(text))
    english = max(scores.get(language, -math.inf) for language in _ENGLISH)
    return (max(scores.values()) - english) / len(text.encode())
