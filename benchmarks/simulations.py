"""Can the camp verdicts and estimates be trusted? Simulations with a known truth.

Takes about ten CPU-minutes. Name sections to run only those: false_alarms, verdicts, accuracy,
many_camps, sides, pooled.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, product

import numpy as np
import pandas as pd
import scenarios
from data_folder import DATA
from scipy import linalg
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import polar_core as pc
from polar_core.graph.evidence import GATE
from polar_core.graph.generators import Planted, plant_camps
from polar_core.graph.held_out import HeldOut
from polar_core.graph.pooled import pooled_alignment
from polar_core.graph.sides import user_sides

Rng = np.random.Generator
Rows = Iterator[dict[str, object]]
DEGREES = {"uniform": False, "heavy-tailed": True}


def reads_two_camps(graph: pc.SignedGraph, seed: int) -> bool:
    """The verdict, skipping its simulations where its own gate has already said no."""
    passes = HeldOut.fit(graph, np.random.default_rng(seed)).gate_z() > GATE
    return passes and pc.camp_alignment(graph, seed).verdict == "two_camps"


def false_alarms(rng: Rng) -> Rows:
    """`two_camps` where there are none, over 400 graphs each"""
    replies = scenarios.brexit_replies(DATA)
    months = cycle([pc.reply_graph(month) for _, month in replies.groupby("month")])
    topologies: dict[str, Callable[[], pc.SignedGraph]] = {
        "uniform, mean degree 5": partial(scenarios.topology, 300, 5, rng),
        "uniform, mean degree 8": partial(scenarios.topology, 300, 8, rng),
        "heavy-tailed, mean degree 8": partial(scenarios.topology, 300, 8, rng, True),
        "r/Brexit months": lambda: next(months),
    }
    nulls = {
        "Shuffled camps": lambda graph, rng: scenarios.two_camps(graph, rng).shuffle_signs(rng),
        "75% negative": scenarios.mostly_negative,
        "Unpopular users": scenarios.unpopular_users,
    }
    for name, draw in topologies.items():
        yield {"Topology": name} | {
            null: f"{np.mean([reads_two_camps(sign(draw(), rng), k) for k in range(400)]):.1%}"
            for null, sign in nulls.items()
        }


def verdicts(rng: Rng) -> Rows:
    """The right verdict, with 300 users"""
    indifferent = partial(scenarios.dissenters, among_themselves=0.0)
    cases = [
        ("Alignment 0.6, mean degree 5", scenarios.two_camps, 5, "two_camps", 200),
        ("Alignment 0.6, mean degree 4", scenarios.two_camps, 4, "two_camps", 100),
        ("20% dissent from everyone, mean degree 8", scenarios.dissenters, 8, "one_camp", 60),
        ("The same, indifferent to each other", indifferent, 8, "one_camp", 60),
        ("Random signs, mean degree 8", scenarios.random_signs, 8, "no_evidence", 100),
    ]
    for name, sign, degree, verdict, n_graphs in cases:
        row: dict[str, object] = {"Truth": name, "Verdict": f"`{verdict}`", "Graphs": n_graphs}
        for degrees, heavy in DEGREES.items():
            graphs = (
                sign(scenarios.topology(300, degree, rng, heavy), rng) for _ in range(n_graphs)
            )
            row[degrees.capitalize()] = _share_read_as(verdict, graphs)
        yield row
    trees = (scenarios.random_signs(scenarios.tree(300, rng), rng) for _ in range(100))
    yield {"Truth": "Random signs on a tree", "Verdict": "`too_little_data`", "Graphs": 100} | {
        "Uniform": _share_read_as("too_little_data", trees),
        "Heavy-tailed": "",
    }
    forums = (scenarios.forum(rng, contrast=0, answers_allies=1)[0] for _ in range(200))
    alarms = np.mean([reads_two_camps(pc.reply_graph(forum), 0) for forum in forums])
    yield {"Truth": "A quarrelsome forum of 400, no sides", "Verdict": "not `two_camps`"} | {
        "Graphs": 200,
        "Uniform": "",
        "Heavy-tailed": f"{1 - alarms:.0%}",
    }


def _share_read_as(verdict: str, graphs: Iterator[pc.SignedGraph]) -> str:
    read = [pc.camp_alignment(graph, seed).verdict for seed, graph in enumerate(graphs)]
    return f"{read.count(verdict) / len(read):.0%}"


def accuracy(rng: Rng) -> Rows:
    """Error at mean degree 8. A cell is a true 0.6 or 0.8, with camps of 50/50 or 80/20"""
    real = pc.reply_graph(scenarios.brexit_replies(DATA))
    topologies = [
        (f"{n_users:,} users, {name}", partial(scenarios.topology, n_users, 8, rng, heavy), count)
        for n_users, count in ((300, 50), (1000, 15), (5000, 4))
        for name, heavy in DEGREES.items()
    ] + [("r/Brexit, all months", lambda: real, 10)]
    everything = []
    for name, draw, count in topologies:
        rows = []
        for truth, larger, seed in product((0.6, 0.8), (0.5, 0.8), range(count)):
            found = pc.camp_alignment(scenarios.two_camps(draw(), rng, truth, larger), seed)
            covered = found.low <= truth <= found.high  # false where there is no estimate
            rows.append((f"{name} {truth} {larger}", found.estimate - truth, covered))
        everything.append(pd.DataFrame(rows, columns=["cell", "error", "covered"]))
        yield _errors(name, everything[-1])
    yield _errors("All", pd.concat(everything))


def _errors(name: str, runs: pd.DataFrame) -> dict[str, object]:
    cells = runs.assign(size=runs["error"].abs()).groupby("cell")
    return {
        "Topology": name,
        "Estimated": f"{runs['error'].count()} of {len(runs)}",
        "Worst cell's bias": f"{cells['error'].mean().abs().max():.3f}",
        "Mean absolute error": f"{runs['error'].abs().mean():.3f}",
        "Worst cell's": f"{cells['size'].mean().max():.3f}",
        "Coverage": f"{runs['covered'].mean():.1%}",
    }


def many_camps(rng: Rng) -> Rows:
    """Equal camps among 400 users, 10% sign noise, mean degree 20. SPONGE is told the number"""
    topologies = {
        "uniform": partial(scenarios.topology, 400, 20, rng),
        "Barabási-Albert": lambda: pc.signed_barabasi_albert(400, 10, 0, _seed(rng)).graph,
        "heavy-tailed": partial(scenarios.topology, 400, 20, rng, True),
    }
    for n_camps, (name, draw) in product((3, 4), topologies.items()):
        rows = []
        for seed in range(6):
            graph = draw()
            graph = graph.with_weights(np.ones(graph.n_edges))
            planted = plant_camps(graph, 0.1, rng, [1 / n_camps] * n_camps)
            found = pc.find_camps(planted.graph, seed)
            splits = found.camps, _sponge(planted.graph, n_camps), _oracle(planted, rng)
            rows.append(
                [found.n_camps == n_camps, *(adjusted_rand_score(planted.camps, s) for s in splits)]
            )
        right, ours, sponge, oracle = np.mean(rows, axis=0)
        yield {"Camps": n_camps, "Degrees": name, "Right number": f"{right * 6:.0f} of 6"} | {
            "ARI": f"{ours:.2f}",
            "SPONGE's ARI": f"{sponge:.2f}",
            "Oracle's ARI": f"{oracle:.2f}",
        }


def _oracle(planted: Planted, rng: Rng) -> np.ndarray:
    """The best guess of each user's camp, given everyone else's true one."""
    votes = planted.graph.to_scipy().sign() @ pd.get_dummies(planted.camps).to_numpy(float)
    return (votes + rng.spawn(1)[0].random(votes.shape) / 2).argmax(axis=1)


def _seed(rng: Rng) -> int:
    return int(rng.integers(2**32))


def _sponge(graph: pc.SignedGraph, n_camps: int) -> np.ndarray:
    """Symmetric SPONGE with both regularisers at 1 (Cucuringu et al., 2019)."""

    def shifted_laplacian(part: np.ndarray) -> np.ndarray:
        scale = part.sum(axis=1).clip(1) ** -0.5
        return 2 * np.eye(len(part)) - scale[:, None] * part * scale

    matrix = graph.to_scipy().toarray()
    positive, negative = shifted_laplacian(matrix.clip(0)), shifted_laplacian((-matrix).clip(0))
    values, vectors = linalg.eigh(positive, negative, subset_by_index=(0, n_camps - 2))
    return KMeans(n_camps, n_init=10, random_state=0).fit_predict(vectors / values)


def sides(rng: Rng) -> Rows:
    """Stated confidence against the share of sides that are right, in 20 studies each"""
    real = pc.reply_graph(scenarios.brexit_replies(DATA))

    def on_real_topology(noise: float, larger: float) -> tuple[pd.DataFrame, np.ndarray]:
        planted = plant_camps(real, noise, rng, (larger, 1 - larger))
        replies = scenarios.replies_from(real.u, real.v, planted.graph.weight)
        return replies, 1 - 2 * planted.camps.to_numpy()

    studies = {
        "Forum where opponents are answered more": partial(scenarios.forum, rng),
        "Forum where anyone is answered": partial(scenarios.forum, rng, answers_allies=1),
        "r/Brexit's pairs, alignment 0.5": partial(on_real_topology, 0.25, 0.6),
        "The same, alignment 0.35 and camps of 85/15": partial(on_real_topology, 0.325, 0.85),
    }
    for name, draw in studies.items():
        placed = []
        for seed in range(20):
            replies, truth = draw()
            found = user_sides(replies, seed).query("note.isna()")
            right = found["camp"] == truth[found["author"]]
            if len(found):
                placed.append(found.assign(right=right if right.mean() >= 0.5 else ~right))
        users = pd.concat(placed)
        bands = users.groupby(pd.cut(users["confidence"], [0, 0.6, 0.8, 0.95, 1]), observed=True)
        yield {"Study": name, "Show sides": len(placed)} | {
            f"Up to {band.right}": f"{rows['confidence'].mean():.2f} / {rows['right'].mean():.2f}"
            for band, rows in bands
        }


def pooled(rng: Rng) -> Rows:
    """`alignment_pooled` on r/Brexit's 30 monthly topologies, over 8 studies each"""
    real = scenarios.brexit_replies(DATA).query("weight != 0")
    log = pc.reply_graph(real)
    first, second = (log.users.get_indexer(real[end]) for end in ("author", "parent_author"))
    month = real["month"].factorize(sort=True)[0]
    for truth in 0.6, 0.3:
        tables = []
        for seed in range(8):
            side = rng.choice([-1, 1], len(log.users))
            pair = np.unique([np.minimum(first, second), np.maximum(first, second), month], axis=1)
            pair = pair[:, pair[0] >= 0]
            agrees = rng.uniform(-1, 1, pair.shape[1]) < truth * side[pair[0]] * side[pair[1]]
            replies = scenarios.replies_from(pair[0], pair[1], 2.0 * agrees - 1, pair[2])
            tables.append(pooled_alignment(replies, seed).query("weights == 'continuous'"))
        months = pd.concat(tables).dropna(subset="alignment_pooled")
        low, high = months["alignment_pooled_low"], months["alignment_pooled_high"]
        yield {
            "True alignment": truth,
            "Months estimated": f"{len(months)} of {sum(map(len, tables))}",
            "Mean": f"{months['alignment_pooled'].mean():.2f}",
            "Median interval width": f"{(high - low).median():.2f}",
            "Coverage": f"{((low <= truth) & (truth <= high)).mean():.0%}",
        }


def main(chosen: list[str]) -> None:
    for seed, section in enumerate([false_alarms, verdicts, accuracy, many_camps, sides, pooled]):
        if chosen and section.__name__ not in chosen:
            continue
        print(f"\n{section.__doc__}:\n")
        for number, row in enumerate(section(np.random.default_rng(seed))):
            if number == 0:
                print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
            print(f"| {' | '.join(map(str, row.values()))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
