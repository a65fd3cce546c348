"""The frustration search against dwave-samplers' simulated annealer, on one core.

Needs ``pip install dwave-samplers``. Both start from a graph already in their own format. The
expected time is the CPU time of one run over the share of runs that reach the best known value.
"""

import time
from collections.abc import Callable

import dimod
import numpy as np
from data_folder import DATA
from dwave.samplers import SimulatedAnnealingSampler
from scenarios import real_graph

import polar_core as pc

BEST_KNOWN = {"bitcoin_alpha": 720, "bitcoin_otc": 1291, "sparse_ba": 877, "wikielections": 14903}
RUNS = 20


def polar_runs(graph: pc.SignedGraph) -> Callable[[], list[int]]:
    return lambda: [pc.frustration(graph, seed).frustrated_edges for seed in range(RUNS)]


def dwave_runs(graph: pc.SignedGraph) -> Callable[[], list[int]]:
    couplings = (graph.u, graph.v, -graph.sign.astype(float))
    model = dimod.BQM.from_numpy_vectors(np.zeros(graph.n_users), couplings, 0.0, "SPIN")

    def run() -> list[int]:
        reads = SimulatedAnnealingSampler().sample(model, num_reads=RUNS, seed=0)
        return [round((graph.n_edges + energy) / 2) for energy in reads.record.energy]

    return run


def expected_time(runs: Callable[[], list[int]], best: int) -> tuple[int, float]:
    start = time.process_time()
    hits = sum(found <= best for found in runs())
    return hits, (time.process_time() - start) / hits if hits else np.inf


def main() -> None:
    pc.frustration(real_graph(DATA, "tribes"))  # compile
    print("| Graph | Best known | polar: runs that reach it | Expected ms |", end=" ")
    print("dwave-samplers: runs | Expected ms | Ratio |\n|---|---|---|---|---|---|---|")
    for name, best in BEST_KNOWN.items():
        graph = real_graph(DATA, name)
        hits, ours = expected_time(polar_runs(graph), best)
        peer_hits, theirs = expected_time(dwave_runs(graph), best)
        print(
            f"| {name} | {best:,} | {hits} of {RUNS} | {1000 * ours:.0f} "
            f"| {peer_hits} of {RUNS} | {1000 * theirs:.0f} | {theirs / ours:.0f}× |"
        )


if __name__ == "__main__":
    main()
