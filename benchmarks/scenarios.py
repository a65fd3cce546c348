"""Graphs and conversations whose truth is known, for the benchmarks and the tests."""

from pathlib import Path

import numpy as np
import pandas as pd

from polar_core.graph.generators import draw_signs, plant_camps
from polar_core.graph.pairs import Pairs
from polar_core.graph.signed_graph import SignedGraph


def activity(n_users: int, heavy_tailed: bool) -> np.ndarray:
    """Each user's share of the edge ends: equal, or a power law with exponent 2.5."""
    rank = np.arange(1.0, n_users + 1)
    share = rank ** (-2 / 3 if heavy_tailed else 0)
    return share / share.sum()


def topology(
    n_users: int, mean_degree: float, rng: np.random.Generator, heavy_tailed: bool = False
) -> SignedGraph:
    """A random graph with all signs positive."""
    n_edges = round(n_users * mean_degree / 2)
    first, second = rng.choice(n_users, (2, 2 * n_edges), p=activity(n_users, heavy_tailed))
    pairs = Pairs.between(first, second, n_users)
    weight = np.zeros(len(pairs.u))
    weight[pd.unique(pairs.of_row[first != second])[:n_edges]] = 1
    return SignedGraph.from_pairs(pd.Index(np.arange(n_users)), pairs, weight)


def tree(n_users: int, rng: np.random.Generator) -> SignedGraph:
    child = np.arange(1, n_users)
    return SignedGraph.from_edges(child, rng.integers(child), np.ones(n_users - 1))


def random_signs(graph: SignedGraph, rng: np.random.Generator) -> SignedGraph:
    return draw_signs(graph, 0.0, rng)


def mostly_negative(graph: SignedGraph, rng: np.random.Generator) -> SignedGraph:
    """75% of the signs are negative, at random."""
    return draw_signs(graph, -0.5, rng)


def unpopular_users(graph: SignedGraph, rng: np.random.Generator) -> SignedGraph:
    """No camps: ``E[sign] = a_i + a_j`` with ``a = ±0.4``."""
    effect = rng.choice([-0.4, 0.4], len(graph.users))
    return draw_signs(graph, effect[graph.u] + effect[graph.v], rng)


def two_camps(
    graph: SignedGraph, rng: np.random.Generator, alignment: float = 0.6, larger: float = 0.5
) -> SignedGraph:
    return plant_camps(graph, (1 - alignment) / 2, rng, (larger, 1 - larger)).graph


def dissenters(
    graph: SignedGraph, rng: np.random.Generator, among_themselves: float = -0.8
) -> SignedGraph:
    """A majority with mean sign 0.8, and 20% of users who have -0.8 with it."""
    dissents = (rng.permutation(len(graph.users)) < 0.2 * len(graph.users)).astype(int)
    expected = np.array([0.8, -0.8, among_themselves])
    return draw_signs(graph, expected[dissents[graph.u] + dissents[graph.v]], rng)


def replies_from(
    author: np.ndarray, parent_author: np.ndarray, weight: np.ndarray, month: np.ndarray | int = 0
) -> pd.DataFrame:
    """Scored replies with the given weights, ``month`` months after January 2020."""
    weight = np.asarray(weight, dtype=float)
    months = np.datetime64("2020-01") + np.broadcast_to(month, weight.shape).astype("m8[M]")
    return pd.DataFrame(
        {
            "month": months.astype("datetime64[s]"),
            "reply_order": np.arange(len(weight)),
            "author": author,
            "parent_author": parent_author,
            "p_disagree": (1 - weight) / 2,
            "p_neutral": 0.0,
            "p_agree": (1 + weight) / 2,
            "weight": weight,
        }
    )


def forum(
    rng: np.random.Generator,
    n_users: int = 400,
    n_exchanges: int = 2000,
    n_months: int = 12,
    contrast: float = 0.3,
    larger: float = 0.6,
    answers_allies: float = 0.4,
) -> tuple[pd.DataFrame, np.ndarray]:
    """A debate as a stance model sees it, and each user's true side.

    Activity is heavy-tailed, an exchange can run to many replies, most weights are negative, and
    users and pairs have tempers of their own. Sides move the mean stance by ``±contrast``, and an
    ally is answered ``answers_allies`` times as readily as an opponent.
    """
    side = np.where(rng.random(n_users) < larger, 1, -1)
    first, second = rng.choice(n_users, (2, n_exchanges), p=activity(n_users, heavy_tailed=True))
    allies = side[first] == side[second]
    held = (first != second) & (~allies | (rng.random(n_exchanges) < answers_allies))
    first, second, allies = first[held], second[held], allies[held]
    temper = rng.normal(0, 0.15, n_users)
    mood = np.where(allies, contrast, -contrast) - 0.3 + temper[first] + temper[second]
    mood += rng.normal(0, 0.15, len(mood))
    exchange = np.repeat(np.arange(len(mood)), rng.geometric(0.5, len(mood)))
    weight = np.tanh(rng.normal(mood[exchange], 0.6))
    month = rng.integers(n_months, size=len(mood))[exchange]
    return replies_from(first[exchange], second[exchange], weight, month), side


def brexit_replies(data: Path) -> pd.DataFrame:
    """r/Brexit's labelled replies from December 2018 to May 2021, a label as probability 1."""
    pairs = pd.read_csv(data / "debagreement" / "labeled_pairs.csv")
    pairs = pairs[
        (pairs["subreddit"] == "Brexit") & (pairs["author_child"] != pairs["author_parent"])
    ]
    replies = replies_from(
        pairs["author_child"].array, pairs["author_parent"].array, pairs["label"] - 1
    )
    replies["month"] = pd.to_datetime(pairs["datetime"], dayfirst=True).to_numpy("datetime64[M]")
    replies[["p_disagree", "p_neutral", "p_agree"]] = np.eye(3)[pairs["label"]]
    return replies[replies["month"].between("2018-12-01", "2021-05-01")]


def real_graph(data: Path, name: str) -> SignedGraph:
    edges = pd.read_csv(data / "graphs" / f"{name}.tsv", sep="\t", names=["u", "v", "sign"])
    return SignedGraph.from_edges(edges["u"], edges["v"], edges["sign"])
