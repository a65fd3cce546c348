"""Say whether language tracks polarization, and whether it predicts it."""

import math
from typing import Any

import pandas as pd

from polar_core.analysis import association
from polar_core.analysis.features import MODEL_FEATURES, SCALAR_FEATURES, SIGNIFICANCE, TARGETS
from polar_core.analysis.finding import Finding, corrected_p, counted, sentences
from polar_core.text.lexicon import REFERENCE

_NO_LANGUAGE = "This cannot be estimated: no language feature was computed."
_NOT_CAMPS = (
    "That score also responds to things other than camps, and the same was not shown for camp "
    "alignment."
)
_FEATURES = MODEL_FEATURES | SCALAR_FEATURES
_MIN_SHIFTS = math.ceil(1 / SIGNIFICANCE)


def association_finding(associations: pd.DataFrame, has_capture_change: bool = False) -> Finding:
    """Claim a link only if one outlasts autocorrelation, volume and the number of tests."""
    if associations.empty:
        return Finding("not_estimable", _NO_LANGUAGE)
    tested = associations[associations["p_adjusted"].notna()]
    if tested.empty:
        fullest = associations.sort_values(["n_months", "note"]).iloc[-1]
        reason = fullest["note"]
        if fullest["n_months"] < association.MIN_MONTHS:
            reason = (
                f"A test needs {association.MIN_MONTHS} months with both a score and language "
                f"features, and the study has {fullest['n_months']}."
            )
        return Finding("not_estimable", f"This cannot be estimated. {reason}")
    controls = "volume, drift, " + ("the change in data capture, " if has_capture_change else "")
    allowance = f"{controls}autocorrelation and {counted(len(tested), 'test')} are allowed for"
    links = tested[tested["p_adjusted"] <= SIGNIFICANCE]
    if links.empty:
        p_value = tested["p_adjusted"].min()
        summary = sentences(
            f"No evidence of that. Over {tested['n_months'].max()} months, no language feature "
            f"moves with a polarization score once {allowance} ({corrected_p(p_value)}).",
            _plain_correlation(tested),
            "A weak link, or one that rests on a single shared step, could have been missed.",
            _untested(associations, tested),
        )
        return Finding("no_evidence", summary, p_value)
    link = _headline(links.sort_values("is_primary", ascending=False), "alignment_pooled")
    r, p_value = link["controlled_r"], link["p_adjusted"]
    summary = sentences(
        f"Yes. In months when {_feature_name(link)} is higher, {_target_name(link)} is "
        f"{'higher' if r > 0 else 'lower'}: r = {r:z.2f} over {link['n_months']} months, once "
        f"{allowance} ({corrected_p(p_value)}; the plain correlation is {link['pearson_r']:z.2f}).",
        "" if link["target"] == "alignment_pooled" else _NOT_CAMPS,
        "This does not show that one causes the other.",
        _untested(associations, tested),
    )
    return Finding("yes", summary, p_value, r, target=link["target"], feature=link["feature"])


def forecast_finding(results: pd.DataFrame) -> Finding:
    """Claim predictive value only if language beats its placebos and every simpler forecast."""
    rolling = results[results["design"] == "rolling"]
    tested = rolling[rolling["p_adjusted"].notna()]
    if tested.empty:
        reasons = rolling.sort_values("n_test", ascending=False, kind="stable")["note"]
        return Finding("not_estimable", sentences("This cannot be estimated.", *reasons[:1]))
    if (n_shifts := int(tested["n_shifts"].max())) < _MIN_SHIFTS:
        summary = (
            f"This cannot be estimated. Telling a real gain from chance takes {_MIN_SHIFTS + 1} "
            f"months with language features, and the study has {n_shifts + 1}."
        )
        return Finding("not_estimable", summary)
    simpler = tested[["mse_base", "mse_last_value", "mse_mean"]].min(axis=1)
    gains = tested[(tested["p_adjusted"] <= SIGNIFICANCE) & (tested["mse_augmented"] < simpler)]
    untested = "" if "alignment_past" in set(tested["target"]) else _no_alignment("forecast")
    if gains.empty:
        p_value = tested["p_adjusted"].min()
        reason = (
            "did not beat the simplest forecasts, which use no language"
            if p_value <= SIGNIFICANCE
            else "helped no more than the same series shifted in time, which is chance "
            f"({corrected_p(p_value)})"
        )
        summary = sentences(
            f"No evidence of that. In forecasts of {tested['n_test'].max():.0f} months, last "
            f"month's language {reason}.",
            _paper_gain(results),
            untested,
        )
        return Finding("no_evidence", summary, p_value)
    best = _headline(gains.sort_values("gain", ascending=False), "alignment_past")
    summary = sentences(
        f"Yes. In forecasts of {best['n_test']:.0f} months, last month's language cut the squared "
        f"error for {_target_name(best)} by {best['gain']:.0%}, more than the same series does "
        f"when shifted in time ({corrected_p(best['p_adjusted'])}; this many months allow nothing "
        f"below {1 / n_shifts:.3f}).",
        "" if best["target"] == "alignment_past" else _NOT_CAMPS,
        "Predicting is not causing: both may follow outside events.",
        untested,
    )
    return Finding("yes", summary, best["p_adjusted"], best["gain"], target=best["target"])


def _headline(rows: pd.DataFrame, alignment: str) -> Any:
    """Pick the row to report: on camp alignment if there is one, and then the surest."""
    on_alignment = rows[rows["target"] == alignment]
    return (on_alignment if len(on_alignment) else rows).nsmallest(1, "p_adjusted").iloc[0]


def _target_name(row: pd.Series) -> str:
    return TARGETS[row["target"]] + (" on discrete edges" if row["weights"] == "discrete" else "")


def _feature_name(row: pd.Series) -> str:
    themed = isinstance(row["lexicon"], str) and row["lexicon"] != REFERENCE
    name = _FEATURES[row["feature"]]
    return f"{name} ({row['lexicon']} lexicon)" if themed else name


def _plain_correlation(tested: pd.DataFrame) -> str:
    """Explain the largest correlation that the textbook test would have called significant."""
    naive = tested[tested["p_naive"] <= SIGNIFICANCE]
    if naive.empty:
        return ""
    row = naive.sort_values("pearson_r", key=abs, kind="stable").iloc[-1]
    return (
        f"The largest plain correlation, {row['pearson_r']:z.2f} between {_feature_name(row)} and "
        f"{_target_name(row)}, is {row['controlled_r']:z.2f} after these allowances."
    )


def _paper_gain(results: pd.DataFrame) -> str:
    gain = results.loc[results["design"] == "paper", "gain"].astype(float).max()
    if not gain > 0:
        return ""
    return f"The paper's 80/20 design gains up to {gain:.0%}, but pure noise often gains there too."


def _untested(associations: pd.DataFrame, tested: pd.DataFrame) -> str:
    """Name the main features and the score that could not be tested."""
    wanted, done = (set(rows["feature"][rows["is_primary"]]) for rows in (associations, tested))
    names = [name for feature, name in _FEATURES.items() if feature in wanted - done]
    return sentences(
        f"Not tested, for too few months or no variation: {', '.join(names)}." if names else "",
        "" if "alignment_pooled" in set(tested["target"]) else _no_alignment("tested"),
    )


def _no_alignment(verb: str) -> str:
    return f"Camp alignment could not be {verb}, as too few months have a value for it."
