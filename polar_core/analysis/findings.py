"""The study's four questions, answered in plain words."""

from dataclasses import asdict

import pandas as pd

from polar_core.analysis.camp_findings import camps_finding
from polar_core.analysis.capture import get_method_codes
from polar_core.analysis.change_finding import change_finding
from polar_core.analysis.finding import Finding
from polar_core.analysis.language_findings import association_finding, forecast_finding

QUESTIONS = {
    "camps": "Is the community split into two camps?",
    "change": "When did that change?",
    "association": "Does language move with polarization?",
    "forecast": "Does language predict next month's polarization?",
}

_COLUMNS = [
    *("question", "position", "title", "answer", "evidence", "p_adjusted"),
    *("estimate", "estimate_low", "estimate_high", "month", "target", "feature", "summary"),
]


def findings(
    scores: pd.DataFrame,
    period_scores: pd.DataFrame,
    associations: pd.DataFrame,
    forecast_results: pd.DataFrame,
    stance_model: bool = True,
    seed: int = 0,
) -> pd.DataFrame:
    """Answer each question, with at most a 5% chance of a false yes by design.

    ``scores`` is ``polarization_scores`` joined with ``pooled_alignment`` and ``capture_methods``.
    ``stance_model`` says that a model, rather than given labels, judged who agrees with whom.
    """
    camps = camps_finding(scores, period_scores, stance_model)
    change = Finding("not_estimable", "No two camps were shown, so there is no change to date.")
    if camps.answer == "yes":
        change = change_finding(scores, stance_model, seed)
    association = association_finding(associations, bool(get_method_codes(scores).any()))
    answers = camps, change, association, forecast_finding(forecast_results)
    rows = [
        {"question": question, "title": title, "evidence": answer.evidence, **asdict(answer)}
        for (question, title), answer in zip(QUESTIONS.items(), answers, strict=True)
    ]
    table = pd.DataFrame(rows).assign(position=range(1, len(rows) + 1))
    return table[_COLUMNS].astype({"month": "datetime64[s]"})
