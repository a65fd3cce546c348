"""The headline score: how much more users agree inside their camp than across camps."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from polar_core.graph.evidence import GATE, could_show_camps, null_p_value
from polar_core.graph.exchanges import Exchanges
from polar_core.graph.held_out import ACROSS, MIN_EDGES, WITHIN_A, WITHIN_B, HeldOut
from polar_core.graph.popularity import Popularity
from polar_core.graph.signed_graph import SignedGraph

Verdict = Literal["two_camps", "one_camp", "no_evidence", "too_little_data"]

SIGNIFICANT = 0.05
SIGNIFICANT_WHEN_THIN = 0.005  # where real camps would rarely show, most alarms are false
PREDICTABLE_NATS = 3.0

_HINT = "There is a hint of a split, but with so few ties such hints are often false. "


@dataclass(frozen=True, eq=False)
class CampAlignment:
    """What a graph says about two camps.

    ``estimate``, its 95% interval and its standard error are NaN unless the verdict is
    ``two_camps``. Where held-out signs show a split, ``camps`` is 1 for the larger side and -1
    for the smaller, ``cohesion`` is the mean sign within each in that order, and ``across`` the
    mean sign between them. Otherwise, and outside the largest component, ``camps`` is 0.
    """

    verdict: Verdict
    note: str
    camps: pd.Series
    p_value: float = np.nan
    gate_z: float = np.nan
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    standard_error: float = np.nan
    cohesion: tuple[float, float] = (np.nan, np.nan)
    across: float = np.nan

    def as_row(self) -> dict[str, float | str | None]:
        """The columns that the monthly and the period tables share."""
        return {
            "alignment": self.estimate,
            "alignment_low": self.low,
            "alignment_high": self.high,
            "alignment_se": self.standard_error,
            "gate_z": self.gate_z,
            "p_value": self.p_value,
            "verdict": self.verdict,
            "note": self.note,
            "larger_camp_users": int((self.camps == 1).sum()) if self.camps.any() else None,
            "smaller_camp_users": int((self.camps == -1).sum()) if self.camps.any() else None,
            "larger_camp_cohesion": self.cohesion[0],
            "smaller_camp_cohesion": self.cohesion[1],
            "agreement_across": self.across,
        }


def camp_alignment(
    graph: SignedGraph, seed: int = 0, *, exchanges: Exchanges | None = None
) -> CampAlignment:
    """Estimate, on edges that played no part in finding the camps,

    ``alignment = ((mean sign within A + mean sign within B) / 2 - mean sign across) / 2``

    with each edge counted in proportion to ``|weight|``. It is 0 without camps and 1 with
    perfect ones at any size, and ``1 - 2η`` in the paper's generators. The verdict is

    - ``two_camps``: two sides predict held-out signs, and each agrees more with itself;
    - ``one_camp``: signs are predictable, but from a majority with scattered dissenters;
    - ``no_evidence``: strong camps would have shown, and none did;
    - ``too_little_data``: even strong camps could not have been seen.

    Given the ``exchanges`` behind the edges, the figures describe replies and not edges, so they
    do not grow as the same users meet more often. The verdict stays the same.

    >>> from polar_core.graph.generators import signed_sbm
    >>> result = camp_alignment(signed_sbm(300, edge_probability=0.04, noise=0.1).graph)
    >>> result.verdict, round(result.estimate, 1)
    ('two_camps', 0.8)
    """
    nobody = graph.label(np.zeros(len(graph.users)))
    if not graph.n_edges:
        return CampAlignment("too_little_data", "Nobody agreed or disagreed with anybody.", nobody)
    if graph.n_edges < MIN_EDGES or not graph.n_cycles:
        return CampAlignment("too_little_data", _too_thin(graph), nobody, p_value=1.0)

    rng = np.random.default_rng(seed)
    nulls, plantings = rng.spawn(2)
    held_out = HeldOut.fit(graph, rng)
    z = held_out.gate_z()
    p_value = null_p_value(graph, z, nulls)
    shows_split = z > GATE and p_value <= SIGNIFICANT
    beyond_doubt = shows_split and p_value <= SIGNIFICANT_WHEN_THIN
    if not beyond_doubt and not could_show_camps(graph, plantings):
        hint = _HINT if shows_split else ""
        return CampAlignment("too_little_data", hint + _too_thin(graph), nobody, p_value, z)
    if shows_split:
        measured = held_out
        if exchanges and (np.abs(exchanges.lean) < 1).any():
            measured = held_out.with_pairs(exchanges.among(graph.users), graph, rng)
        return _describe_split(graph, measured, held_out.regression().has_two_camps(), p_value, z)
    if Popularity.fit(graph).gain >= PREDICTABLE_NATS:
        note = "Some users draw more disagreement than others, but they form no opposing camp."
        return CampAlignment("one_camp", note, nobody, p_value, z)
    return CampAlignment("no_evidence", _nothing_seen(graph), nobody, p_value, z)


def _describe_split(
    graph: SignedGraph, held_out: HeldOut, has_two_camps: bool, p_value: float, z: float
) -> CampAlignment:
    fit = held_out.regression()
    sides = np.sign(held_out.sides) * graph.in_largest_component
    larger, smaller, across = np.clip([fit.value(c) for c in (WITHIN_A, WITHIN_B, ACROSS)], -1, 1)
    if sides.sum() < 0:
        sides, larger, smaller = -sides, smaller, larger
    agreement = (
        f"Agreement, from -1 to 1, is {larger:z.2f} within the larger side, "
        f"{smaller:z.2f} within the smaller and {across:z.2f} between them."
    )
    verdict: Verdict = "two_camps"
    note, estimates = f"Two camps predict who agrees with whom. {agreement}", fit.alignment()
    if not has_two_camps:
        verdict, estimates = "one_camp", (np.nan, np.nan, np.nan, np.nan)
        note = f"There are dissenters, but they do not form a second camp. {agreement}"
    cohesion = float(larger), float(smaller)
    camps = graph.label(sides)
    return CampAlignment(verdict, note, camps, p_value, z, *estimates, cohesion, float(across))


def _too_thin(graph: SignedGraph) -> str:
    return (
        f"Even strong camps could not have been seen among {graph.n_users} users with "
        f"{2 * graph.n_edges / graph.n_users:.1f} ties each. It takes about 3 ties each among 100 "
        "users. Pool a longer period, or add more of the same users' replies."
    )


def _nothing_seen(graph: SignedGraph) -> str:
    if abs(graph.sign.sum()) == graph.n_edges:
        tie = "an agreement" if graph.sign[0] > 0 else "a disagreement"
        return f"Every tie is {tie}, so nothing divides the users into camps."
    return "Strong camps would have shown, and none did. Weak ones may need a longer period."
