"""Find the words that set each side of a community apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import regex
from scipy import sparse, stats

from polar_core.text.cleaning import clean
from polar_core.text.common_words import find_common_words

MIN_AUTHORS = 10  # a rarer word could point to a person
WORDS_PER_CAMP = 25
MIN_Z = 1.96
MAX_WORDS_PER_AUTHOR = 1_000
MAX_AUTHORS_PER_CAMP = 2_000  # the most active ones; bounds memory and time in a huge study
PRIOR_SHARE = 0.25  # the prior weighs as much as this share of the observed uses

_LANGUAGE_SAMPLE_WORDS = 200
_COLUMNS = [
    *("camp", "rank", "word", "n_authors", "n_authors_other", "log_odds", "z_score", "p_adjusted"),
    "is_shareable",
]
_MENTION = regex.compile(r"(?:\bu(?:ser)?/|@)([\w-]+)", regex.IGNORECASE)
# A whole chunk of text, less its punctuation: no part of an address, a path or a handle_99.
_WORD = regex.compile(r"""[("'“‘\[*]*(\p{L}[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*)(?:['’]s)?\p{P}*""")


@dataclass(frozen=True, eq=False)
class _Usage:
    """Who wrote what: ``counts[author, codes[word]]``, and the names mentioned."""

    counts: sparse.csr_array
    codes: dict[str, int]
    mentioned: set[str]


def camp_words(
    posts: Iterable[pd.DataFrame],
    user_sides: pd.DataFrame,
    period_scores: pd.DataFrame,
    find_author_names: Callable[[list[str]], set[str]],
) -> pd.DataFrame:
    """List each side's most distinctive words, or none unless the whole study shows two camps.

    ``posts`` yields frames with ``author``, ``body`` and ``parent_body``, which may be NULL
    and serves to cut quotations. Stop words are left out, and so is whatever follows ``u/`` or
    ``@`` anywhere. A word ``is_shareable`` if it is frequent in general use, and is not among
    those that ``find_author_names`` selects from a list.
    """
    whole = period_scores[period_scores["period"] == "all"]
    if not (whole["verdict"] == "two_camps").any():
        return pd.DataFrame(columns=_COLUMNS)
    placed = user_sides[user_sides["camp"].isin([1, -1])]
    activity = placed.groupby("camp")["n_replies"].rank(method="min", ascending=False)
    members = placed[activity <= MAX_AUTHORS_PER_CAMP]
    usage = _read_usage(posts, pd.Index(members["author"]))
    words, counts = _eligible(usage)
    # Scaled down, one prolific writer's habits cannot pass for a side's.
    voice = MAX_WORDS_PER_AUTHOR / np.maximum(counts.sum(axis=1), MAX_WORDS_PER_AUTHOR)
    in_camp = {camp: (members["camp"] == camp).to_numpy(int) for camp in (1, -1)}
    uses = {camp: (voice * member) @ counts for camp, member in in_camp.items()}
    authors = {camp: member @ counts.sign() for camp, member in in_camp.items()}
    if len(words) < 2 or not (uses[1].any() and uses[-1].any()):
        return pd.DataFrame(columns=_COLUMNS)
    by_author = _z_by_author(counts * voice[:, None], in_camp[1], in_camp[-1])
    rows = []
    for camp in (1, -1):
        log_odds, z = weighted_log_odds(uses[camp], uses[-camp])
        p_adjusted = stats.false_discovery_control(2 * stats.norm.sf(np.fmin(abs(z), by_author)))
        favoured = np.argsort(-z.round(9), kind="stable")[: np.count_nonzero(z >= MIN_Z)]
        columns = words, authors[camp], authors[-camp], log_odds, z, p_adjusted
        for rank, i in enumerate(favoured[:WORDS_PER_CAMP], start=1):
            rows.append((camp, rank, *(column[i] for column in columns)))
    table = pd.DataFrame(rows, columns=_COLUMNS[:-1])
    listed = table["word"].tolist()
    most_used = np.argsort(-counts.sum(axis=0), kind="stable")[:_LANGUAGE_SAMPLE_WORDS]
    common = find_common_words(listed, " ".join(words[i] for i in most_used))
    return table.assign(is_shareable=table["word"].isin(common - find_author_names(listed)))


def weighted_log_odds(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Compare two sides' word counts by log-odds with an informative Dirichlet prior.

    With ``y`` a side's counts plus the prior's, ``δ = logit(y₁ / Σy₁) - logit(y₂ / Σy₂)`` and
    ``z = δ / √(1/y₁ + 1/y₂)`` (Monroe, Colaresi and Quinn, 2008). Both are returned.

    >>> log_odds, z = weighted_log_odds(np.array([30, 10]), np.array([10, 30]))
    >>> log_odds.round(2), z.round(2)
    (array([ 1.39, -1.39]), array([ 5.06, -5.06]))
    """
    prior = PRIOR_SHARE * (ours + theirs)
    first, second = ours + prior, theirs + prior
    log_odds = np.log(first / (first.sum() - first)) - np.log(second / (second.sum() - second))
    return log_odds, log_odds / np.sqrt(1 / first + 1 / second)


def _z_by_author(counts: sparse.sparray, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Compare two sides' rates of each word, with authors and not words as the observations.

    The variance is the larger of each side's own and the one that all authors together imply.
    """
    length, sides = counts.sum(axis=1), (ours, theirs)

    def rate_and_scatter(member: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rate = member @ counts / (member @ length)
        residual = member @ counts.power(2) - 2 * rate * ((member * length) @ counts)
        return rate, residual / (member @ length**2) + rate**2

    rates, scatters = np.swapaxes([rate_and_scatter(side) for side in sides], 0, 1)
    factors = np.array([side @ length**2 / (side @ length) ** 2 for side in sides])
    variance = np.maximum(factors @ scatters, factors.sum() * rate_and_scatter(ours + theirs)[1])
    return np.abs(rates[0] - rates[1]) / np.sqrt(np.maximum(variance, 1e-30))


def _read_usage(posts: Iterable[pd.DataFrame], authors: pd.Index) -> _Usage:
    counts = sparse.csr_array((len(authors), 0), dtype=np.int64)
    codes: dict[str, int] = {}
    mentioned: set[str] = set()
    for frame in posts:
        written = _count_chunks(frame, authors)
        code_of = {}
        for chunk in set().union(*written.values()):
            mentioned.update(name.lower() for name in _MENTION.findall(chunk))
            if match := _WORD.fullmatch(chunk):
                code_of[chunk] = codes.setdefault(match[1].lower(), len(codes))
        cells = [
            (author, code_of[chunk], n)
            for author, chunks in written.items()
            for chunk, n in chunks.items()
            if chunk in code_of
        ]
        rows, columns, values = np.array(cells, dtype=np.int64).reshape(-1, 3).T
        counts.resize(len(authors), len(codes))
        counts = counts + sparse.csr_array((values, (rows, columns)), counts.shape)
    return _Usage(counts, codes, mentioned)


def _count_chunks(frame: pd.DataFrame, authors: pd.Index) -> dict[int, Counter[str]]:
    """Count what each of the ``authors`` wrote between spaces, in their own words."""
    written: dict[int, Counter[str]] = defaultdict(Counter)
    writers = authors.get_indexer(frame["author"])
    for author, body, parent in zip(writers, frame["body"], frame["parent_body"], strict=True):
        if author >= 0 and isinstance(body, str):
            written[author].update(clean(body, parent if isinstance(parent, str) else None).split())
    return written


def _eligible(usage: _Usage) -> tuple[list[str], sparse.csr_array]:
    """Give the words that enough authors use, in alphabetical order, and their counts."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # takes a second to import

    n_authors = usage.counts.sign().sum(axis=0)
    common = {word for word, code in usage.codes.items() if n_authors[code] >= MIN_AUTHORS}
    words = sorted(common - ENGLISH_STOP_WORDS - usage.mentioned)
    return words, usage.counts[:, [usage.codes[word] for word in words]]
