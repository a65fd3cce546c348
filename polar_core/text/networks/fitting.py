"""The optimisation of an adapter's weights, with checkpoints."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from polar_core.errors import PolarError
from polar_core.text.networks.batching import Batcher
from polar_core.text.networks.calibration import Calibration
from polar_core.text.networks.encoding import Tokens
from polar_core.text.networks.stance_network import StanceNetwork
from polar_core.text.recipe import Recipe

Weights = dict[str, torch.Tensor]

_SORTED_BATCHES = 40  # drawn together and sorted by length, to spare padding
_CHECKPOINT_STEPS = 25
_WARMUP = 0.06  # of the steps


@dataclass(frozen=True)
class Examples:
    """Encoded pairs, each with a distribution over the stances."""

    rows: Sequence[Tokens]
    targets: torch.Tensor


def fit(
    network: StanceNetwork,
    weights: Weights,
    train: Examples,
    validation: Examples,
    recipe: Recipe,
    checkpoint: Path,
    progress: Callable[[int, int], object],
    continues: bool,
) -> dict[str, Any]:
    """Train ``weights`` in place, and leave them at the best of the candidates.

    The candidates are the running average after each epoch, and the last step's weights. A run
    that ``continues`` trained weights adds the point halfway back to them, which forgets less
    (Wortsman et al., 2022). The best has the lowest calibrated log loss on the validation pairs.
    Returns its figures and those of the others. An existing checkpoint is resumed, to the same
    result.
    """
    batches = _batches(np.array([len(row) for row in train.rows]), recipe)
    total = len(batches)
    optimizer = _optimizer(weights, recipe)
    start = _copy(weights)
    state: dict[str, Any] = {"step": 0, "average": _copy(weights), "candidates": []}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=network.hardware.device, weights_only=True)
        _assign(weights, state["weights"])
        optimizer.load_state_dict(state["optimizer"])
    for step in range(state["step"] + 1, total + 1):
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * _schedule(step, total)
        chosen = batches[step - 1]
        logits = network.logits([train.rows[index] for index in chosen])
        loss = functional.cross_entropy(logits, train.targets[chosen].to(logits))
        if not loss.isfinite():
            raise PolarError(f"Training diverged at step {step}. Lower the learning rate.")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        for name, value in weights.items():
            state["average"][name].lerp_(value.detach(), 1 / max(recipe.averaging * step, 1))
        ends_epoch = step % (total // recipe.epochs) == 0
        if ends_epoch:
            candidates = {f"epoch {step * recipe.epochs // total}": state["average"]}
            if step == total and recipe.averaging:
                candidates["last step"] = _copy(weights)
            if step == total and continues:
                candidates["halfway back"] = {
                    name: (start[name] + value) / 2 for name, value in state["average"].items()
                }
            _compete(network, weights, candidates, validation, state)
        if ends_epoch or step % _CHECKPOINT_STEPS == 0:
            state |= {"step": step, "weights": _copy(weights), "optimizer": optimizer.state_dict()}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
        progress(step, total)
    _assign(weights, state["best"])
    best = min(state["candidates"], key=_loss)
    return {**best, "candidates": state["candidates"]}


def _compete(
    network: StanceNetwork,
    weights: Weights,
    candidates: dict[str, Weights],
    validation: Examples,
    state: dict[str, Any],
) -> None:
    current = _copy(weights)
    for name, candidate in candidates.items():
        _assign(weights, candidate)
        logits = Batcher(network.hardware).map(network.logits, validation.rows)
        calibration = Calibration.fit(logits, validation.targets)
        loss = calibration.loss(logits, validation.targets)
        right = calibration.apply(logits).argmax(1) == validation.targets.argmax(1)
        if loss < min(map(_loss, state["candidates"]), default=math.inf):
            state["best"] = _copy(candidate)
        state["candidates"].append(
            {
                "weights": name,
                **asdict(calibration),
                "validation_loss": loss,
                "validation_accuracy": right.double().mean().item(),
            }
        )
    _assign(weights, current)


def _batches(lengths: np.ndarray, recipe: Recipe) -> list[np.ndarray]:
    generator, size = np.random.default_rng(recipe.seed), recipe.batch_size
    pool = np.arange(len(lengths)) // (size * _SORTED_BATCHES)
    batches = []
    for _ in range(recipe.epochs):
        order = generator.permutation(len(lengths))
        order = order[np.lexsort((lengths[order], pool))]
        epoch = np.split(order, range(size, len(order), size))
        batches += [epoch[index] for index in generator.permutation(len(epoch))]
    return batches


def _optimizer(weights: Weights, recipe: Recipe) -> torch.optim.Optimizer:
    groups = [
        {
            "params": [value for name, value in weights.items() if ("lora_B" in name) == is_b],
            "peak": recipe.learning_rate * (recipe.b_rate_ratio if is_b else 1),
        }
        for is_b in (False, True)
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)


def _schedule(step: int, total: int) -> float:
    """Rise to 1 over the warm-up, then fall in a straight line."""
    warmup = math.ceil(_WARMUP * total)
    return min(step / warmup, (total - step + 1) / max(total - warmup, 1))


def _loss(candidate: dict[str, Any]) -> float:
    return candidate["validation_loss"]


def _copy(weights: Weights) -> Weights:
    return {name: value.detach().clone() for name, value in weights.items()}


def _assign(weights: Weights, values: Weights) -> None:
    for name, value in weights.items():
        value.detach().copy_(values[name])
