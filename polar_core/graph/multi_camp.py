"""How many camps there are, chosen on held-out edges."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from polar_core.errors import PolarError
from polar_core.graph.alignment import camp_alignment
from polar_core.graph.beliefs import relative_size
from polar_core.graph.clustering import cluster, embed
from polar_core.graph.held_out import Z_95
from polar_core.graph.popularity import Popularity
from polar_core.graph.replies import reply_graph
from polar_core.graph.signed_graph import SignedGraph

MAX_CAMPS = 8
FOLDS = 5
SELECTION_EDGES = 100_000  # a larger graph is judged by its most active users
CYCLES_PER_CAMP = 5  # with fewer there is nothing to test a camp on


@dataclass(frozen=True, eq=False)
class Camps:
    """``camps`` counts from 1 for the largest camp, and is 0 outside the largest component.

    ``candidates`` has one row for each number of camps that was tried.
    """

    n_camps: int
    camps: pd.Series
    candidates: pd.DataFrame


def find_camps(graph: SignedGraph, seed: int = 0, max_camps: int = MAX_CAMPS) -> Camps:
    """Find any number of camps. ``n_camps`` is 1 where the data support no split.

    Each number is fitted without a fifth of the edges at a time. It qualifies if, on those
    edges, every camp agrees clearly more with itself than with each other camp; two camps
    qualify by the verdict of :func:`camp_alignment`. The qualifier that predicts best wins.

    >>> from polar_core.graph.generators import signed_sbm
    >>> planted = signed_sbm(150, edge_probability=0.2, noise=0.1, shares=(0.4, 0.3, 0.3))
    >>> find_camps(planted.graph).camps.value_counts().sort_index().to_dict()
    {1: 60, 2: 45, 3: 45}
    """
    if max_camps < 2:
        raise PolarError(f"max_camps is {max_camps}. Allow 2 camps or more.")
    inside = graph.in_largest_component
    main = graph.keep_edges(inside[graph.u]).without_isolates()
    rows = [(1, 0.0, 0.0, True), *_try_counts(main.busiest(SELECTION_EDGES), seed, max_camps)]
    columns = ["n_camps", "held_out_gain", "held_out_gain_se", "camps_distinct"]
    candidates = pd.DataFrame(rows, columns=columns).set_index("n_camps", drop=False)
    two = camp_alignment(graph, seed)
    if 2 in candidates.index:
        candidates.loc[2, "camps_distinct"] = two.verdict == "two_camps"
    n_camps = int(candidates.loc[candidates["camps_distinct"], "held_out_gain"].idxmax())
    candidates["chosen"] = candidates["n_camps"] == n_camps

    camps = inside.astype(np.int64)
    if n_camps == 2:
        camps += two.camps.to_numpy() < 0
    elif n_camps > 2:
        labels = cluster(main, embed(main, n_camps - 1), n_camps, seed).argmax(axis=1)
        by_size = np.argsort(-np.bincount(labels), kind="stable")
        camps[inside] = np.argsort(by_size)[labels] + 1
    return Camps(n_camps, graph.label(camps), candidates.reset_index(drop=True))


def study_camps(replies: pd.DataFrame, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of ``camp_counts`` and of ``camp_memberships``, from all months pooled."""
    found = find_camps(reply_graph(replies), seed)
    memberships = found.camps.rename("camp_number").reset_index().assign(n_camps=found.n_camps)
    return found.candidates, memberships


def _try_counts(graph: SignedGraph, seed: int, most: int) -> list[tuple[int, float, float, bool]]:
    """Score 2, 3, ... camps, until three in a row fail to improve on the best."""
    most = min(most, graph.n_cycles // CYCLES_PER_CAMP, graph.n_users // 2)
    if most < 2:
        return []
    fold = np.random.default_rng(seed).permutation(graph.n_edges) % FOLDS
    training = [graph.keep_edges(fold != held) for held in range(FOLDS)]
    embeddings = [embed(part, most - 1) for part in training]
    rows: list[tuple[int, float, float, bool]] = []
    for n_camps in range(2, most + 1):
        fits = [cluster(*part, n_camps, seed) for part in zip(training, embeddings, strict=True)]
        memberships = np.stack([_relabel(fit, fits[0]) for fit in fits])
        first, second = memberships[fold, graph.u], memberships[fold, graph.v]
        rows.append((n_camps, *_gain(graph, first, second), _are_distinct(graph, first, second)))
        if n_camps - max(rows, key=lambda row: row[1])[0] >= 3:
            break
    return rows


def _relabel(membership: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return membership[:, linear_sum_assignment(reference.T @ membership, maximize=True)[1]]


def _gain(graph: SignedGraph, first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """How much sharing a camp lowers the squared error of held-out signs, and the error of that."""
    size, sign = relative_size(graph), graph.sign

    def squared_error(*terms: np.ndarray) -> np.ndarray:
        design, root = np.column_stack(terms), np.sqrt(size)
        return (sign - design @ np.linalg.lstsq(design * root[:, None], sign * root)[0]) ** 2

    base = np.ones(graph.n_edges), Popularity.fit(graph).held_out
    fall = squared_error(*base) - squared_error(*base, np.sum(first * second, axis=1))
    gain = np.average(fall, weights=size)
    return float(gain), float(np.linalg.norm(size * (fall - gain)) / size.sum())


def _are_distinct(graph: SignedGraph, first: np.ndarray, second: np.ndarray) -> bool:
    size, n_camps = relative_size(graph), first.shape[1]
    block = first.argmax(axis=1) * n_camps + second.argmax(axis=1)

    def per_block(values: np.ndarray) -> np.ndarray:
        table = np.bincount(block, values, n_camps**2).reshape(n_camps, n_camps)
        return table + np.triu(table, 1).T + np.tril(table, -1).T

    # Two imaginary edges, one of each sign, keep a block of few edges from looking certain.
    mass = per_block(size) + 2
    mean = per_block(size * graph.sign) / mass
    variance = (1 - mean**2) * (per_block(size**2) + 2) / mass**2
    z = (mean.diagonal()[:, None] - mean) / np.sqrt(variance.diagonal()[:, None] + variance)
    return bool((z[~np.eye(n_camps, dtype=bool)] > Z_95).all())
