"""Eigen-Sign and frustration on a million edges, from three plain arrays."""

import resource
import time

import numpy as np
from scenarios import random_signs, topology, two_camps

import polar_core as pc

N_USERS, MEAN_DEGREE = 200_000, 10
CASES = {
    "uniform degrees, alignment 0.6": (False, two_camps),
    "heavy-tailed degrees, alignment 0.6": (True, two_camps),
    "uniform degrees, random signs": (False, random_signs),
}


def main() -> None:
    rng = np.random.default_rng(0)
    small = pc.signed_sbm(50, 0.3, 0.3).graph
    small = pc.SignedGraph.from_edges(small.u, small.v, small.weight)
    pc.eigen_sign(small), pc.frustration(small)  # compile
    print(
        "| Graph | Build, s | Eigen-Sign, s | Frustration, s | Total, s | Total, CPU-s |", end=" "
    )
    print("Peak memory so far, MB |\n|---|---|---|---|---|---|---|")
    for name, (heavy_tailed, sign) in CASES.items():
        edges = sign(topology(N_USERS, MEAN_DEGREE, rng, heavy_tailed), rng)
        cpu, marks = time.process_time(), [time.perf_counter()]
        graph = pc.SignedGraph.from_edges(edges.u, edges.v, edges.weight)
        marks.append(time.perf_counter())
        for measure in pc.eigen_sign, pc.frustration:
            measure(graph)
            marks.append(time.perf_counter())
        seconds = [*np.diff(marks), marks[-1] - marks[0], time.process_time() - cpu]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # kB on Linux
        print(f"| {name} | {' | '.join(f'{s:.1f}' for s in seconds)} | {peak:.0f} |")


if __name__ == "__main__":
    main()
