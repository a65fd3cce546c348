"""Monthly alignment with camps borrowed from other months."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from polar_core.graph.alignment import camp_alignment
from polar_core.graph.evidence import SIMULATED_EDGES, STRICT_GATE
from polar_core.graph.exchanges import Exchanges
from polar_core.graph.held_out import HeldOut
from polar_core.graph.replies import WEIGHTINGS, ReplyLog, Weighting
from polar_core.graph.signed_graph import SignedGraph

THREADS = 2  # each holds a graph of the whole study
TRAINING_EDGES = 150_000  # or twice the month's own edges, if that is more
POOLED = [
    "alignment_pooled",
    "alignment_pooled_low",
    "alignment_pooled_high",
    "alignment_pooled_se",
]
PAST = ["alignment_past", "alignment_past_low", "alignment_past_high", "alignment_past_se"]
Estimate = tuple[float, float, float, float]
MISSING = (np.nan, np.nan, np.nan, np.nan)


def pooled_alignment(replies: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """One row for each month with replies, and each weighting.

    ``alignment_pooled`` regresses the month's signs on sides found from all other months. It is
    given in every month if the study as a whole has two camps, and in none otherwise.
    ``alignment_past`` takes the sides from earlier months, and is given if those months have
    two camps, so nothing that comes later can change it.
    """
    log = ReplyLog.read(replies)
    log = replace(log, users=pd.RangeIndex(len(log.users)))  # which threads can share safely
    months = np.unique(log.month)
    rows: list[tuple[object, ...]] = []
    for weights in WEIGHTINGS:
        has_camps = camp_alignment(log.graph(weights), seed).verdict == "two_camps"
        with ThreadPoolExecutor(THREADS) as threads:
            rows += threads.map(partial(_month, log, weights, has_camps, seed), months)
    table = pd.DataFrame(rows, columns=["month", "weights", *POOLED, *PAST, "pooled_note"])
    types = dict.fromkeys(POOLED + PAST, "float64") | {
        "month": "datetime64[s]",
        "pooled_note": "str",
    }
    return table.astype(types).sort_values(["month", "weights"], ignore_index=True)


def _month(
    log: ReplyLog, weights: Weighting, has_camps: bool, seed: int, month: np.datetime64
) -> tuple[object, ...]:
    tested = log.exchanges(weights, log.month == month)
    pooled, note = MISSING, "The study as a whole shows no two camps."
    if has_camps:
        pooled = _borrow(log.graph_on_all_users(weights, log.month != month), tested, seed)
        note = "Too few of this month's users are known from other months."
    past = _from_the_past(log.graph_on_all_users(weights, log.month < month), tested, seed)
    return month, weights, *pooled, *past, note if np.isnan(pooled[0]) else None


def _from_the_past(earlier: SignedGraph, tested: Exchanges, seed: int) -> Estimate:
    core = earlier.busiest(SIMULATED_EDGES).without_isolates()
    if not core.n_cycles:
        return MISSING
    held_out = HeldOut.fit(core, np.random.default_rng(seed))
    has_camps = held_out.gate_z() > STRICT_GATE and held_out.regression().has_two_camps()
    return _borrow(earlier, tested, seed) if has_camps else MISSING


def _borrow(others: SignedGraph, tested: Exchanges, seed: int) -> Estimate:
    """The alignment of the ``tested`` pairs, with sides from the graph of ``others``."""
    training = _most_telling(others, tested)
    # An edge tests the camps only if other months know both of its users by other ties.
    repeated = training.find(tested.u, tested.v) >= 0
    degree = training.degree
    tested = tested.keep_edges(np.minimum(degree[tested.u], degree[tested.v]) > repeated)
    if not tested.n_edges:
        return MISSING
    training = training.without_isolates()
    tested = tested.among(training.users)
    return HeldOut.fit(training, np.random.default_rng(seed), tested).regression().alignment()


def _most_telling(training: SignedGraph, tested: SignedGraph) -> SignedGraph:
    """Cut a large graph to the edges that say most about the tested users, whatever their signs.

    An edge is worth more the more a user is tested and the less else is known of them.
    """
    limit = max(TRAINING_EDGES, 2 * tested.n_edges)
    if training.n_edges <= limit:
        return training
    need = np.sqrt(tested.degree) / training.degree.clip(1)
    active = tested.degree > 0
    u, v = training.u, training.v
    worth = (need[u] + need[v]) * np.where(active[u] & active[v], 1.0, 0.01)
    return training.keep_first(-worth, limit)
