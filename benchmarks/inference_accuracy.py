"""How far the fast path's scores lie from those of transformers in fp32.

    python benchmarks/inference_accuracy.py [TEXTS [SCORE ...]]

Uses the 2,000 latest Reddit replies unless told otherwise. The fp32 side takes some minutes.
"""

import sys
from collections.abc import Sequence

import numpy as np
from inference_baselines import TASKS, Stock, polar_scores, reddit_inputs

from polar_core.text.networks.verification import TOLERANCES


def main(n: int, tasks: Sequence[str]) -> None:
    print("| Score | Texts | Largest error | 99th percentile | Within tolerance | Flags changed |")
    print("|---|---|---|---|---|---|")
    for task in tasks:
        inputs = reddit_inputs(task, n)
        exact, fast = Stock(task).scores(inputs, token_budget=512), polar_scores(task, inputs)
        errors, flags = np.abs(fast - exact), ""
        if task == "toxicity":
            flags = f"{((fast >= 0.9) != (exact >= 0.9)).sum()} of {(exact >= 0.9).sum()}"
        within = f"{(errors <= TOLERANCES[task]).mean():.2%} within {TOLERANCES[task]}"
        print(
            f"| {task} | {len(inputs):,} | {errors.max():.4f} | {np.quantile(errors, 0.99):.4f} "
            f"| {within} | {flags} |",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_000, sys.argv[2:] or TASKS)
