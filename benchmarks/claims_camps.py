"""How often the findings claim camps, or a change in them, rightly and wrongly.

Each run fabricates 30 months of replies, and passes them through the estimator and the findings
that a real study uses. Work that cannot turn a no into a yes is skipped: see `verdict` and
`pooled_series`.

    python benchmarks/claims_camps.py [RUNS]
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from polar_core.analysis.camp_findings import camps_finding
from polar_core.analysis.change_finding import change_finding
from polar_core.analysis.finding import Finding
from polar_core.graph.alignment import CampAlignment, camp_alignment
from polar_core.graph.evidence import GATE
from polar_core.graph.held_out import HeldOut
from polar_core.graph.pooled import POOLED, _borrow
from polar_core.graph.replies import ReplyLog
from polar_core.graph.signed_graph import SignedGraph

MONTHS = pd.date_range("2019-01", periods=30, freq="MS")

MeanSign = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def fabricate(
    rng: np.random.Generator, n_users: np.ndarray, degree: np.ndarray, mean_sign: MeanSign
) -> pd.DataFrame:
    """Replies between each month's first `n_users`, signed by `mean_sign(month, u, v)`."""
    month = np.repeat(np.arange(len(n_users)), (n_users * degree / 2).astype(int))
    u = rng.integers(n_users[month])
    v = (u + rng.integers(1, n_users[month])) % n_users[month]
    agrees = rng.uniform(-1, 1, len(month)) < mean_sign(month, u, v)
    return pd.DataFrame(
        {
            "month": MONTHS[month],
            "reply_order": np.arange(len(month)),
            "author": u,
            "parent_author": v,
            "p_disagree": 1.0 - agrees,
            "p_neutral": 0.0,
            "p_agree": 1.0 * agrees,
            "weight": 2.0 * agrees - 1,
        }
    )


def two_camps(alignment: np.ndarray) -> MeanSign:
    """Odd users against even ones."""
    return lambda month, u, v: alignment[month] * np.where((u + v) % 2, -1, 1)


def without_camps(rng: np.random.Generator) -> pd.DataFrame:
    """Random signs in half of the studies, and users of unequal popularity in the others."""
    popularity = rng.choice([0, 0.4]) * rng.choice([-1, 1], 100)
    degree = rng.uniform(3, 10, 30)
    return fabricate(rng, np.full(30, 100), degree, lambda _, u, v: popularity[u] + popularity[v])


def moving_volume(rng: np.random.Generator) -> pd.DataFrame:
    """A constant alignment, while replies rise or fall about tenfold, at once or steadily."""
    ramp = np.linspace(0, 1, 30)[:: rng.choice([1, -1])]
    busy = ramp if rng.random() < 0.5 else ramp > rng.uniform(0.2, 0.8)
    alignment = np.full(30, rng.uniform(0.3, 0.7))
    return fabricate(rng, (40 + 110 * busy).astype(int), 3 + 5 * busy, two_camps(alignment))


def regulars(rng: np.random.Generator) -> pd.DataFrame:
    """A constant alignment among the same 60 users, who come to answer each other many times."""
    degree = np.where(np.arange(30) < rng.integers(6, 25), 8, 80)
    return fabricate(rng, np.full(30, 60), degree, two_camps(np.full(30, rng.uniform(0.3, 0.7))))


def with_step(rng: np.random.Generator, step: int) -> pd.DataFrame:
    alignment = np.where(np.arange(30) < step, 0.2, 0.7)
    return fabricate(rng, np.full(30, 300), np.full(30, 8), two_camps(alignment))


def verdict(graph: SignedGraph, seed: int) -> dict[str, object]:
    """The graph's verdict, with no simulations if it fails the gate that two camps must pass."""
    if HeldOut.fit(graph, np.random.default_rng(seed)).gate_z() <= GATE:
        return CampAlignment("no_evidence", "", pd.Series([], dtype=int)).as_row()
    return camp_alignment(graph, seed).as_row()


def camps(replies: pd.DataFrame, seed: int) -> Finding:
    """The camps finding, from every month, quarter and year, and the whole study."""
    log = ReplyLog.read(replies)
    index = (log.month - log.month.min()).astype(int)
    rows = [
        {"span": span, "period": f"{span} {part}", "month": MONTHS[part * length]}
        | verdict(log.graph("continuous", index // length == part), seed)
        for span, length in {"month": 1, "quarter": 3, "year": 12, "all": 30}.items()
        for part in np.unique(index // length)
    ]
    table = pd.DataFrame(rows).assign(weights="continuous")
    is_month = table["span"] == "month"
    return camps_finding(table[is_month], table[~is_month], stance_model=False)


def pooled_series(replies: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The continuous `alignment_pooled`, taking for granted that the study shows its camps."""
    log = ReplyLog.read(replies)
    rows = []
    for month in np.unique(log.month):
        own = log.month == month
        others, tested = (
            log.graph_on_all_users("continuous", ~own),
            log.exchanges("continuous", own),
        )
        rows.append((month, log.graph("continuous", own).n_edges, *_borrow(others, tested, seed)))
    return pd.DataFrame(rows, columns=["month", "n_edges", *POOLED]).assign(weights="continuous")


def claims_camps(seed: int) -> bool:
    return camps(without_camps(np.random.default_rng(seed)), seed).answer == "yes"


def claims_change(seed: int, scenario: Callable[..., pd.DataFrame] = moving_volume) -> bool:
    series = pooled_series(scenario(np.random.default_rng(seed)), seed)
    return change_finding(series, stance_model=False, seed=seed).answer == "yes"


def dates_step(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    step = int(rng.integers(5, 26))
    series = pooled_series(with_step(rng, step), seed)
    return (
        change_finding(series, stance_model=False, seed=seed).month in MONTHS[step - 2 : step + 3]
    )


SCENARIOS = {
    "No camps, 100 users: camps claimed": claims_camps,
    "Constant alignment, tenfold change in volume: change claimed": claims_change,
    "The same, among 60 users who meet often: change claimed": partial(
        claims_change, scenario=regulars
    ),
    "Step from 0.2 to 0.7, 300 users at mean degree 8: dated within two months": dates_step,
}


def main(runs: int = 200) -> None:
    print("| Simulated studies | Runs | Share |\n|---|---|---|")
    for name, outcome in SCENARIOS.items():
        share = np.mean([outcome(seed) for seed in range(runs)])
        print(f"| {name} | {runs} | {share:.1%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
