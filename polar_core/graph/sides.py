"""Each user's side over the whole study."""

import numpy as np
import pandas as pd

from polar_core.graph.eigen_sign import larger_camp_first, regularised_eigenvectors
from polar_core.graph.evidence import STRICT_GATE
from polar_core.graph.held_out import HeldOut
from polar_core.graph.replies import ReplyLog
from polar_core.graph.side_model import Ties, side_posterior
from polar_core.graph.signed_graph import SignedGraph

UNLINKED = "No chain of replies that take a stance links this user to the main conversation."
NO_SIDES = "The study shows no sides, so trust this camp no more than a coin toss."


def user_sides(replies: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """One row per user: ``camp``, and the probability ``confidence`` that it is right.

    Camp 1 is the larger. Users outside the largest component of the pooled graph get camp 0 and
    no confidence. If no split predicts signs that played no part in finding it, everyone else's
    confidence is 0.5.
    """
    users, n_replies, linked, ties = _ties(ReplyLog.read(replies))
    camp, confidence = np.zeros(len(linked), dtype=np.int64), np.full(len(linked), np.nan)
    note = np.full(len(linked), UNLINKED, dtype=object)
    if ties.graph.n_edges:
        rng = np.random.default_rng(seed)
        has_sides, sides = _first_guess(ties, rng)
        if has_sides:
            sides = side_posterior(ties, sides, rng)
        camp[linked] = larger_camp_first(np.where(sides >= 0, 1, -1))
        confidence[linked] = np.minimum((1 + np.abs(sides)) / 2, 1.0) if has_sides else 0.5
        note[linked] = None if has_sides else NO_SIDES
    return pd.DataFrame(
        {
            "author": users,
            "camp": camp,
            "confidence": confidence,
            "n_replies": n_replies,
            "note": pd.array(note, dtype="str"),
        }
    )


def _ties(log: ReplyLog) -> tuple[pd.Index, np.ndarray, np.ndarray, Ties]:
    """The users, their replies, whether each is in the main conversation, and its ties."""
    everyone = SignedGraph(log.users, log.pairs.u, log.pairs.v, log.pairs.count())
    linked = log.graph_on_all_users("continuous").in_largest_component
    inside = linked[everyone.u] & linked[everyone.v] & (everyone.u != everyone.v)
    stance = log.pair_weights("continuous")[inside]
    ties = Ties(everyone.keep_edges(inside).without_isolates(), stance)
    return log.users, everyone.sum_at_users(everyone.weight).astype(np.int64), linked, ties


def _first_guess(ties: Ties, rng: np.random.Generator) -> tuple[bool, np.ndarray]:
    """Split once by the signs and once by who replies to whom, and keep the better predictor.

    Returns whether that split is real, and its sides. The second split never saw a sign, so
    its predictions are held out as they stand.
    """
    # Where nearly every reply disagrees, allies show by disagreeing less.
    warmth = np.round(ties.stance - ties.stance.mean(), 12)
    signed = ties.graph.with_weights(warmth).keep_edges(warmth != 0)
    if not signed.n_edges:
        return False, np.ones(len(signed.users))
    by_signs = HeldOut.fit(signed, rng)
    vector = regularised_eigenvectors(ties.graph, -ties.graph.weight)[:, 0]
    splits = sorted(
        [by_signs, by_signs.with_sides(np.sign(vector))], key=HeldOut.gate_z, reverse=True
    )
    for split in splits:
        if signed.n_cycles and split.gate_z() > STRICT_GATE and split.regression().has_two_sides():
            return True, split.sides
    return False, splits[0].sides
