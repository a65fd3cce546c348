"""Language features of single posts and of a month (Section 4.3 of Guo et al.)."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from polar_core.analysis.features import SCALAR_FEATURES, SCALAR_THRESHOLD, TOXICITY_THRESHOLD
from polar_core.analysis.sampling import Estimate, estimate_ratio, estimate_share
from polar_core.text.lexicon import REFERENCE, Lexicon, reference_lexicon
from polar_core.text.scalar import Matches, find_scalar_claims

_MILD_UP_TO = 0.5
_MODERATE_UP_TO = 0.7
_ENDS = ("", "_low", "_high")
_SCALAR_COLUMNS = [feature + end for feature in SCALAR_FEATURES for end in _ENDS]


def comment_scores(
    comment_ids: Iterable[str],
    sampled: np.ndarray,
    texts: Sequence[str],
    *,
    toxicity: np.ndarray | None = None,
    perplexity: np.ndarray | None = None,
    truncated: np.ndarray | None = None,
    scalar: bool = True,
) -> pd.DataFrame:
    """Give one row per post. The cleaned ``texts`` and the arrays cover the sampled posts.

    >>> scores = comment_scores(["a", "b"], np.array([False, True]), ["Quite perfect"])
    >>> scores.scalar_intensity.tolist()
    [nan, 1.0]
    """
    claims = find_scalar_claims(texts, [reference_lexicon()] if scalar else [])
    scores = {
        "toxicity": (toxicity, "float64"),
        "scalar_intensity": (claims.matches[REFERENCE].highest() if scalar else None, "float64"),
        "perplexity": (perplexity, "float64"),
        "n_words": (claims.n_words, "Int64"),
        "truncated": (truncated, "boolean"),
    }
    posts = pd.DataFrame({"comment_id": list(comment_ids), "sampled": np.asarray(sampled, bool)})
    rows = np.flatnonzero(sampled)
    for name, (values, dtype) in scores.items():
        posts[name] = pd.Series(values, index=rows, dtype=dtype)
    return posts


def lexicon_features(
    texts: Sequence[str],
    n_posts: int,
    lexicons: Sequence[Lexicon],
    threshold: float = SCALAR_THRESHOLD,
) -> pd.DataFrame:
    """Summarise a month's scalar claims under each lexicon.

    ``texts`` are the cleaned, sampled ones among the month's ``n_posts`` posts. A term is
    extreme when its intensity is strictly above ``threshold``.

    >>> texts = ["absolutely perfect", "incredibly good"]
    >>> month = lexicon_features(texts, 2, [reference_lexicon()])
    >>> month[["scalar_share", "scalar_per_1000_words"]].values.tolist()
    [[0.5, 1000.0]]
    """
    rows = []
    if lexicons:
        claims = find_scalar_claims(texts, lexicons)
        fraction = _sampled_fraction(len(texts), n_posts)
        rows = [
            {"lexicon": name, "n_terms": len(matches.post)}
            | _spread(_scalar_estimates(matches, claims.n_words, threshold, fraction))
            for name, matches in claims.matches.items()
        ]
    return pd.DataFrame(rows, columns=["lexicon", "n_terms", *_SCALAR_COLUMNS])


def language_features(
    scores: pd.DataFrame, by_lexicon: pd.DataFrame, toxicity_threshold: float = TOXICITY_THRESHOLD
) -> pd.DataFrame:
    """Summarise a month in one row, from its :func:`comment_scores` and :func:`lexicon_features`.

    A post without a valid score leaves that feature's denominator.
    """
    n_sampled = int(scores["sampled"].sum())
    fraction = _sampled_fraction(n_sampled, len(scores))
    toxicity, perplexity = _valid(scores["toxicity"]), _valid(scores["perplexity"])
    reference = by_lexicon[by_lexicon["lexicon"] == REFERENCE]
    toxic = estimate_share(toxicity >= toxicity_threshold, np.ones_like(toxicity), fraction)
    each = np.ones_like(perplexity)
    row = {
        "n_posts": len(scores),
        "n_sampled": n_sampled,
        "truncated_share": scores["truncated"].dropna().astype(float).mean(),
        **_spread({"toxicity_share": toxic}),
        "toxicity_max": toxicity[-1] if len(toxicity) else np.nan,
        **_spread({"perplexity_mean": estimate_ratio(perplexity, each, fraction)}),
        **_spread({"log_perplexity_mean": estimate_ratio(np.log(perplexity), each, fraction)}),
        **{name: reference[name].item() if len(reference) else np.nan for name in _SCALAR_COLUMNS},
    }
    return pd.DataFrame([row])


def _scalar_estimates(
    matches: Matches, n_words: np.ndarray, threshold: float, fraction: float
) -> dict[str, Estimate]:
    terms, extreme = matches.count(), matches.count(above=threshold)

    def band(above: float, up_to: float) -> Estimate:
        return estimate_share(matches.count(above, min(up_to, threshold)), terms, fraction)

    return {
        "scalar_share": estimate_share(extreme > 0, np.ones(matches.n_posts), fraction),
        "scalar_intensity_mean": estimate_ratio(matches.total(), terms, fraction),
        "scalar_extreme_term_share": estimate_share(extreme, terms, fraction),
        "scalar_strong_term_share": band(_MODERATE_UP_TO, threshold),
        "scalar_moderate_term_share": band(_MILD_UP_TO, _MODERATE_UP_TO),
        "scalar_mild_term_share": band(-np.inf, _MILD_UP_TO),
        "scalar_per_1000_words": estimate_ratio(1000 * terms, n_words, fraction),
        "scalar_extreme_per_1000_words": estimate_ratio(1000 * extreme, n_words, fraction),
    }


def _sampled_fraction(n_sampled: int, n_posts: int) -> float:
    return n_sampled / n_posts if n_posts else 1.0


def _valid(scores: pd.Series) -> np.ndarray:
    """Give the finite scores, sorted so that their sum does not depend on row order."""
    values = scores.to_numpy(float, na_value=np.nan)
    return np.sort(values[np.isfinite(values)])


def _spread(estimates: dict[str, Estimate]) -> dict[str, float]:
    """Give each estimate three columns."""
    return {
        name + end: value
        for name, estimate in estimates.items()
        for end, value in zip(_ENDS, estimate, strict=True)
    }
