"""Short, plain names for the identifiers in the warehouse, in the order in which to show them."""

import pandas as pd

LABELS = {
    # Scores and edge weightings
    "alignment_pooled": "Camp alignment",
    "alignment_past": "Camp alignment",
    "eigen_sign": "Eigen-Sign",
    "frustration": "Frustration",
    "continuous": "Continuous",
    "discrete": "Discrete",
    # Verdicts and answers
    "two_camps": "Two camps",
    "one_camp": "One camp",
    "no_evidence": "No evidence",
    "too_little_data": "Too little data",
    "yes": "Yes",
    "not_estimable": "Cannot tell",
    "all": "Whole study",
    # Language
    "toxicity": "Toxicity",
    "scalar_intensity": "Scalar intensity",
    "toxicity_share": "Toxic posts",
    "toxicity_max": "Highest toxicity",
    "scalar_share": "Posts with an extreme claim",
    "scalar_intensity_mean": "Mean intensity of terms",
    "scalar_extreme_term_share": "Share of extreme terms",
    "scalar_strong_term_share": "Share of strong terms",
    "scalar_moderate_term_share": "Share of moderate terms",
    "scalar_mild_term_share": "Share of mild terms",
    "scalar_per_1000_words": "Terms per 1,000 words",
    "scalar_extreme_per_1000_words": "Extreme terms per 1,000 words",
    "perplexity_mean": "Perplexity",
    "log_perplexity_mean": "Log-perplexity",
    # Mechanisms
    "aligned_agreement": "Agreement within a camp",
    "aligned_disagreement": "Disagreement across camps",
    "cross_cutting_agreement": "Agreement across camps",
    "in_group_dissent": "Disagreement within a camp",
    # Forecasts
    "base": "Without language",
    "augmented": "With language",
    # The stance model's attention, and the benchmarks
    "toxic": "Toxic words",
    "scalar": "Extreme scalar terms",
    "control": "Everyday words",
    "sbm": "Block model",
    "barabasi_albert": "Barabási–Albert",
    # Why the warehouse leaves something out
    "missing": "not computed yet",
    "stale": "out of date",
    "failed_check": "failed a blocking check",
}


def in_reading_order(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Sort by identifiers, in the order of ``LABELS``. Ties keep their order."""
    rank = {name: n for n, name in enumerate(LABELS)}
    return rows.sort_values(list(columns), key=lambda names: names.map(rank), kind="stable")
