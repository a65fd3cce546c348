"""From posts to monthly language features."""

from typing import TYPE_CHECKING

from polar_assets.parameters import Model
from polar_assets.step import Scoring, monthly_asset
from polar_core.text.lexicon import Lexicon

if TYPE_CHECKING:
    from pandas import DataFrame

POSTS = {
    "comments": ["community", "comment_id", "created_at", "body", "parent_body", "has_language"]
}


def covered_posts(comments: DataFrame, sample: tuple[int | None, int]) -> DataFrame:
    """The posts that language features cover, and whether each is in its community's sample."""
    from polar_core.analysis.sampling import sample_posts

    posts = comments[comments["has_language"]]
    posts = posts.sort_values(["community", "comment_id"], ignore_index=True)
    if sample[0] is None:  # spares a copy of every text
        return posts.assign(sampled=True)
    # Not by id: one that the input lacks is made from a pseudonym, and changes with the key.
    lots = posts["created_at"].astype("int64").astype(str) + posts["body"]
    sampled = lots.groupby(posts["community"]).transform(lambda own: sample_posts(own, *sample))
    return posts.assign(sampled=sampled.astype(bool))


def parent_texts(posts: DataFrame) -> list[str]:
    return posts["parent_body"].fillna("").tolist()


def _cleaned(posts: DataFrame) -> list[str]:
    from polar_core.text.cleaning import clean

    return list(map(clean, posts["body"], parent_texts(posts), strict=True))


@monthly_asset(
    group_name="language", by_community=False, columns=POSTS, plot=("toxicity", "scalar_intensity")
)
def comment_scores(
    comments: DataFrame,
    post_models: dict[str, Model],
    scalar: bool,
    sample: tuple[int | None, int],
    scoring: Scoring,
) -> DataFrame:
    """The toxicity, scalar intensity and perplexity of each post."""
    import numpy as np

    from polar_core.analysis import language
    from polar_core.text.scoring import score_posts

    posts = covered_posts(comments, sample)
    sampled = posts["sampled"] & bool(post_models or scalar)
    chosen = posts[sampled]
    results = {
        task: score_posts(
            task,
            chosen["body"].tolist(),
            parents=parent_texts(chosen),
            model=model.location,
            cache=scoring.cache,
            executor=scoring.executor,
            progress=lambda n: scoring.advance(n / len(post_models) * len(comments) / len(chosen)),
        )
        for task, model in post_models.items()
        if len(chosen)
    }
    if not results:
        scoring.advance(len(comments))
    cut = [result["truncated"] for result in results.values()]
    scores = language.comment_scores(
        posts["comment_id"],
        sampled.to_numpy(),
        _cleaned(chosen),
        **{task: result["score"].to_numpy() for task, result in results.items()},
        truncated=np.any(cut, axis=0) if cut else None,
        scalar=scalar,
    )
    return scores.assign(community=posts["community"])


@monthly_asset(group_name="language", columns=POSTS)
def lexicon_features(
    comments: DataFrame,
    lexicons: tuple[Lexicon, ...],
    scalar_threshold: float,
    sample: tuple[int | None, int],
) -> DataFrame:
    """The month's scalar claims under each lexicon."""
    from polar_core.analysis import language

    posts = covered_posts(comments if lexicons else comments.head(0), sample)
    texts = _cleaned(posts[posts["sampled"]])
    return language.lexicon_features(texts, len(posts), lexicons, threshold=scalar_threshold)


@monthly_asset(
    group_name="language", plot=("toxicity_share", "scalar_share", "log_perplexity_mean", "n_posts")
)
def language_features(
    comment_scores: DataFrame, lexicon_features: DataFrame, toxicity_threshold: float
) -> DataFrame:
    """The month's share of toxic posts and of extreme claims, and its mean perplexity."""
    from polar_core.analysis import language

    return language.language_features(comment_scores, lexicon_features, toxicity_threshold)
