"""Find the months in which a series of estimates, each with a standard error, changed level."""

from dataclasses import dataclass

import numpy as np

from polar_core.analysis.features import SIGNIFICANCE

MIN_SEGMENT = 2  # months on each side of a change, so that one odd month is not called one
N_SIMULATIONS = 4_999

_Z_80 = 0.84
_DATING_LIMIT = 7.35  # 95% point of the likelihood ratio for a change's date (Siegmund, 1988)


@dataclass(frozen=True)
class Change:
    """The best single step. Its months are positions in the series, of the first new value."""

    p_value: float
    at: int
    earliest: int
    latest: int
    before: float
    after: float
    standard_error: float
    scatter: float  # how many times the stated variance neighbouring months differ by, at least 1
    is_gradual: bool  # a straight line fits better than the step
    detectable: float  # a step of this size at the best date would be found four times in five


def strongest_change(
    months: np.ndarray, values: np.ndarray, errors: np.ndarray, seed: int = 0
) -> Change:
    """Test for a change of level at an unknown month, and date it.

    The statistic is the largest z-score, over all dates, of the difference between the
    precision-weighted means before and after. Its p-value comes from simulating a constant level
    with the same standard errors, so it allows for the search and for quiet months. Where
    neighbouring months scatter more than their errors say, the errors are widened to match.

    >>> level = np.repeat([0.2, 0.7], 6)
    >>> change = strongest_change(np.arange(12), level, np.full(12, 0.05))
    >>> change.at, change.p_value < 0.001
    (6, True)
    """
    cuts = np.arange(MIN_SEGMENT, len(values) - MIN_SEGMENT + 1)
    weight = errors**-2.0
    weight_before = np.cumsum(weight)[cuts - 1]
    variance = 1 / weight_before + 1 / (weight.sum() - weight_before)

    def steps(series: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the squared z-score of each cut, and the scatter of the months around it."""
        centred = series - np.average(series, axis=-1, weights=weight, keepdims=True)
        z_squared = np.cumsum(weight * centred, axis=-1)[..., cuts - 1] ** 2 * variance
        jumps = np.diff(series) ** 2 / (errors[1:] ** 2 + errors[:-1] ** 2)
        elsewhere = jumps.sum(axis=-1, keepdims=True) - jumps[..., cuts - 1]
        return z_squared, elsewhere / (len(values) - 2)

    z_squared, scatter = steps(values)
    # Only the real series gets this floor, so the test holds even if every error is understated.
    scatter = np.maximum(scatter, 1)
    constant = np.random.default_rng(seed).normal(0, errors, (N_SIMULATIONS, len(values)))
    by_chance = np.divide(*steps(constant)).max(axis=1)
    as_large = np.count_nonzero(by_chance >= np.max(z_squared / scatter))
    best = int(np.argmax(z_squared))
    plausible = cuts[z_squared[best] - z_squared <= _DATING_LIMIT * scatter[best]]
    at, time = int(cuts[best]), months - np.average(months, weights=weight)
    line_z_squared = np.sum(weight * time * values) ** 2 / np.sum(weight * time**2)
    needed_z = np.sqrt(np.quantile(by_chance, 1 - SIGNIFICANCE)) + _Z_80
    return Change(
        p_value=(1 + int(as_large)) / (1 + N_SIMULATIONS),
        at=at,
        earliest=int(plausible[0]),
        latest=int(plausible[-1]),
        before=float(np.average(values[:at], weights=weight[:at])),
        after=float(np.average(values[at:], weights=weight[at:])),
        standard_error=float(np.sqrt(variance[best] * scatter[best])),
        scatter=float(scatter[best]),
        is_gradual=bool(line_z_squared > z_squared[best]),
        detectable=float(needed_z * np.sqrt(np.min(variance * scatter))),
    )


def further_changes(
    months: np.ndarray, values: np.ndarray, errors: np.ndarray, at: int, seed: int = 0
) -> list[int]:
    """Search both sides of a change for more of them, and so on (binary segmentation)."""
    found = []
    for start, stop in ((0, at), (at, len(values))):
        if stop - start >= 2 * MIN_SEGMENT:
            side = months[start:stop], values[start:stop], errors[start:stop]
            change = strongest_change(*side, seed)
            if change.p_value <= SIGNIFICANCE / 2:
                found += [start + i for i in (change.at, *further_changes(*side, change.at, seed))]
    return sorted(found)
