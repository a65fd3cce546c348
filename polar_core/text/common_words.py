"""Which words are so frequent in general use that they cannot point to a person."""

from collections.abc import Sequence

import py3langid
import wordfreq
from wordfreq.preprocess import preprocess_text

# The highest round cutoff that keeps the terms of a public debate, such as "brexit" (6 in 10^6).
MIN_FREQUENCY = 5e-6
_WORD_LIST = "small"  # every word with a frequency of 1e-6 or more
_WORDFREQ_CODES = {"no": "nb", "tl": "fil", "hr": "sh", "bs": "sh", "sr": "sh"}


def find_common_words(words: Sequence[str], sample: str) -> set[str]:
    """The ``words`` that wordfreq lists as frequent, in English or the language of ``sample``.

    A hyphenated word is frequent if all of its parts are.

    >>> sorted(find_common_words(["brexit", "pro-life", "mcgregor", "steuern"], "It is raining."))
    ['brexit', 'pro-life']
    """
    detected = py3langid.classify(sample)[0]
    languages = {"en", _WORDFREQ_CODES.get(detected, detected)}
    return {
        word
        for language in languages & wordfreq.available_languages(_WORD_LIST).keys()
        for word in words
        if _get_frequency(word, language) >= MIN_FREQUENCY
    }


def _get_frequency(word: str, language: str) -> float:
    frequencies = wordfreq.get_frequency_dict(language, _WORD_LIST)
    parts = preprocess_text(word, language).split("-")  # type: ignore[arg-type]
    return min(frequencies.get(part, 0) for part in parts)
