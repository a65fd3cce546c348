"""The asset checks. A blocking one keeps what it rejects out of the warehouse."""

from typing import TYPE_CHECKING

from polar_assets.assets.structure import REPLIES
from polar_assets.step import check
from polar_core.text.weight import PROBABILITIES, stance_weight

if TYPE_CHECKING:
    from pandas import DataFrame

    from polar_assets.lake import MonthlyFrames

TOLERANCE = 1e-6
LANGUAGE_POSTS_PER_MONTH = 50


@check(monthly=True, blocking=True, columns=REPLIES)
def stance(stance_edges: DataFrame) -> list[str]:
    """Probabilities lie between 0 and 1 and sum to 1, and the weight follows from them."""
    p = stance_edges[list(PROBABILITIES)]
    formula = stance_weight(*(p[name] for name in p))
    holds = {
        "a probability is missing or outside 0 to 1": (p.ge(0) & p.le(1 + TOLERANCE)).all(axis=1),
        "the probabilities do not sum to 1": (p.sum(axis=1) - 1).abs() <= TOLERANCE,
        "the weight does not follow from the probabilities": (
            (stance_edges["weight"] - formula).abs() <= TOLERANCE
        ),
    }
    return [
        f"{fault} in {(~ok).sum()} of {len(ok)} replies."
        for fault, ok in holds.items()
        if not ok.all()
    ]


@check(
    monthly=False,
    blocking=False,
    by_community=False,
    columns={"stance_edges": ["p_neutral", "p_agree"]},
)
def label_coding(stance_edges: DataFrame) -> list[str]:
    """Some replies agree. Labels of only 0 and 1 are often meant as disagree and agree."""
    if stance_edges["p_agree"].any() or not stance_edges["p_neutral"].any():
        return []
    return [
        "No reply is labelled as agreeing. polar reads 0 as disagree, 1 as neutral and 2 as "
        "agree. If your 1 means agree, write it as 2 or as the word."
    ]


@check(monthly=True, blocking=True, columns=REPLIES)
def normalization(polarization_scores: DataFrame, stance_edges: DataFrame) -> list[str]:
    """Scores lie in their ranges, and scaling all weights leaves them unchanged."""
    from polar_core.graph.checks import normalization_problems

    return normalization_problems(stance_edges, polarization_scores)


@check(monthly=True, blocking=False, by_community=False)
def thin_months(polarization_scores: DataFrame) -> list[str]:
    """Each month has enough replies to tell camps from noise."""
    if polarization_scores.empty:
        return ["There are no usable replies."]
    thin = polarization_scores.query("weights == 'continuous' and verdict == 'too_little_data'")
    return [
        f"{community}: too few replies to tell camps from noise within one month. "
        "period_scores and alignment_pooled draw on several."
        for community in thin["community"]
    ]


@check(monthly=False, blocking=True, by_community=False)
def ari_sanity(synthetic_benchmarks: DataFrame) -> list[str]:
    """Both measures recover strong planted camps and agree, and recover nothing from noise."""
    from polar_core.graph.checks import recovery_problems

    return recovery_problems(synthetic_benchmarks)


@check(monthly=False, blocking=True, by_community=False)
def size_normalization(synthetic_benchmarks: DataFrame, seed: int) -> list[str]:
    """Alignment stays put on planted graphs of fixed structure and growing size."""
    from polar_core.graph.checks import size_problems

    return size_problems(seed)


@check(monthly=False, blocking=False, by_community=False)
def replies_kept(ingest_audit: DataFrame) -> list[str]:
    """Most of the replies that were read became pairs."""
    from polar_core.sources.audit import loss_warning

    warning = loss_warning(ingest_audit.groupby("reason")["n_records"].sum().to_dict())
    return [warning] if warning else []


@check(monthly=False, blocking=False, by_community=False)
def capture_change(capture_methods: DataFrame) -> list[str]:
    """All months of a community were archived equally soon after their posts were written."""
    from polar_core.analysis.capture import describe_capture_changes

    return [
        f"{community}: {description} The findings do not count a change or a link with language "
        "that coincides with this."
        for community, months in capture_methods.groupby("community")
        if (description := describe_capture_changes(months))
    ]


@check(
    monthly=False,
    blocking=False,
    by_community=False,
    columns={"comments": ["community", "body", "has_language"]},
    streams=("comments",),
)
def english(comments: MonthlyFrames, english_tools: list[str], seed: int) -> list[str]:
    """Where polar's English models or lexicons are used, the posts are mostly English."""
    import pandas as pd

    from polar_core.text.english import non_english_share

    if not english_tools:
        return []
    posts = pd.concat(
        month[month["has_language"]]
        .sample(frac=1, random_state=seed)
        .groupby("community")
        .head(LANGUAGE_POSTS_PER_MONTH)
        for month in comments
    )
    return [
        f"{community}: about {share:.0%} of the posts are not English, but these are made for "
        f"English: {', '.join(english_tools)}. Their results cannot be trusted here. Set "
        "stance.model, language.toxicity_model, language.perplexity_model and language.lexicons."
        for community, texts in posts.groupby("community")["body"]
        if (share := non_english_share(texts.tolist(), seed=seed)) > 0.5
    ]
