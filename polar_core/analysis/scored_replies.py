"""Join a month's replies with the language scores of their posts."""

import numpy as np
import pandas as pd

POST_SCORES = ("toxicity", "scalar_intensity")


def reply_scores(replies: pd.DataFrame, comment_scores: pd.DataFrame) -> dict[str, np.ndarray]:
    """Give each reply's toxicity and scalar intensity, NaN where it is unknown.

    A score that no reply has is left out.
    """
    scores = comment_scores.set_index("comment_id")[list(POST_SCORES)]
    scores = scores.reindex(replies["comment_id"]).astype(float)
    return {name: scores[name].to_numpy() for name in POST_SCORES if scores[name].notna().any()}


def monthly_rng(replies: pd.DataFrame, seed: int) -> np.random.Generator:
    """Give each month its own random stream, since months are later treated as independent."""
    month = pd.Timestamp(replies["month"].min())
    return np.random.default_rng([seed, month.year, month.month])
