"""How well stance probabilities match labels, each figure with a 95% interval."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from polar_core.text.weight import LABELS, stance_weight

METRICS = ("accuracy", "macro_f1", "weighted_f1", "calibration_error", "sign_accuracy")

_DRAWS = 2_000
_BINS = 10
_PRIOR = 0.25  # pairs added to each cell, so that a few right answers do not read as certainty


def stance_metrics(labels: np.ndarray, probabilities: np.ndarray, seed: int = 0) -> pd.DataFrame:
    """Give each of :data:`METRICS` its ``estimate``, ``low`` and ``high``.

    The calibration error is the mean gap between confidence and accuracy over ten equal
    bins of the top probability. Sign accuracy is how often the weight has the label's sign,
    averaged over the disagree and the agree pairs. Intervals come from a Bayesian bootstrap.

    >>> stance_metrics(np.array([0, 1, 2, 2]), np.eye(3)[[0, 1, 2, 0]]).estimate.round(2).tolist()
    [0.75, 0.78, 0.75, 0.25, 0.75]
    """
    generator = np.random.default_rng(seed)
    counts = _confusion(labels, probabilities)
    occurs = counts.any(0) | counts.any(1)
    tables = generator.gamma(counts + _PRIOR * np.outer(occurs, occurs), size=(_DRAWS, 3, 3))
    figures: list[tuple[np.ndarray | float, np.ndarray]] = [
        *zip(_class_scores(counts), _class_scores(tables), strict=True),
        _calibration_error(labels, probabilities, generator),
        _sign_accuracy(labels, probabilities, generator),
    ]
    rows = []
    for estimate, draws in figures:
        low, high = np.quantile(draws, [0.025, 0.975])
        rows.append((estimate, np.minimum(low, estimate), np.maximum(high, estimate)))
    return pd.DataFrame(rows, index=list(METRICS), columns=["estimate", "low", "high"], dtype=float)


def metrics_by_group(pairs: pd.DataFrame, probabilities: np.ndarray) -> pd.DataFrame:
    """Compute :func:`stance_metrics` overall, by community and by annotator agreement."""
    labels = pairs["label"].to_numpy(int)
    tables = [
        stance_metrics(labels[chosen], probabilities[chosen])
        .reset_index(names="metric")
        .assign(group=group, n_pairs=chosen.sum())
        for group, chosen in _groups(pairs)
        if chosen.any()
    ]
    columns = ["group", "n_pairs", "metric", "estimate", "low", "high"]
    return pd.concat(tables, ignore_index=True)[columns]


def confusion_matrix(labels: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    """Count each label's predictions, with their shares and Wilson intervals."""
    rows = []
    for label, counts in zip(LABELS, _confusion(labels, probabilities), strict=True):
        for predicted, count in zip(LABELS, counts, strict=True):
            if counts.any():
                interval = binomtest(count, counts.sum()).proportion_ci(method="wilson")
                rows.append((label, predicted, count, count / counts.sum(), *interval))
    return pd.DataFrame(rows, columns=["label", "predicted", "n_pairs", "estimate", "low", "high"])


def _groups(pairs: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    yield "all", np.ones(len(pairs), dtype=bool)
    sizes = pairs["community"].value_counts().sort_index()
    if len(sizes) > 1:
        for name in sizes.index:
            yield str(name), pairs["community"].isin([name]).to_numpy()
    if len(sizes) > 2:  # the largest community can flatter the whole
        yield f"outside {sizes.idxmax()}", ~pairs["community"].isin([sizes.idxmax()]).to_numpy()
    agreement = pairs["agreement_fraction"].to_numpy(float)
    yield "annotators unanimous", agreement == 1
    yield "annotators split", agreement < 1


def _confusion(labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    return np.bincount(3 * labels + probabilities.argmax(1), minlength=9).reshape(3, 3)


def _class_scores(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give accuracy, macro and weighted F1. A class that never occurs is left out."""
    right = np.diagonal(tables, axis1=-2, axis2=-1)
    true, predicted = tables.sum(-1), tables.sum(-2)
    with np.errstate(invalid="ignore"):
        f1 = 2 * right / (true + predicted)
    total = true.sum(-1)
    return right.sum(-1) / total, np.nanmean(f1, axis=-1), np.nansum(f1 * true, axis=-1) / total


def _calibration_error(
    labels: np.ndarray, probabilities: np.ndarray, generator: np.random.Generator
) -> tuple[float, np.ndarray]:
    confidence = probabilities.max(1)
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    gaps = (probabilities.argmax(1) == labels) - confidence

    def error(shares: np.ndarray) -> float:
        return np.abs(np.bincount(bins, gaps * shares)).sum() / shares.sum()

    estimate = error(np.ones(len(gaps)))
    draws = np.array([error(generator.exponential(size=len(gaps))) for _ in range(_DRAWS)])
    # Resampling adds noise, which can only widen a gap, so centre the draws on the estimate.
    return estimate, np.clip(draws - draws.mean() + estimate, 0, 1)


def _sign_accuracy(
    labels: np.ndarray, probabilities: np.ndarray, generator: np.random.Generator
) -> tuple[float, np.ndarray]:
    right = np.sign(stance_weight(*probabilities.T)) == labels - 1
    sides = [right[labels == label] for label in (0, 2)]
    if not all(map(len, sides)):
        return np.nan, np.full(_DRAWS, np.nan)
    draws = [generator.beta(side.sum() + 0.5, (~side).sum() + 0.5, _DRAWS) for side in sides]
    return float(np.mean([side.mean() for side in sides])), np.mean(draws, axis=0)
