"""Do extreme replies reinforce the camps or blur them? (Appendix B of Guo et al.)"""

import numpy as np
import pandas as pd

from polar_core.analysis.features import SCALAR_THRESHOLD, TOXICITY_THRESHOLD
from polar_core.analysis.scored_replies import monthly_rng, reply_scores
from polar_core.graph.eigen_sign import eigen_sign_camps
from polar_core.graph.replies import reply_edges, reply_graph
from polar_core.graph.signed_graph import SignedGraph

MECHANISMS = (
    "aligned_agreement",
    "aligned_disagreement",
    "cross_cutting_agreement",
    "in_group_dissent",
)
GROUPS = ("normal", "extreme")
SWEEP = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
N_SHUFFLES = 50  # only their mean is kept, and it is then summed over months

_ALIGNED = MECHANISMS[:2]
_KEYS = ["feature", "threshold", "reply_group", "mechanism"]
_TALLIES = ["n_replies", "abs_weight", "n_shuffled", "abs_weight_shuffled"]
_NO_MECHANISM = -1


def mechanism_counts(
    replies: pd.DataFrame,
    comment_scores: pd.DataFrame,
    toxicity_threshold: float = TOXICITY_THRESHOLD,
    scalar_threshold: float = SCALAR_THRESHOLD,
    seed: int = 0,
) -> pd.DataFrame:
    """Count one month's replies by mechanism, for the real signs and for shuffled ones.

    A reply's mechanism follows from its own sign and the Eigen-Sign camps of its two users.
    Neutral replies, unscored ones and users outside the largest component are left out. A
    shuffle deals out the edges' signs again, turns the replies of each edge that changed, and
    finds the camps afresh.
    """
    replies = replies.sort_values("reply_order")
    cuts = _cuts(reply_scores(replies, comment_scores), toxicity_threshold, scalar_threshold)
    if not cuts or not (graph := reply_graph(replies)).n_edges:
        return pd.DataFrame(columns=_KEYS + _TALLIES)
    weight, edge = replies["weight"].to_numpy(float), reply_edges(replies, graph)
    ends = [graph.users.get_indexer(replies[end]) for end in ("author", "parent_author")]

    def tally(signed: SignedGraph) -> np.ndarray:
        turned = np.where(edge >= 0, (signed.sign * graph.sign)[edge], 1)
        camps = eigen_sign_camps(signed)
        author, parent = (np.where(end >= 0, camps[end], 0) for end in ends)
        mechanism = _classify(weight * turned, author * parent)
        return np.vstack([_tally(mechanism, group, np.abs(weight)) for group in cuts.values()])

    rng = monthly_rng(replies, seed)
    shuffled = np.mean([tally(graph.shuffle_signs(rng)) for _ in range(N_SHUFFLES)], axis=0)
    keys = [(*cut, group, name) for cut in cuts for group in GROUPS for name in MECHANISMS]
    counts = pd.DataFrame(keys, columns=_KEYS)
    counts[_TALLIES] = np.hstack([tally(graph), shuffled])
    return counts.astype({"n_replies": int})


def edge_mechanisms(
    counts: pd.DataFrame, toxicity_threshold: float = TOXICITY_THRESHOLD
) -> pd.DataFrame:
    """Share out the study's extreme and normal replies over the mechanisms (Table 4)."""
    chosen = (counts["feature"] != "toxicity") | (counts["threshold"] == toxicity_threshold)
    total = _sum_months(counts[chosen])
    group = total.groupby(_KEYS[:3])[_TALLIES].transform("sum")
    return total[_KEYS].assign(
        is_aligned=total["mechanism"].isin(_ALIGNED),
        n_replies=total["n_replies"].astype(int),
        share=total["n_replies"] / group["n_replies"],
        share_shuffled=total["n_shuffled"] / group["n_shuffled"],
        mean_abs_weight=total["abs_weight"] / total["n_replies"],
        group_n_replies=group["n_replies"].astype(int),
        group_mean_abs_weight=group["abs_weight"] / group["n_replies"],
    )


def threshold_sweep(counts: pd.DataFrame) -> pd.DataFrame:
    """Compare toxic replies with the others at each threshold (Table 5).

    ``lift`` is the ratio of their blurring shares. ``alignment_gap`` is the normal group's
    ``Σ|w|·[aligned] / Σ|w|`` minus the extreme group's.
    """
    total = _sum_months(counts[counts["feature"] == "toxicity"])
    size, blur = {}, {}
    for group in GROUPS:
        rows = total[total["reply_group"] == group]
        size[group] = rows.groupby("threshold")[_TALLIES].sum()
        blurring = rows[~rows["mechanism"].isin(_ALIGNED)].groupby("threshold")[_TALLIES].sum()
        blur[group] = blurring / size[group]
    extreme, normal = blur["extreme"], blur["normal"]
    lift, gap = extreme / normal.where(normal > 0), extreme - normal
    sweep = {
        "n_extreme": size["extreme"]["n_replies"].astype(int),
        "n_normal": size["normal"]["n_replies"].astype(int),
    }
    for name, ratio in {"blur_extreme": extreme, "blur_normal": normal, "lift": lift}.items():
        sweep |= {name: ratio["n_replies"], f"{name}_shuffled": ratio["n_shuffled"]}
    sweep["alignment_gap"] = gap["abs_weight"]
    sweep["alignment_gap_shuffled"] = gap["abs_weight_shuffled"]
    return pd.DataFrame(sweep).reset_index()


def _cuts(
    scores: dict[str, np.ndarray], toxicity_threshold: float, scalar_threshold: float
) -> dict[tuple[str, float], np.ndarray]:
    """For each feature and threshold, each reply's position in ``GROUPS``, or -1 if unscored."""
    cuts = sorted({*SWEEP, toxicity_threshold})
    rules: list[tuple[str, float, np.ufunc]] = [("toxicity", at, np.greater_equal) for at in cuts]
    rules.append(("scalar_intensity", scalar_threshold, np.greater))
    return {
        (feature, at): np.where(np.isnan(scores[feature]), -1, passes(scores[feature], at))
        for feature, at, passes in rules
        if feature in scores
    }


def _classify(weight: np.ndarray, camp_product: np.ndarray) -> np.ndarray:
    """Give each reply's position in ``MECHANISMS`` (Table 3)."""
    agrees, disagrees, same, across = weight > 0, weight < 0, camp_product > 0, camp_product < 0
    cases = [agrees & same, disagrees & across, agrees & across, disagrees & same]
    return np.select(cases, list(range(len(MECHANISMS))), _NO_MECHANISM)


def _tally(mechanism: np.ndarray, group: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Count and weigh the replies of each group and mechanism."""
    known = (mechanism != _NO_MECHANISM) & (group >= 0)
    cell, n_cells = (group * len(MECHANISMS) + mechanism)[known], len(GROUPS) * len(MECHANISMS)
    return np.column_stack([np.bincount(cell, by, n_cells) for by in (None, mass[known])])


def _sum_months(counts: pd.DataFrame) -> pd.DataFrame:
    counts = counts.astype(dict.fromkeys(_TALLIES, float))
    return counts.sort_values(_TALLIES).groupby(_KEYS, as_index=False)[_TALLIES].sum()
