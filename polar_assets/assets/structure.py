"""From signed weights to camps and polarization scores."""

from typing import TYPE_CHECKING

from polar_assets.settings import Frustration
from polar_assets.step import monthly_asset, study_asset
from polar_core.text.weight import PROBABILITIES

if TYPE_CHECKING:
    from pandas import DataFrame

    from polar_core.graph.frustration import Method

REPLY = ["community", "month", "reply_order", "author", "parent_author", *PROBABILITIES, "weight"]
REPLIES = {"stance_edges": REPLY}
NAMES = ("community", "author", "parent_author")


@monthly_asset(
    group_name="structure",
    columns=REPLIES,
    plot=("alignment", "eigen_sign", "frustration", "n_users", "n_edges"),
)
def polarization_scores(stance_edges: DataFrame, frustration: Frustration, seed: int) -> DataFrame:
    """How divided each community was in the month, under both edge weightings."""
    from polar_core.graph.monthly import score_month

    return score_month(
        stance_edges,
        seed=seed,
        method=frustration.method,
        n_shuffles=frustration.shuffles,
        proof_seconds=frustration.proof_seconds,
    )


@monthly_asset(group_name="structure", columns=REPLIES)
def user_camps(stance_edges: DataFrame, frustration_method: Method, seed: int) -> DataFrame:
    """Each user's camp in the month, under each measure."""
    from polar_core.graph.monthly import month_camps

    return month_camps(stance_edges, seed=seed, method=frustration_method)


@study_asset(group_name="structure", columns=REPLIES, categorical=NAMES, plot=("confidence",))
def user_sides(stance_edges: DataFrame, seed: int) -> DataFrame:
    """Each user's side over the whole study, and how sure it is."""
    from polar_core.graph import sides

    return sides.user_sides(stance_edges, seed=seed)


@study_asset(group_name="structure", columns=REPLIES, categorical=NAMES, plot=("alignment_pooled",))
def pooled_alignment(stance_edges: DataFrame, seed: int) -> DataFrame:
    """Each month's alignment with the camps that the other months, or the earlier ones, show."""
    from polar_core.graph import pooled

    return pooled.pooled_alignment(stance_edges, seed=seed)


@study_asset(group_name="structure", columns=REPLIES, categorical=NAMES)
def period_scores(stance_edges: DataFrame, seed: int) -> DataFrame:
    """Camp alignment of each quarter, each year and the whole study."""
    from polar_core.graph import periods

    return periods.period_scores(stance_edges, seed=seed)


@study_asset(group_name="structure", columns=REPLIES, categorical=NAMES, also=("camp_memberships",))
def camp_counts(stance_edges: DataFrame, seed: int) -> tuple[DataFrame, DataFrame]:
    """How many camps best predict held-out edges, and who belongs to which."""
    from polar_core.graph.multi_camp import study_camps

    return study_camps(stance_edges, seed=seed)


@study_asset(group_name="validation")
def measure_agreement(polarization_scores: DataFrame) -> DataFrame:
    """How closely Eigen-Sign and frustration follow each other over the study's months."""
    from polar_core.graph import agreement

    return agreement.measure_agreement(polarization_scores)


@study_asset(group_name="validation", by_community=False)
def synthetic_benchmarks(seed: int) -> DataFrame:
    """How well both measures recover planted camps, from no noise to pure noise."""
    from polar_core.graph import synthetic

    return synthetic.synthetic_benchmarks(seed=seed)
