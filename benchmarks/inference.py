"""Scoring speed, beside the plain transformers loop and OpenVINO.

    pip install --no-deps openvino   # the peer; its only other need is a telemetry client
    python benchmarks/inference.py [REDDIT_TEXTS [SCORE ...]]

All three score the same texts on all cores, from strings to scores, after a warm-up and with no
cache. The plain loop is fp32, one text at a time. OpenVINO runs in its own choice of precision
(bf16 where the processor has it) on batches sorted by length, and the best of its settings counts.
"""

import sys
import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import openvino
import torch
from inference_baselines import TASKS, Stock, forum_inputs, polar_scores, reddit_inputs

from polar_core.text.scoring import Input

PEER_SETTINGS = [("THROUGHPUT", 256), ("THROUGHPUT", 1_024), ("LATENCY", 512)]  # tokens a batch
FORUM_SHARE = 0.25  # its posts are about four times as long


def timed(
    score: Callable[[list[Input]], np.ndarray], inputs: list[Input]
) -> tuple[float, np.ndarray]:
    score(inputs[:8])
    start = time.perf_counter()
    scores = score(inputs)
    return len(inputs) / (time.perf_counter() - start), scores


def peer_scores(
    stock: Stock, compiled: openvino.CompiledModel, budget: int, inputs: list[Input]
) -> np.ndarray:
    scores = np.empty(len(inputs))
    queue = openvino.AsyncInferQueue(compiled)
    queue.set_callback(lambda request, at: scores.put(at, request.get_output_tensor().data))
    for chosen, ids, mask in stock.batches(inputs, budget):
        queue.start_async([ids.numpy(), mask.numpy()], chosen)
    queue.wait_all()
    return scores


def peers(stock: Stock) -> list[Callable[[list[Input]], np.ndarray]]:
    _, *example = next(stock.batches(reddit_inputs(stock.task, 2), 1_024))
    with warnings.catch_warnings(action="ignore"):
        converted = openvino.convert_model(stock, example_input=tuple(example))
    threads = {"INFERENCE_NUM_THREADS": torch.get_num_threads(), "ENABLE_CPU_PINNING": False}
    compiled = {
        hint: openvino.Core().compile_model(converted, "CPU", {"PERFORMANCE_HINT": hint, **threads})
        for hint in dict(PEER_SETTINGS)
    }
    return [partial(peer_scores, stock, compiled[hint], budget) for hint, budget in PEER_SETTINGS]


def main(n: int, tasks: Sequence[str]) -> None:
    print(f"Texts a second on {torch.get_num_threads()} threads, and the largest error.\n")
    print("| Score | Texts | Plain | OpenVINO | polar | To plain | To OpenVINO |")
    print("|---|---|---|---|---|---|---|")
    for task in tasks:
        stock = Stock(task)
        settings = peers(stock)
        corpora = {
            "Reddit": reddit_inputs(task, n),
            "forum": forum_inputs(task, int(n * FORUM_SHARE)),
        }
        for name, inputs in corpora.items():
            plain, exact = timed(stock.scores, inputs)
            peer, theirs = max((timed(run, inputs) for run in settings), key=lambda run: run[0])
            polar, ours = timed(partial(polar_scores, task), inputs)
            print(
                f"| {task} | {len(inputs)} {name} | {plain:.1f} "
                f"| {peer:.1f} ({np.abs(theirs - exact).max():.3f}) "
                f"| {polar:.1f} ({np.abs(ours - exact).max():.3f}) "
                f"| {polar / plain:.1f}× | {polar / peer:.2f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 160, sys.argv[2:] or TASKS)
