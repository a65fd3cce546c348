"""A model of two sides that reads both what replies say and who gets them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from polar_core.compiled import kernel
from polar_core.graph.beliefs import MAX_MAJORITY
from polar_core.graph.popularity import user_effects
from polar_core.graph.signed_graph import SignedGraph

REFITS, FINAL_SWEEPS = 25, 400
SWEEPS_PER_REFIT = 8  # a byte remembers a user's side in each
FITTED_PAIRS = 50_000  # plenty for three coefficients
PRIOR_CONTACT = 5.0  # at the rate of chance, so that a small side's own rate is not just noise


@dataclass(frozen=True, eq=False)
class Ties:
    """The pairs who replied to each other. The graph's weights count their replies."""

    graph: SignedGraph
    stance: np.ndarray  # each pair's mean reply weight


def side_posterior(ties: Ties, start: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each user's expected side in [-1, 1], by Gibbs sampling from the sides ``start``.

    Two things speak about whether a pair shares a side. One is its stance, beyond the
    disagreement that each of the two draws from everyone. The other is that they replied at all,
    since in a debate people mostly answer their opponents: a degree-corrected block model
    (Karrer and Newman, 2011). How much each says is refitted between sweeps, and can be nothing.
    """
    graph = ties.graph
    first_slot, user, edge, _ = graph.neighbours
    contact = 1 + np.log(graph.weight)  # the tenth reply of a quarrel is not a tenth choice
    contact *= contact.sum() / (contact @ contact)  # in units whose totals vary as counts do
    activity = graph.sum_at_users(contact)
    state = np.where(start >= 0, 1.0, -1.0)
    same = (state[graph.u] == state[graph.v]).astype(float)
    sides = state.copy()
    for sweeps in [SWEEPS_PER_REFIT] * REFITS + [FINAL_SWEEPS]:
        lean, balance = (sides[graph.u] + sides[graph.v]) / 2, activity @ sides / activity.sum()
        per_contact, per_activity, per_balance = _contact_evidence(same, lean, contact, balance)
        coupling = (_stance_evidence(ties, same) + per_contact * contact)[edge]
        prior = 2 * np.arctanh(np.clip(sides.mean(), -MAX_MAJORITY, MAX_MAJORITY))
        field, pull = prior + per_activity * activity, per_balance / activity.sum()
        sides, history = np.zeros(len(state)), np.zeros(len(state), np.uint8)
        for _ in range(sweeps):
            threshold = rng.logistic(size=len(state))
            odds = _sweep(first_slot, user, coupling, activity, pull, field, threshold, state)
            expected = np.tanh(odds / 2)
            # A split and its mirror image are the same split.
            sides += (expected if activity @ (expected * sides) >= 0 else -expected) / sweeps
            history[:] = history << 1 | (state > 0)
        same = 1 - np.bitwise_count(history[graph.u] ^ history[graph.v]) / SWEEPS_PER_REFIT
        if activity @ (state * sides) < 0:
            state = -state
    return sides


def _stance_evidence(ties: Ties, same: np.ndarray) -> np.ndarray:
    """``log P(stance | same side) / P(stance | opposite sides)`` for each pair."""
    stance = (ties.stance - ties.stance.mean()) / (ties.stance.std() or 1.0)
    centred = same - same.mean()
    residual = stance - centred * (centred @ stance) / (centred @ centred + 1)
    stance = stance - user_effects(ties.graph, residual, np.ones(len(stance)), held_out=True)
    # A mean over many replies says more than a single reply.
    repeated = stance * np.log(ties.graph.weight)
    step = 1 + len(same) // FITTED_PAIRS
    sample = np.column_stack([stance[::step], repeated[::step]])
    share = np.clip(same[::step], 1e-3, 1 - 1e-3)
    model = LogisticRegression(solver="newton-cholesky").fit(
        np.tile(sample, (2, 1)), np.repeat([1, 0], len(share)), np.concatenate([share, 1 - share])
    )
    once, again = model.coef_[0]
    return once * stance + again * repeated + (model.intercept_[0] - logit(share.mean()))


def _contact_evidence(
    same: np.ndarray, lean: np.ndarray, contact: np.ndarray, balance: float
) -> tuple[float, float, float]:
    """Log odds: of sharing a side per unit of contact, of side 1 per unit of activity, and the
    change in the second as the ``balance`` of all activity goes from 0 to 1.

    ``lean`` is each pair's mean side. Each side has its own rate of contact within, since a small
    one often speaks only to its opponents. Only a preference for opponents counts: users also
    cluster by topic and by year, and a preference for one's own side could not be told from that.
    """
    first, second = np.clip([(1 + balance) / 2, (1 - balance) / 2], 0.01, 0.99)
    by_chance = np.array([first**2, second**2, 2 * first * second])
    within = [np.clip((same + side * lean) / 2, 0, 1) @ contact for side in (1, -1)]
    seen = np.array([*within, (1 - same) @ contact])
    rates = (seen + PRIOR_CONTACT) / (by_chance * contact.sum() + PRIOR_CONTACT)
    if rates[2] <= 1:
        return 0.0, 0.0, 0.0
    excess = rates - np.log(rates)
    contrast = np.array([0.5, 0.5, -1])
    return contrast @ np.log(rates), (excess[1] - excess[0]) / 2, -contrast @ rates


@kernel
def _sweep(
    start: np.ndarray,
    user: np.ndarray,
    coupling: np.ndarray,
    activity: np.ndarray,
    pull: float,
    field: np.ndarray,
    threshold: np.ndarray,
    state: np.ndarray,
) -> np.ndarray:
    """Redraw every user's side in place, and return the log odds that each was drawn with."""
    odds = np.zeros(len(state))
    balance = 0.0
    for i in range(len(state)):
        balance += activity[i] * state[i]
    for i in range(len(state)):
        balance -= activity[i] * state[i]
        total = field[i] + pull * activity[i] * balance
        for slot in range(start[i], start[i + 1]):
            total += coupling[slot] * state[user[slot]]
        odds[i], state[i] = total, 1.0 if total > threshold[i] else -1.0
        balance += activity[i] * state[i]
    return odds
