"""Does last month's language predict this month's score? (Section 6.3 of Guo et al.)"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, product
from typing import Any

import numpy as np
import pandas as pd

from polar_core.analysis.capture import build_method_indicators, remove_method_means
from polar_core.analysis.features import PAPER_FEATURES, PRIMARY_FEATURES
from polar_core.analysis.months import ONE_MONTH, calendar, on_calendar
from polar_core.analysis.rolling_forecast import (
    MIN_TRAIN,
    prediction_margins,
    rolling_mean,
    rolling_ridge,
)
from polar_core.graph.replies import WEIGHTINGS

DESIGNS = ("paper", "rolling")
TRAIN_SHARE = 0.8
MIN_FOREST_TRAIN = 6
MIN_ROLLING_TEST = 5

_RANGES = {"eigen_sign": (0, 1), "frustration": (0, 1), "alignment_past": (-1, 1)}
_ROUNDING = 1e-20  # a mean squared error below this is a perfect forecast
_NO_LANGUAGE = "There is no language feature to add."
_RESULTS = [
    *("target", "weights", "design", "n_train", "n_test", "mse_base", "mse_augmented"),
    *("delta_mse", "gain", "mse_last_value", "mse_mean", "p_value", "p_adjusted", "n_shifts"),
    "note",
]
_PREDICTIONS = [
    *("target", "weights", "design", "model", "month", "is_next_month", "observed", "predicted"),
    *("predicted_low", "predicted_high"),
]


@dataclass(frozen=True, eq=False)
class Forecasts:
    """The tables ``forecast_results``, ``forecast_predictions`` and ``feature_importances``."""

    results: pd.DataFrame
    predictions: pd.DataFrame
    importances: pd.DataFrame


@dataclass(frozen=True, eq=False)
class _Examples:
    """The months that can be forecast, with what was known one calendar month before each."""

    target: str
    months: np.ndarray
    outcome: np.ndarray  # NaN for the month after the study's last
    last_value: np.ndarray
    log_volume: np.ndarray
    capture_methods: np.ndarray  # indicators
    features: list[str]
    language: np.ndarray  # every month that has all of them
    language_row: np.ndarray  # each example's row in it
    scored_months: np.ndarray

    @property
    def n_known(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.outcome)))

    def shifted_language(self, shift: int) -> np.ndarray:
        return np.roll(self.language, shift, axis=0)[self.language_row]


@dataclass(frozen=True, eq=False)
class _Trial:
    """One design's forecasts of the examples from ``n_train`` on, by model."""

    n_train: int = 0
    predicted: dict[str, np.ndarray] = field(default_factory=dict)
    note: str | None = None
    importances: dict[str, float] = field(default_factory=dict)
    shift_gains: np.ndarray | None = None  # the first belongs to the real series


def forecasts(
    scores: pd.DataFrame,
    language_features: pd.DataFrame,
    seed: int = 0,
    designs: Iterable[str] = DESIGNS,
) -> Forecasts:
    """Forecast each score one month ahead, without and with last month's language.

    ``gain = (mse_base - mse_augmented) / mse_base``. The paper's design tests on so few months
    that noise often gains too. The rolling one therefore compares its gain with that of the same
    language series shifted circularly in time, and also forecasts the month after the last.
    """
    months = calendar(scores, language_features)
    methods = build_method_indicators(scores, months)
    results, predictions, importances, shift_gains = [], [], [], {}
    for design, target, weights in product(designs, _RANGES, WEIGHTINGS):
        names = PAPER_FEATURES if design == "paper" else PRIMARY_FEATURES
        language = on_calendar(language_features, months, names)
        if design == "rolling":
            language = remove_method_means(language, methods)
        chosen = scores["weights"].to_numpy() == weights
        monthly = on_calendar(scores, months, [target, "n_replies"], chosen)
        examples = _examples(target, months, monthly, names, language, methods)
        trial = _paper(examples, seed) if design == "paper" else _rolling(examples)
        key = {"target": target, "weights": weights, "design": design}
        results.append(key | _errors(examples, trial))
        rows = _prediction_rows(examples, trial, bounded=design == "rolling")
        predictions += [(*key.values(), *row) for row in rows]
        importances += [(target, weights, *item) for item in trial.importances.items()]
        if trial.shift_gains is not None:
            shift_gains[len(results) - 1] = trial.shift_gains
    for row, test in _placebo_tests(shift_gains).items():
        results[row] |= test
    counts = dict.fromkeys(["n_train", "n_test", "n_shifts"], "Int64")
    return Forecasts(
        pd.DataFrame(results, columns=_RESULTS).astype(counts),
        pd.DataFrame(predictions, columns=_PREDICTIONS).astype({"month": "datetime64[s]"}),
        pd.DataFrame(importances, columns=["target", "weights", "feature", "importance"]),
    )


def _examples(
    target: str,
    months: np.ndarray,
    monthly: np.ndarray,
    names: Sequence[str],
    language: np.ndarray,
    methods: np.ndarray,
) -> _Examples:
    score, volume = monthly.T
    computed = ~np.isnan(language).all(axis=0)
    has_score, has_language = ~np.isnan(score), ~np.isnan(language[:, computed]).any(axis=1)
    before = np.flatnonzero(has_score & np.append(has_score[1:], True) & has_language)
    return _Examples(
        target,
        months=months[before] + ONE_MONTH,
        outcome=np.append(score, np.nan)[before + 1],
        last_value=score[before],
        log_volume=np.log(np.maximum(volume[before], 1)),
        capture_methods=methods[before],
        features=list(compress(names, computed)),
        language=language[has_language][:, computed],
        language_row=np.cumsum(has_language)[before] - 1,
        scored_months=months[has_score],
    )


