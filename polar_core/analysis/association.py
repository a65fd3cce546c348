"""Does language move with polarization in the same month? (Section 6.1 of Guo et al.)"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from polar_core.analysis.capture import build_method_indicators
from polar_core.analysis.features import MODEL_FEATURES, PRIMARY_FEATURES, SCALAR_FEATURES
from polar_core.analysis.months import calendar, on_calendar
from polar_core.analysis.multiple_tests import holm, split_weights
from polar_core.analysis.prewhitening import Prewhitener, correlation_p_value, partial_correlation
from polar_core.graph.replies import WEIGHTINGS
from polar_core.text.lexicon import REFERENCE

MIN_MONTHS = 12  # the controls alone use up to five
PRIMARY_SHARE = 0.8  # of the error rate; the other tests are many, and mostly repeat these

# Each score, with what it would be if the month's signs meant nothing.
_TARGETS = {
    "eigen_sign": ["eigen_sign_null_mean"],
    "frustration": ["frustration_null_mean"],
    "alignment_pooled": [],
}
_KEYS = ["target", "weights", "feature", "lexicon", "is_primary"]
_STATISTICS = ["pearson_r", "p_naive", "p_value", "partial_r", "controlled_r", "controlled_p_value"]


def associations(
    scores: pd.DataFrame, language_features: pd.DataFrame, lexicon_features: pd.DataFrame
) -> pd.DataFrame:
    """Correlate every monthly score with every language feature that has values.

    ``pearson_r`` is the paper's figure. Two series can correlate just because both drift, or
    both follow the month's volume or its ``capture_method``, so a claim rests on ``p_adjusted``,
    which allows for these and for the number of tests. See :mod:`polar_core.analysis.prewhitening`.
    """
    months = calendar(scores, language_features)
    features = _feature_series(language_features, lexicon_features, months)
    methods = build_method_indicators(scores, months)
    prewhitener = cache(lambda known, volume: Prewhitener(np.array(known), np.array(volume)))
    rows = []
    for (target, shuffled), weights in product(_TARGETS.items(), WEIGHTINGS if features else ()):
        chosen = scores["weights"].to_numpy() == weights
        monthly = on_calendar(scores, months, [target, "n_replies", *shuffled], chosen)
        monthly = np.column_stack([monthly, methods])
        tests = _test_target(monthly, np.column_stack(list(features.values())), prewhitener)
        for (feature, lexicon), test in zip(features, tests, strict=True):
            in_advance = feature in PRIMARY_FEATURES and lexicon in (None, REFERENCE)
            is_primary = in_advance and weights == "continuous"
            rows.append((target, weights, feature, lexicon, is_primary, *test))
    table = pd.DataFrame(rows, columns=[*_KEYS, "n_months", *_STATISTICS, "note"])
    p_values = table["controlled_p_value"].astype(float).dropna()
    shares = split_weights(table.loc[p_values.index, "is_primary"].to_numpy(bool), PRIMARY_SHARE)
    adjusted = pd.Series(holm(p_values.to_numpy(), shares), p_values.index)
    table.insert(len(table.columns) - 1, "p_adjusted", adjusted.reindex(table.index))
    return table


def _feature_series(
    language: pd.DataFrame, by_lexicon: pd.DataFrame, months: np.ndarray
) -> dict[tuple[str, str | None], np.ndarray]:
    """Give each feature's monthly values, by its name and lexicon."""
    table = on_calendar(language, months, MODEL_FEATURES)
    named: dict[tuple[str, str | None], np.ndarray]
    named = {(feature, None): table[:, i] for i, feature in enumerate(MODEL_FEATURES)}
    lexicons = by_lexicon["lexicon"].to_numpy()
    for lexicon in sorted(set(lexicons), key=lambda name: (name != REFERENCE, name)):
        table = on_calendar(by_lexicon, months, SCALAR_FEATURES, lexicons == lexicon)
        named |= {(feature, lexicon): table[:, i] for i, feature in enumerate(SCALAR_FEATURES)}
    return {key: values for key, values in named.items() if not np.isnan(values).all()}


def _test_target(
    monthly: np.ndarray, features: np.ndarray, prewhitener: Callable[..., Prewhitener]
) -> list[tuple[object, ...]]:
    """Test one score against each feature, at once for all that share their months.

    The columns of ``monthly`` are the score, the volume and any further controls.
    """
    complete = ~np.isnan(features) & ~np.isnan(monthly[:, :1])
    columns_by_months = defaultdict(list)
    for column, has_both in enumerate(complete.T):
        columns_by_months[tuple(np.flatnonzero(has_both).tolist())].append(column)
    tests = {}
    for key, columns in columns_by_months.items():
        known = np.array(key, dtype=int)
        series = np.column_stack([monthly[known, 0], features[known][:, columns]])
        volume = np.maximum(monthly[known, 1], 1)
        figures = np.full((len(_STATISTICS), len(columns)), np.nan)
        if len(known) >= 3:
            figures[0] = r = partial_correlation(series, np.empty((len(known), 0)))
            figures[1] = correlation_p_value(r, len(known) - 2)
        if len(known) >= 4:
            figures[3] = partial_correlation(series, np.log(volume)[:, None])
        if len(known) >= MIN_MONTHS:
            correlate = prewhitener(key, tuple(volume)).correlate
            controls = _controls(known, volume, monthly[known, 2:])
            _, figures[2] = correlate(series, controls[:, :0])
            figures[4:] = correlate(series, controls)
        for column, row in zip(columns, figures.T.tolist(), strict=True):
            tests[column] = (len(known), *row, _note(len(known), r=row[0], p_value=row[-1]))
    return [tests[column] for column in sorted(tests)]


def _controls(months: np.ndarray, volume: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Scores bend with volume, so its logarithm alone would leave a shared curve behind."""
    log_volume = np.log(volume)
    complete = others[:, ~np.isnan(others).any(axis=0)]
    return np.column_stack([months, log_volume, log_volume**2, complete])


def _note(n_months: int, r: float, p_value: float) -> str | None:
    if not np.isnan(p_value):
        return None
    if not n_months:
        return "No month has both the score and the feature."
    if n_months >= 3 and np.isnan(r):
        return "The score or the feature is the same in every month."
    if n_months < MIN_MONTHS:
        return f"A test needs {MIN_MONTHS} months with both the score and the feature."
    return (
        "Volume, a steady trend and the capture method account for all of the score or the feature."
    )
