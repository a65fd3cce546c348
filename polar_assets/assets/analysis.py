"""Linking language to structure."""

from functools import partial
from typing import TYPE_CHECKING

from polar_assets.parameters import Model
from polar_assets.step import monthly_asset, study_asset

if TYPE_CHECKING:
    from pandas import DataFrame

    from polar_assets.lake import MonthlyFrames
    from polar_core.graph.frustration import Method


def _join_scores(scores: DataFrame, pooled: DataFrame, capture_methods: DataFrame) -> DataFrame:
    joined = scores.merge(pooled, on=["community", "month", "weights"], how="left")
    return joined.merge(capture_methods, on=["community", "month"], how="left")


@study_asset(group_name="analysis")
def associations(
    polarization_scores: DataFrame,
    pooled_alignment: DataFrame,
    capture_methods: DataFrame,
    language_features: DataFrame,
    lexicon_features: DataFrame,
) -> DataFrame:
    """Whether each language feature moves with each score in the same month."""
    from polar_core.analysis import association

    scores = _join_scores(polarization_scores, pooled_alignment, capture_methods)
    return association.associations(scores, language_features, lexicon_features)


@study_asset(group_name="analysis", also=("forecast_predictions", "feature_importances"))
def forecast_results(
    polarization_scores: DataFrame,
    pooled_alignment: DataFrame,
    capture_methods: DataFrame,
    language_features: DataFrame,
    seed: int,
) -> tuple[DataFrame, DataFrame, DataFrame]:
    """Whether last month's language improves the forecast of this month's scores."""
    from polar_core.analysis.forecast import forecasts

    scores = _join_scores(polarization_scores, pooled_alignment, capture_methods)
    found = forecasts(scores, language_features, seed)
    return found.results, found.predictions, found.importances


@monthly_asset(group_name="mechanisms")
def mechanism_counts(
    stance_edges: DataFrame,
    comment_scores: DataFrame,
    toxicity_threshold: float,
    scalar_threshold: float,
    seed: int,
) -> DataFrame:
    """How many of the month's extreme and normal replies reinforce or blur its camps."""
    from polar_core.analysis import mechanisms

    return mechanisms.mechanism_counts(
        stance_edges, comment_scores, toxicity_threshold, scalar_threshold, seed
    )


@study_asset(group_name="mechanisms")
def edge_mechanisms(mechanism_counts: DataFrame, toxicity_threshold: float) -> DataFrame:
    """The four edge mechanisms among extreme and normal replies, beside shuffled signs."""
    from polar_core.analysis import mechanisms

    return mechanisms.edge_mechanisms(mechanism_counts, toxicity_threshold)


@study_asset(group_name="mechanisms")
def threshold_sweep(mechanism_counts: DataFrame) -> DataFrame:
    """How the share of blurring replies changes with the toxicity threshold."""
    from polar_core.analysis import mechanisms

    return mechanisms.threshold_sweep(mechanism_counts)


@monthly_asset(group_name="mechanisms")
def ablation_effects(
    stance_edges: DataFrame, comment_scores: DataFrame, frustration_method: Method, seed: int
) -> DataFrame:
    """How the month's scores change when its most extreme edges, or random ones, are removed."""
    from polar_core.analysis import ablation

    return ablation.ablation_effects(stance_edges, comment_scores, frustration_method, seed)


@study_asset(group_name="mechanisms")
def ablation_results(ablation_effects: DataFrame) -> DataFrame:
    """Whether removing extreme edges changes the scores more than removing random ones."""
    from polar_core.analysis import ablation

    return ablation.ablation_results(ablation_effects)


@study_asset(
    group_name="analysis",
    columns={"comments": ["author", "body", "parent_body", "has_language"]},
    streams=("comments",),
)
def camp_words(
    user_sides: DataFrame,
    period_scores: DataFrame,
    comments: MonthlyFrames,
    author_name_hashes: DataFrame,
    key: bytes | None,
) -> DataFrame:
    """The words that set each side apart, among those that at least ten authors use."""
    from polar_core.analysis import camp_words as words
    from polar_core.sources.pseudonyms import find_author_names

    posts = (month[month["has_language"]] for month in comments)
    find_names = partial(find_author_names, name_hashes=author_name_hashes["name_hash"], key=key)
    return words.camp_words(posts, user_sides, period_scores, find_names)


@study_asset(group_name="analysis")
def findings(
    polarization_scores: DataFrame,
    pooled_alignment: DataFrame,
    capture_methods: DataFrame,
    period_scores: DataFrame,
    associations: DataFrame,
    forecast_results: DataFrame,
    stance_model: Model | None,
    seed: int,
) -> DataFrame:
    """The study's answers in plain words, each corrected for everything that was looked at."""
    from polar_core.analysis import findings as answers

    return answers.findings(
        _join_scores(polarization_scores, pooled_alignment, capture_methods),
        period_scores,
        associations,
        forecast_results,
        stance_model=stance_model is not None,
        seed=seed,
    )
