"""Choose the fastest arithmetic in which a model agrees with stock transformers."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import pairwise
from typing import Protocol

import numpy as np
import torch

from polar_core.text.networks.hardware import Hardware

# The largest accepted error in toxicity, in the stance weight and in log-perplexity.
TOLERANCES = {"toxicity": 0.02, "stance": 0.03, "perplexity": 0.05}
# Rounding errors have long tails, so a few texts must stay well within the tolerance.
_MAX_RMS_SHARE = 0.25


class Verifiable(Protocol):
    def compute_check_values(self, inputs: Sequence[tuple[str, ...]]) -> np.ndarray:
        """Give each input the number to which the task's tolerance applies."""


def build_verified_scorer[S: Verifiable](
    task: str, build: Callable[[Hardware], S], fastest: Hardware
) -> tuple[S, Hardware]:
    """Build a scorer in the first precision that passes, or else on the stock path.

    The stock path, which is also the reference, is transformers in fp32, one text at a time.
    """
    source = (files(__package__) / "verification_texts.toml").read_text(encoding="utf-8")
    texts = tomllib.loads(source)["texts"]
    inputs = list(pairwise(texts)) if task == "stance" else [(text,) for text in texts]
    no_integers = replace(fastest, int8=False)
    fp32 = replace(no_integers, dtype=torch.float32)
    stock = replace(fp32, use_stock=True, token_budget=0)
    expected = build(stock).compute_check_values(inputs)
    for hardware in dict.fromkeys([fastest, no_integers, fp32]):
        scorer = build(hardware)
        errors = np.abs(scorer.compute_check_values(inputs) - expected) / TOLERANCES[task]
        if errors.max() <= 1 and np.sqrt(np.mean(errors**2)) <= _MAX_RMS_SHARE:  # false for NaN
            return scorer, hardware
        del scorer  # before the next one takes its memory
    return build(stock), stock
