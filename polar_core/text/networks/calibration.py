"""From a stance model's logits to probabilities that come true as often as they say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy.optimize import minimize
from torch.nn import functional

_TEMPERATURES = (0.25, 4.0)
_USUAL_OFFSET = 0.25  # the prior's standard deviation, so that a few pairs cannot tilt every edge


@dataclass(frozen=True)
class Calibration:
    """A temperature (Guo et al., 2017), and an offset for each stance (Alexandari et al., 2020).

    A temperature alone cannot mend a lean towards one stance, which tilts the weights' signs.
    """

    temperature: float
    offsets: Sequence[float]

    @classmethod
    def fit(cls, logits: torch.Tensor, targets: torch.Tensor) -> Self:
        """Find the likeliest calibration, given a distribution over the stances for each row."""

        def cost(values: np.ndarray) -> float:
            prior = np.square(values[1:] / _USUAL_OFFSET).sum() / 2
            return len(logits) * cls(values[0], values[1:].tolist()).loss(logits, targets) + prior

        bounds = [_TEMPERATURES, *[(None, None)] * 3]
        temperature, *offsets = minimize(cost, [1, 0, 0, 0], bounds=bounds).x.tolist()
        return cls(temperature, offsets)

    def apply(self, logits: torch.Tensor) -> torch.Tensor:
        """Correct logits for disagree, neutral and agree."""
        return logits / self.temperature + logits.new_tensor(self.offsets)

    def loss(self, logits: torch.Tensor, targets: torch.Tensor) -> float:
        """Give the mean log loss of the corrected logits."""
        return functional.cross_entropy(self.apply(logits), targets).item()
