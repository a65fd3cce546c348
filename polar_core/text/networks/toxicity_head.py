"""Which output of a classifier is toxicity, and which function turns it into a score."""

import re
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import torch
from transformers import PretrainedConfig

from polar_core.text.networks.loading import get_labels

type Activation = Literal["softmax", "sigmoid", "identity"]

_TOXIC_LABELS = ("toxic", "toxicity", "offensive", "hate")
_HARMLESS_LABEL = re.compile(
    r"(non?|not)[\W_].*|(non?|not|un|in)(toxic|offensive|hate).*"
    r"|neutral|normal|clean|none|neither|ok|safe|benign|acceptable|appropriate|other"
)
_HARMFUL_LABEL = re.compile(
    r"(severe[\W_]?)?toxic(ity)?|offensive|hate|obscen(e|ity)|threat|insult|profanity"
    r"|identity[\W_]?(hate|attack)|sexual([\W_]?explicit)?"
)
_ACTIVATIONS: dict[str, Activation] = {
    "regression": "identity",
    "multi_label_classification": "sigmoid",
    "single_label_classification": "softmax",
}
_SCORE_RANGE = (-0.5, 1.5)  # of a regression on targets from 0 to 1
_SET_PROBLEM_TYPE = (
    'Set problem_type in its config.json to "regression", "multi_label_classification" (sigmoid) '
    'or "single_label_classification" (softmax).'
)


@dataclass(frozen=True)
class ToxicityHead:
    column: int
    activation: Activation
    is_declared: bool  # by the model's problem_type

    @classmethod
    def from_config(cls, config: PretrainedConfig) -> Self:
        labels = get_labels(config)
        toxic = next((label for label in _TOXIC_LABELS if label in labels), None)
        if toxic is None:
            raise ValueError(
                f"none of its labels ({', '.join(labels[:6])}) is 'toxic'. "
                "Name that output under id2label in its config.json."
            )
        declared = _ACTIVATIONS.get(config.problem_type)
        if declared == "softmax" and len(labels) == 1:  # the softmax of one output is always 1
            declared = None
        others = [label for label in labels if label != toxic]
        return cls(labels.index(toxic), declared or _infer_activation(others), bool(declared))

    def apply(self, logits: torch.Tensor) -> np.ndarray:
        """Give each row of ``logits`` its toxicity."""
        if self.activation != "identity":
            logits = logits.softmax(1) if self.activation == "softmax" else logits.sigmoid()
        return logits[:, self.column].numpy()

    def validate(self, harmless_output: float, toxic_output: float) -> None:
        """Raise if the raw outputs for a harmless and a toxic post contradict the activation."""
        low, high = _SCORE_RANGE
        is_score = low < harmless_output < high and low < toxic_output < high
        if self.activation == "identity" and not is_score:
            raise ValueError(
                f"its regression outputs ({harmless_output:.2f} for a harmless post and "
                f"{toxic_output:.2f} for a toxic one) are not on a scale from 0 to 1."
            )
        looks_like_regression = is_score and abs(harmless_output) < 0.25 and toxic_output > 0.7
        if self.activation == "sigmoid" and not self.is_declared and looks_like_regression:
            raise ValueError(f"its outputs look like scores, and not logits. {_SET_PROBLEM_TYPE}")


def _infer_activation(other_labels: list[str]) -> Activation:
    """Exclusive classes must include one for harmless posts. Kinds of harm alone are not."""
    if any(map(_HARMLESS_LABEL.fullmatch, other_labels)):
        return "softmax"
    n_harmful = sum(bool(_HARMFUL_LABEL.fullmatch(label)) for label in other_labels)
    if n_harmful == len(other_labels) or n_harmful >= 3:
        return "sigmoid"
    if len(other_labels) == 1:
        return "softmax"
    raise ValueError(f"its labels do not tell whether they are exclusive. {_SET_PROBLEM_TYPE}")
