"""Remove the most extreme edges and see how the scores move (Section 6.2 of Guo et al.)."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from polar_core.analysis.multiple_tests import holm
from polar_core.analysis.scored_replies import monthly_rng, reply_scores
from polar_core.graph.eigen_sign import eigen_sign_score
from polar_core.graph.frustration import Method, frustration_score
from polar_core.graph.null_bands import SHUFFLE_EFFORT
from polar_core.graph.replies import reply_edges, reply_graph

FRACTIONS = (0.05, 0.10, 0.15)
N_DRAWS = 20
MIN_MONTHS = 3

_TARGETS = ("eigen_sign", "frustration")
_KEYS = ["target", "feature", "fraction"]
_DELTAS = ["delta_targeted", "delta_random", "delta_matched"]
_ROUNDING = 1e-9  # relative to the score; the eigenvalue is solved a little finer than this


def ablation_effects(
    replies: pd.DataFrame, comment_scores: pd.DataFrame, method: Method = "optimal", seed: int = 0
) -> pd.DataFrame:
    """Measure, in one month, what removing the top 5%, 10% and 15% of the edges does.

    An edge ranks by the highest score among its replies, with ties broken at random. One with
    no scored reply has no rank, and is removed neither on purpose nor at random.
    """
    columns = [*_KEYS, "n_removed", "baseline", *_DELTAS]
    scores = reply_scores(replies, comment_scores)
    if not scores or not (graph := reply_graph(replies)).n_edges:
        return pd.DataFrame(columns=columns)
    edge, rng = reply_edges(replies, graph), monthly_rng(replies, seed)

    def score_without(removed: np.ndarray) -> tuple[float, float]:
        kept = np.ones(graph.n_edges, dtype=bool)
        kept[removed] = False
        rest = graph.keep_edges(kept)
        return eigen_sign_score(rest), frustration_score(rest, seed, method, SHUFFLE_EFFORT)

    baseline = eigen_sign_score(graph), frustration_score(graph, seed, method)
    # A large graph gets a shorter search, so changes are measured from a search as short.
    intact = np.array(score_without(np.empty(0, dtype=int)))

    def mean_change(removals: Iterator[np.ndarray]) -> np.ndarray:
        return np.mean([score_without(removed) for removed in removals], axis=0) - intact

    rows = []
    random_changes: dict[tuple[bytes, int], np.ndarray] = {}  # features share the paper's baseline
    for (feature, by_reply), fraction in product(scores.items(), FRACTIONS):
        ranked = _rank_edges(by_reply, edge, graph.n_edges, rng)
        if not (count := math.floor(fraction * len(ranked) + 0.5)):
            continue
        pool, top = np.sort(ranked), ranked[:count]
        if (key := (pool.tobytes(), count)) not in random_changes:
            draws = (rng.choice(pool, count, replace=False) for _ in range(N_DRAWS))
            random_changes[key] = mean_change(draws)
        matched = _matched_draws(pool, top, np.abs(graph.weight), rng)
        changes = score_without(top) - intact, random_changes[key], mean_change(matched)
        for target, *figures in zip(_TARGETS, baseline, *changes, strict=True):
            rows.append((target, feature, fraction, count, *figures))
    return pd.DataFrame(rows, columns=columns)


def ablation_results(effects: pd.DataFrame) -> pd.DataFrame:
    """Average the monthly :func:`ablation_effects`, with paired t-tests across months (Table 6)."""
    groups = effects.sort_values(["baseline", *_DELTAS]).groupby(_KEYS)
    rows = [(*key, *_summarise(months)) for key, months in groups]
    deltas = [name + end for name in _DELTAS for end in ("", "_se")]
    columns = [*_KEYS, "n_months", "baseline", *deltas, "p_value", "p_matched", "note"]
    results = pd.DataFrame(rows, columns=columns)
    results.insert(len(columns) - 1, "p_adjusted", holm(results["p_matched"].to_numpy(float)))
    return results


def _rank_edges(
    by_reply: np.ndarray, edge: np.ndarray, n_edges: int, rng: np.random.Generator
) -> np.ndarray:
    """List the edges that have a scored reply, from the most extreme down."""
    highest = np.full(n_edges, np.nan)
    np.fmax.at(highest, edge[edge >= 0], by_reply[edge >= 0])
    known = rng.permutation(np.flatnonzero(~np.isnan(highest)))
    return known[np.argsort(-highest[known], kind="stable")]


def _matched_draws(
    pool: np.ndarray, top: np.ndarray, mass: np.ndarray, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Draw as many edges as ``top`` has in each of √n equal bands of ``|weight|``."""
    rank = stats.rankdata(mass[pool]) - 1  # equal weights share a rank, and so a band
    band = (rank * math.isqrt(len(pool)) / len(pool)).astype(int)
    # Sorted by band, the edges of `top` mark how many places each band has to fill.
    places = np.isin(pool, top)[np.argsort(band, kind="stable")]
    for _ in range(N_DRAWS):
        yield pool[np.lexsort((rng.random(len(pool)), band))[places]]


def _summarise(months: pd.DataFrame) -> tuple[object, ...]:
    figures = [value for name in _DELTAS for value in (months[name].mean(), months[name].sem())]
    p_values = [_paired_p(months, control) for control in _DELTAS[1:]]
    note = None
    if len(months) < MIN_MONTHS:
        note = f"A test needs {MIN_MONTHS} months with an edge to remove."
    elif np.isnan(p_values).any():
        note = "The removals differ by the same amount in every month, so there is nothing to test."
    return len(months), months["baseline"].mean(), *figures, *p_values, note


def _paired_p(months: pd.DataFrame, control: str) -> float:
    difference = (months["delta_targeted"] - months[control]).to_numpy(float)
    if len(months) < MIN_MONTHS or np.ptp(difference) <= _ROUNDING * months["baseline"].max():
        return np.nan
    return float(stats.ttest_1samp(difference, 0).pvalue)
