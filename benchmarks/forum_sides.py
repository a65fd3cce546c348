"""Sides recovered from text alone, against the sides that the corpus's annotators gave.

    python benchmarks/forum_sides.py [MODEL [CACHE]]

Scoring both forums' 40,000 replies takes an hour on one core with polar-stance-fast, and about
three with the default. Give the path of a score cache, which is created if need be, to pay once.
"""

import sys

import numpy as np
import pandas as pd
from data_folder import DATA

import polar_core as pc
from polar_core.graph.eigen_sign import regularised_eigenvectors
from polar_core.graph.replies import ReplyLog
from polar_core.graph.sides import user_sides
from polar_core.text.stance import score_stance

FORUMS = ("gay_marriage", "gun_control")
MIN_REPLIES = 10


def reply_pairs(forum: str) -> pd.DataFrame:
    posts = pd.read_json(DATA / "forum" / f"{forum}.jsonl.gz", lines=True, dtype=False)
    posts = posts[posts["body"].str.strip() != ""].sort_values(["created_utc", "id"])
    parents = posts[["id", "author", "body"]].add_prefix("parent_")
    pairs = posts.merge(parents, on="parent_id").query("author != parent_author")
    month = pairs["created_utc"].to_numpy().astype("datetime64[s]").astype("datetime64[M]")
    return pairs.assign(month=month, reply_order=np.arange(len(pairs))).reset_index(drop=True)


def text_free_sides(replies: pd.DataFrame) -> pd.Series:
    """Call every reply a disagreement, sum them by pair, take the regularised eigenvector."""
    log = ReplyLog.read(replies)
    graph = pc.SignedGraph.from_pairs(log.users, log.pairs, -log.pairs.count())
    return graph.label(np.sign(regularised_eigenvectors(graph, graph.weight)[:, 0]))


def share_right(camps: pd.Series, truth: pd.Series) -> float:
    """Camps have no names, so the better of the two namings counts. An unplaced user is wrong."""
    found = camps.reindex(truth.index)
    return max((found == truth).mean(), (found == -truth).mean())


def main(model: str | None = None, cache: str | None = None) -> None:
    print("| Forum | Authors | `user_sides` | Its mean confidence | Without text |", end=" ")
    print("Eigen-Sign |\n|---|---|---|---|---|---|")
    for forum in FORUMS:
        pairs = reply_pairs(forum)
        scores = score_stance(pairs["parent_body"], pairs["body"], model=model, cache=cache)
        replies = pairs.join(scores)
        sides = user_sides(replies).set_index("author")
        truth = pd.read_csv(DATA / "forum" / f"{forum}_sides.csv", index_col="author")["side"]
        truth = truth[sides["n_replies"].reindex(truth.index) >= MIN_REPLIES]
        spectral = pc.eigen_sign(pc.reply_graph(replies)).camps
        print(
            f"| {forum} | {len(truth)} | {share_right(sides['camp'], truth):.1%} "
            f"| {sides.loc[truth.index, 'confidence'].mean():.1%} "
            f"| {share_right(text_free_sides(replies), truth):.1%} "
            f"| {share_right(spectral, truth):.1%} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