def _paper(examples: _Examples, seed: int) -> _Trial:
    """Fit random forests on the first 80% of the scored months, and test on the others."""
    if not examples.features:
        return _Trial(note=_NO_LANGUAGE)
    n_known, scored = examples.n_known, examples.scored_months
    n_train = int(np.isin(examples.months, scored[: int(TRAIN_SHARE * len(scored))]).sum())
    if n_train < MIN_FOREST_TRAIN or n_train == n_known:
        return _Trial(note=_too_few(examples, f"{MIN_FOREST_TRAIN} to train on and one to test"))

    from sklearn.ensemble import RandomForestRegressor  # takes a second to import

    predictors = np.column_stack([examples.last_value, examples.shifted_language(0)])
    outcome, test = examples.outcome[:n_train], slice(n_train, n_known)
    predicted = {}
    for model, columns in {"base": predictors[:, :1], "augmented": predictors}.items():
        forest = RandomForestRegressor(random_state=seed).fit(columns[:n_train], outcome)
        predicted[model] = forest.predict(columns[test])
    predicted["last_value"] = examples.last_value[test]
    predicted["mean"] = np.full(n_known - n_train, outcome.mean())
    names, shares = [examples.target, *examples.features], forest.feature_importances_
    importances = dict(zip(names, shares, strict=True)) if shares.any() else {}
    return _Trial(n_train, predicted, "This design has no test: see the rolling one.", importances)


def _rolling(examples: _Examples) -> _Trial:
    """Refit a ridge regression every month, for the real language series and each of its shifts."""
    n_test = examples.n_known - MIN_TRAIN
    if n_test < MIN_ROLLING_TEST:
        return _Trial(note=_too_few(examples, str(MIN_TRAIN + MIN_ROLLING_TEST)))

    def predict(versions: np.ndarray) -> np.ndarray:
        return np.clip(rolling_ridge(versions, examples.outcome), *_RANGES[examples.target])

    def squared_error(predictions: np.ndarray) -> np.ndarray:
        return np.mean((predictions - examples.outcome[MIN_TRAIN:])[..., :n_test] ** 2, axis=-1)

    # With volume and time in both models, language gets no credit for standing in for them.
    time = examples.months.astype(np.int64)
    structure = np.column_stack(
        [examples.last_value, examples.log_volume, time, examples.capture_methods]
    )
    predicted = {
        "base": predict(structure[None])[0],
        "last_value": examples.last_value[MIN_TRAIN:],
        "mean": rolling_mean(examples.outcome),
    }
    if not examples.features:
        return _Trial(MIN_TRAIN, predicted, _NO_LANGUAGE)
    # The last shift is no placebo: it would show the language of the month that is forecast.
    shifts = range(len(examples.language) - 1)
    shifted = predict(np.array([np.c_[structure, examples.shifted_language(s)] for s in shifts]))
    predicted["augmented"] = shifted[0]
    if not np.ptp(examples.shifted_language(0)[: examples.n_known], axis=0).any():
        return _Trial(MIN_TRAIN, predicted, "The language features are the same in every month.")
    if (base_error := squared_error(predicted["base"])) < _ROUNDING:
        return _Trial(MIN_TRAIN, predicted, "The score is forecast exactly without language.")
    # A log-likelihood ratio, so that targets with different numbers of months can be compared.
    gains = n_test * np.log(base_error / np.maximum(squared_error(shifted), _ROUNDING))
    return _Trial(MIN_TRAIN, predicted, shift_gains=gains)


def _placebo_tests(shift_gains: dict[int, np.ndarray]) -> dict[int, dict[str, Any]]:
    """Rank each real gain among its own shifts, and among each shift's best over all targets."""
    best = np.max(list(shift_gains.values()), axis=0) if shift_gains else np.empty(0)
    return {
        row: {
            "p_value": np.mean(gains >= gains[0]),
            "p_adjusted": np.mean(best >= gains[0]),
            "n_shifts": len(gains),
        }
        for row, gains in shift_gains.items()
    }


def _too_few(examples: _Examples, needed: str) -> str:
    if not len(examples.scored_months):
        return "No month has this score."
    return (
        f"Too few months: {examples.n_known} can be forecast from the month before, "
        f"and this design needs {needed}."
    )


def _errors(examples: _Examples, trial: _Trial) -> dict[str, Any]:
    row: dict[str, Any] = {"note": trial.note}
    observed = examples.outcome[trial.n_train : examples.n_known]
    for model, predicted in trial.predicted.items():
        row[f"mse_{model}"] = np.mean((predicted[: len(observed)] - observed) ** 2)
    if trial.predicted:
        row |= {"n_train": trial.n_train, "n_test": len(observed)}
    if "augmented" in trial.predicted:
        row["delta_mse"] = row["mse_base"] - row["mse_augmented"]
        row["gain"] = row["delta_mse"] / row["mse_base"] if row["mse_base"] >= _ROUNDING else np.nan
    return row


def _prediction_rows(examples: _Examples, trial: _Trial, bounded: bool) -> list[tuple[Any, ...]]:
    rows = []
    for model, predicted in trial.predicted.items():
        span = slice(trial.n_train, trial.n_train + len(predicted))
        observed = examples.outcome[span]
        margin = prediction_margins(predicted - observed) if bounded else np.nan
        low, high = np.clip([predicted - margin, predicted + margin], *_RANGES[examples.target])
        columns = examples.months[span], np.isnan(observed), observed, predicted, low, high
        rows += [(model, *values) for values in zip(*(c.tolist() for c in columns), strict=True)]
    return rows
