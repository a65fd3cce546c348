"""How long it takes to prove that no split frustrates fewer edges."""

import time

from data_folder import DATA
from scenarios import brexit_replies, real_graph

import polar_core as pc

GRAPHS = ("tribes", "cloister", "congress", "bitcoin_alpha", "bitcoin_otc", "sparse_ba")


def main() -> None:
    groups = {name: [real_graph(DATA, name)] for name in GRAPHS}
    groups["r/Brexit, 30 months and both weightings"] = [
        pc.reply_graph(month, weights)
        for _, month in brexit_replies(DATA).groupby("month")
        for weights in ("continuous", "discrete")
    ]
    pc.frustration(groups["tribes"][0], prove=True)  # compile
    print("| Graphs | Frustrated edges | Proved | Seconds |\n|---|---|---|---|")
    for name, graphs in groups.items():
        start = time.perf_counter()
        results = [pc.frustration(graph, prove=True) for graph in graphs]
        print(
            f"| {name} | {sum(result.frustrated_edges for result in results):,} "
            f"| {sum(result.proved for result in results)} of {len(results)} "
            f"| {time.perf_counter() - start:.2f} |"
        )


if __name__ == "__main__":
    main()
