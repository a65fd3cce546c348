"""Anneal 64 signings of one graph at once, one in each bit of a machine word."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from polar_core.compiled import kernel
from polar_core.graph.signed_graph import SignedGraph

EFFORT = 20_000_000  # sweeps times edges
SWEEPS, DESCENTS = (200, 5_000), 4
COLDEST = 0.25  # in frustrated edges
PEELINGS = 3


def annealed_frustration(
    graph: SignedGraph, signings: Iterator[np.ndarray], rng: np.random.Generator
) -> np.ndarray:
    """How many edges an annealed split frustrates, under each way to sign the graph's edges."""
    core, edges = _without_leaves(graph)
    start, user, edge, _ = core.neighbours
    sweeps = np.clip(EFFORT // core.n_edges, *SWEEPS)
    # The degree at the end of a random edge: any cooler, and hubs would freeze as they start.
    cooling = np.geomspace(np.average(core.degree, weights=core.degree) ** 0.5, COLDEST, sweeps)
    counts: list[int] = []
    while batch := [sign[edges] < 0 for sign in islice(signings, 64)]:
        negative = sum(signing.astype(np.int64) << bit for bit, signing in enumerate(batch))
        at_slots = np.take(negative, edge)
        sides = rng.bit_generator.random_raw(len(core.users)).view(np.int64)
        for temperature in [*cooling, *[0.0] * DESCENTS]:
            allowed = temperature * rng.standard_exponential(len(sides), dtype=np.float32)
            _sweep(start, user, at_slots, allowed.astype(np.int64), sides)
        frustrated = negative ^ sides[core.u] ^ sides[core.v]
        counts += [int((frustrated >> bit & 1).sum()) for bit in range(len(batch))]
    return np.array(counts)


def _without_leaves(graph: SignedGraph) -> tuple[SignedGraph, np.ndarray]:
    """Drop edges that any signing can satisfy, and list the edges that stay.

    Users are renumbered by degree, so that the processor can foresee each loop's length.
    """
    edges = np.arange(graph.n_edges)
    for _ in range(PEELINGS):
        degree = graph.degree
        inner = np.minimum(degree[graph.u], degree[graph.v]) > 1
        graph, edges = graph.keep_edges(inner), edges[inner]
    graph = graph.without_isolates()
    order = np.argsort(-graph.degree, kind="stable")
    place = np.argsort(order)
    return SignedGraph(graph.users[order], place[graph.u], place[graph.v], graph.weight), edges


@kernel
def _sweep(
    start: np.ndarray,
    user: np.ndarray,
    negative: np.ndarray,
    allowed: np.ndarray,
    sides: np.ndarray,
) -> None:
    """Move each user wherever that frustrates at most ``allowed`` more edges (Metropolis).

    A binary counter, with one word per digit, counts the user's frustrated edges in all 64
    signings. It starts so high that it overflows in those where the user should move.
    """
    high = np.zeros(64, np.int64)  # the digits above the three that stay in registers
    for i in range(len(sides)):
        own, end = sides[i], start[i + 1]
        needed = (end - start[i] - allowed[i] + 1) >> 1
        if needed <= 0:
            sides[i] = ~own
            continue
        digits = 3
        while 1 << digits < needed:
            digits += 1
        count, moves = (1 << digits) - needed, 0
        ones, twos, fours = -(count & 1), -(count >> 1 & 1), -(count >> 2 & 1)
        for digit in range(3, digits):
            high[digit] = -(count >> digit & 1)
        for first in range(start[i], end, 8):  # eight edges carry once at most
            carry = 0
            for slot in range(np.uint64(first), np.uint64(min(first + 8, end))):
                frustrated = own ^ sides[user[slot]] ^ negative[slot]
                carry |= frustrated & ones & twos & fours
                fours ^= frustrated & ones & twos
                twos ^= frustrated & ones
                ones ^= frustrated
            for digit in range(3, digits):
                high[digit], carry = high[digit] ^ carry, high[digit] & carry
            moves |= carry
        sides[i] = own ^ moves
