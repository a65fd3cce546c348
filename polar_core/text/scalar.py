"""Find scalar claims: whole-word, case-insensitive matches of a lexicon's terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from polar_core.text.lexicon import Lexicon

# Unlike re, regex counts combining marks as part of a word, which many scripts need.
_TOKEN = regex.compile(r"\w+|\S")
_WORD_CHARACTER = regex.compile(r"\w")
_BATCH = 20_000  # posts; bounds the memory that their tokens take


@dataclass(frozen=True)
class Matches:
    """Every occurrence of a lexicon's terms: the position of its post, and its intensity."""

    n_posts: int
    post: np.ndarray
    intensity: np.ndarray

    def count(self, above: float = -np.inf, up_to: float = np.inf) -> np.ndarray:
        """Count each post's matches with ``above < intensity <= up_to``."""
        in_band = (self.intensity > above) & (self.intensity <= up_to)
        return np.bincount(self.post[in_band], minlength=self.n_posts)

    def total(self) -> np.ndarray:
        """Sum the intensities of each post's matches."""
        return np.bincount(self.post, self.intensity, minlength=self.n_posts)

    def highest(self) -> np.ndarray:
        """Give each post's highest intensity, 0 for a post that makes no scalar claim."""
        highest = np.zeros(self.n_posts)
        np.maximum.at(highest, self.post, self.intensity)
        return highest


@dataclass(frozen=True)
class ScalarClaims:
    """The length of each post in words, and the matches of each lexicon by its name."""

    n_words: np.ndarray
    matches: dict[str, Matches]


def find_scalar_claims(texts: Sequence[str], lexicons: Sequence[Lexicon]) -> ScalarClaims:
    """Match every lexicon against cleaned ``texts``, reading each text once.

    A term may be a phrase or hold punctuation. Each term is matched on its own, so a lexicon
    with both "very bad" and "bad" counts two matches in "very bad".

    >>> lexicon = Lexicon("small", {"bad": 0.6, "anti-eu": 0.7, "completely": 1.0})
    >>> claims = find_scalar_claims(["Completely BAD!", "badly anti-EU", "no"], [lexicon])
    >>> claims.matches["small"].highest().tolist(), claims.n_words.tolist()
    ([1.0, 0.7, 0.0], [2, 2, 1])
    """
    n_words = np.zeros(len(texts), dtype=np.int64)
    found = {lexicon.name: [(np.empty(0, np.int64), np.empty(0))] for lexicon in lexicons}
    for start in range(0, len(texts), _BATCH):
        tokens = _tokenize(texts[start : start + _BATCH])
        n_words[start : start + _BATCH] = tokens.n_words
        for lexicon in lexicons:
            found[lexicon.name] += [(start + post, level) for post, level in _find(tokens, lexicon)]
    matches = {
        name: Matches(len(texts), *map(np.concatenate, zip(*parts, strict=True)))
        for name, parts in found.items()
    }
    return ScalarClaims(n_words, matches)


@dataclass(frozen=True)
class _Tokens:
    """The words and punctuation marks of a batch of posts, end to end."""

    vocabulary: dict[str, int]
    code: np.ndarray
    post: np.ndarray
    n_words: np.ndarray


def _tokenize(texts: Sequence[str]) -> _Tokens:
    """Split at white space in Arrow, so that Python sees each distinct chunk only once."""
    chunks = pc.utf8_split_whitespace(pa.array(texts, pa.large_string()))
    chunk_post = chunks.value_parent_indices().to_numpy()
    encoded = chunks.flatten().dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    vocabulary: dict[str, int] = {}
    codes = [
        [vocabulary.setdefault(token, len(vocabulary)) for token in _split(chunk)]
        for chunk in distinct
    ]
    tokens = pa.array(codes, pa.large_list(pa.int32())).take(encoded.indices)
    is_word = np.array([bool(_WORD_CHARACTER.search(chunk)) for chunk in distinct], dtype=bool)
    return _Tokens(
        vocabulary,
        code=tokens.flatten().to_numpy(),
        post=chunk_post[tokens.value_parent_indices().to_numpy()],
        n_words=np.bincount(chunk_post[is_word[encoded.indices.to_numpy()]], minlength=len(texts)),
    )


def _split(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold().replace("’", "'"))


def _find(tokens: _Tokens, lexicon: Lexicon) -> list[tuple[np.ndarray, np.ndarray]]:
    """Give, term by term, the post and the intensity of each match."""
    spelled = [
        ([tokens.vocabulary.get(token, -1) for token in _split(term)], intensity)
        for term, intensity in lexicon.terms.items()
    ]
    openings = np.flatnonzero(np.isin(tokens.code, [codes[0] for codes, _ in spelled]))
    opening_code = tokens.code[openings]
    found = []
    for codes, intensity in spelled:
        at = openings[opening_code == codes[0]]
        at = at[at + len(codes) <= len(tokens.code)]
        for offset, code in enumerate(codes[1:], start=1):
            follows = at + offset
            at = at[(tokens.code[follows] == code) & (tokens.post[follows] == tokens.post[at])]
        found.append((tokens.post[at], np.full(len(at), intensity)))
    return found
