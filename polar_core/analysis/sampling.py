"""Score only a sample of a month's posts, and say how far that can move a monthly figure."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from polar_core.errors import PolarError

_Z95 = special.ndtri(0.975)


class Estimate(NamedTuple):
    """A monthly figure and its 95% sampling interval, which is NaN when nothing was left out."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def sample_posts(posts: Iterable[str], size: int | None = None, seed: int = 0) -> np.ndarray:
    """Mark a simple random sample of ``size`` posts, or all of them when ``size`` is None.

    Each post is a string, and the lowest seeded hashes are taken. So row order plays no part, and
    a larger sample contains every smaller one, whose scores are then already cached.

    >>> int(sample_posts(["a", "b", "c", "d"], size=3).sum())
    3
    """
    ids = list(posts)
    if size is not None and size < 1:
        raise PolarError(f"A sample needs at least one post, not {size}.")
    if size is None or size >= len(ids):
        return np.ones(len(ids), dtype=bool)
    digests = b"".join(hashlib.blake2b(f"{seed}:{i}".encode(), digest_size=8).digest() for i in ids)
    sampled = np.zeros(len(ids), dtype=bool)
    sampled[np.argpartition(np.frombuffer(digests, "<u8"), size)[:size]] = True
    return sampled


def estimate_ratio(amount: np.ndarray, base: np.ndarray, fraction: float) -> Estimate:
    """Estimate ``Σ amount / Σ base`` over all posts from the sampled ``fraction`` of them.

    With a base of ones this is a mean. The interval uses the linearised variance of a ratio,
    with the finite population correction. Both quantities are never negative.

    >>> round(estimate_ratio(np.array([1.0, 5.0]), np.array([4.0, 8.0]), fraction=1).value, 2)
    0.5
    """
    if not base.any():
        return Estimate()
    value, variance = _ratio(amount, base, fraction)
    if not variance > 0:
        return Estimate(value)
    margin = special.stdtrit(np.count_nonzero(base) - 1, 0.975) * np.sqrt(variance)
    return Estimate(value, max(value - margin, 0.0), value + margin)


def estimate_share(hits: np.ndarray, trials: np.ndarray, fraction: float) -> Estimate:
    """Estimate a share from each sampled post's hits and trials, with a Wilson interval.

    Terms cluster in posts, so the number of trials is replaced by the effective one, which
    would give the ratio's variance if trials were independent.

    >>> [round(x, 2) for x in estimate_share(np.zeros(100), np.ones(100), fraction=0.01)]
    [0.0, 0.0, 0.04]
    """
    if not trials.any():
        return Estimate()
    share, variance = _ratio(hits, trials, fraction)
    if fraction == 1:
        return Estimate(share)
    n = float(trials.sum()) / (1 - fraction)
    if variance > 0:
        n = min(n, share * (1 - share) / variance)
    pull = _Z95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = np.clip([centre - margin, centre + margin], [0, share], [share, 1]).tolist()
    return Estimate(share, low, high)


def _ratio(amount: np.ndarray, base: np.ndarray, fraction: float) -> tuple[float, float]:
    """Give the ratio of sums and its sampling variance, which one post cannot show."""
    n = np.count_nonzero(base)
    ratio = float(amount.sum() / base.sum())
    if n < 2:
        return ratio, np.nan
    scatter = np.sum((amount - ratio * base) ** 2) * n / (n - 1)
    return ratio, float((1 - fraction) * scatter / float(base.sum()) ** 2)
