"""Say whether a community has two camps."""

import numpy as np
import pandas as pd

from polar_core.analysis.features import SIGNIFICANCE
from polar_core.analysis.finding import Finding, corrected_p, counted, sentences
from polar_core.analysis.multiple_tests import holm, split_weights

WHOLE_STUDY_SHARE = 0.8  # of the error rate; single months, quarters and years share the rest

_VERDICT = [
    *("verdict", "p_value", "note", "larger_camp_users"),
    *("alignment", "alignment_low", "alignment_high"),
    *("larger_camp_cohesion", "smaller_camp_cohesion", "agreement_across"),
]
_FLOOR = "A model judged who agrees, and its errors shrink alignment, so read it as a floor."
_LOOSE = "A side below 0 does not agree within itself: it only disagrees less than across."


def camps_finding(scores: pd.DataFrame, period_scores: pd.DataFrame, stance_model: bool) -> Finding:
    """Claim two camps if the whole study or a part of it shows them, after Holm's correction."""
    looks = _looks(scores, period_scores)
    if not (looks["span"] == "all").any():
        return Finding("not_estimable", "This cannot be estimated: no reply was scored.")
    whole = looks[looks["span"] == "all"].iloc[0]
    shown = looks[looks["p_adjusted"] <= SIGNIFICANCE]
    if whole["p_adjusted"] <= SIGNIFICANCE:
        best, opening = whole, f"Yes, {_strength(whole['alignment'])}. With all months pooled"
    # A month is often too thin to tell dissenters from a camp, so the whole study has a veto.
    elif len(shown) and not whole["has_dissenters"]:
        best = shown.nsmallest(1, "p_adjusted").iloc[0]
        opening = f"Yes, at times, but not with all months pooled. In {best['period']}"
    else:
        return _no_camps(whole, looks)
    estimate, low, high = best[["alignment", "alignment_low", "alignment_high"]]
    summary = sentences(
        f"{opening}, two sides predict who agrees with whom. Their alignment is {estimate:z.2f} "
        f"(95% interval {low:z.2f} to {high:z.2f}; {corrected_p(best['p_adjusted'])}), where 0 "
        "means no camps and 1 perfect ones.",
        _FLOOR if stance_model else "",
        f"On a scale from -1 to 1, agreement is {best['larger_camp_cohesion']:z.2f} within the "
        f"larger side, {best['smaller_camp_cohesion']:z.2f} within the smaller and "
        f"{best['agreement_across']:z.2f} between them.",
        _LOOSE if best[["larger_camp_cohesion", "smaller_camp_cohesion"]].min() < 0 else "",
        _single_months(looks[looks["span"] == "month"]),
    )
    return Finding("yes", summary, best["p_adjusted"], estimate, low, high, target="alignment")


def _looks(scores: pd.DataFrame, period_scores: pd.DataFrame) -> pd.DataFrame:
    """List every month and period that could have shown camps, with its corrected p-value."""
    months = scores[scores["weights"] == "continuous"].sort_values("month")
    names = pd.DatetimeIndex(months["month"]).strftime("%B %Y")
    periods = period_scores.sort_values("period")[["period", "span", *_VERDICT]]
    looks = pd.concat([periods, months[_VERDICT].assign(period=names, span="month")])
    looks = looks.reset_index(drop=True)
    has_camps = (looks["verdict"] == "two_camps").to_numpy(bool, na_value=False)
    p_values = looks["p_value"].to_numpy(float, na_value=np.nan)
    weights = split_weights((looks["span"] == "all").to_numpy(bool), WHOLE_STUDY_SHARE)
    return looks.assign(
        has_camps=has_camps,
        has_dissenters=~has_camps & looks["larger_camp_users"].notna(),
        p_adjusted=holm(np.where(has_camps, p_values, 1.0), weights),
    )


def _no_camps(whole: pd.Series, looks: pd.DataFrame) -> Finding:
    n_hints, hints = int(looks["has_camps"].sum()), ""
    if n_hints:
        doubt = (
            "with so little data, dissenters are easily mistaken for a camp"
            if whole["has_dissenters"]
            else "chance can do that when so many are tried"
        )
        hints = (
            f"Of the {len(looks)} months and periods looked at, {n_hints} read as two camps taken "
            f"alone, but {doubt}."
        )
    if whole["verdict"] == "too_little_data":
        opening = "There is too little data to tell, even with all months pooled."
        return Finding("not_estimable", sentences(opening, whole["note"], hints))
    if whole["has_camps"]:
        pooled = (
            f"With all months pooled there is only a hint ({corrected_p(whole['p_adjusted'])})."
        )
        return Finding(
            "no_evidence", f"No clear evidence of two camps. {pooled}", whole["p_adjusted"]
        )
    return Finding("no_evidence", sentences("No evidence of two camps.", whole["note"], hints))


def _strength(alignment: float) -> str:
    return "weakly" if alignment < 0.3 else "moderately" if alignment < 0.6 else "strongly"


def _single_months(months: pd.DataFrame) -> str:
    n_shown = int((months["p_adjusted"] <= SIGNIFICANCE).sum())
    n_thin = int((months["verdict"] == "too_little_data").sum())
    return sentences(
        f"Taken one at a time, and corrected for their number, the camps show in "
        f"{n_shown or 'none'} of the {counted(len(months), 'month')}.",
        f"In {counted(n_thin, 'month')} there is too little data to tell." if n_thin else "",
    )
