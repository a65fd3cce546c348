"""From replies to signed weights."""

from typing import TYPE_CHECKING

from polar_assets.parameters import Model
from polar_assets.step import Scoring, monthly_asset, study_asset
from polar_core.text.weight import PROBABILITIES, stance_weight

if TYPE_CHECKING:
    from pandas import DataFrame

    from polar_assets.lake import MonthlyFrames

ATTENTION_PAIRS_PER_MONTH = 200


@monthly_asset(group_name="stance", by_community=False, plot=("weight", "p_disagree"))
def stance_edges(reply_pairs: DataFrame, stance_model: Model | None, scoring: Scoring) -> DataFrame:
    """How far each reply agrees with its parent, from the stance model or the input's labels."""
    from polar_core.text.stance import score_stance, seen_in_training

    pairs = reply_pairs.sort_values(["community", "reply_order"], ignore_index=True)
    edges = pairs.drop(columns=["created_at", "body", "parent_body"])
    if stance_model is None:
        scoring.advance(len(edges))
        weight = stance_weight(*(edges[p] for p in PROBABILITIES))
        return edges.assign(weight=weight, model="labels", revision=None, seen_in_training=False)
    texts = pairs["parent_body"].tolist(), pairs["body"].tolist()
    scores = score_stance(
        *texts,
        model=stance_model.location,
        cache=scoring.cache,
        executor=scoring.executor,
        progress=scoring.advance,
    )
    return edges.assign(
        **scores,
        model=stance_model.name,
        revision=stance_model.revision,
        seen_in_training=seen_in_training(*texts, stance_model.location),
    )


@study_asset(
    group_name="stance",
    columns={"stance_edges": ["community"], "reply_pairs": ["reply_order", "parent_body", "body"]},
    streams=("reply_pairs",),
)
def stance_attention(
    stance_edges: DataFrame, reply_pairs: MonthlyFrames, stance_model: Model | None, seed: int
) -> DataFrame:
    """How much the stance model attends to toxic, scalar and control words, on a seeded sample."""
    import pandas as pd

    from polar_core.text import attention

    if stance_model is None:
        return pd.DataFrame()
    pairs = pd.concat(
        month.sort_values("reply_order")
        .sample(frac=1, random_state=seed)
        .head(ATTENTION_PAIRS_PER_MONTH)
        for month in reply_pairs
    )
    return attention.stance_attention(
        pairs["parent_body"].tolist(),
        pairs["body"].tolist(),
        model=stance_model.location,
        seed=seed,
    )
