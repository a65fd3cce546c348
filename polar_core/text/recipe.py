"""The settings of a stance adapter's training."""

from dataclasses import dataclass
from typing import Literal

from polar_core.errors import PolarError


@dataclass(frozen=True)
class Recipe:
    """How to train. The defaults suit the base of ``polar-stance``."""

    base: str = (
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
    )
    kind: Literal["encoder", "causal"] = "encoder"
    max_tokens: int = 256
    rank: int = 32
    frozen_share: float = 1 / 3  # of the layers, from the bottom: they need no backward pass
    head_scale: float = 0.15  # of a trained head's logits, which start out sure and often wrong
    epochs: int = 2
    batch_size: int = 16
    learning_rate: float = 2e-4
    b_rate_ratio: float = 4.0  # LoRA's B matrices learn this much faster (LoRA+, Hayou et al.)
    averaging: float = 0.2  # the share of the steps so far that the averaged weights span
    soft_labels: bool = True  # learn from how far the annotators agreed, where that is known
    teacher: str | None = None  # a stance model whose probabilities join the labels
    teacher_share: float | None = None  # of each target: by default, half
    swap: bool = False  # also learn the teacher's view of each pair with its two texts swapped
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("rank", "epochs", "batch_size", "learning_rate", "b_rate_ratio"):
            if not getattr(self, name) > 0:
                raise PolarError(f"{name} must be above 0, not {getattr(self, name)}.")
        if self.teacher_share is not None and not 0 < self.teacher_share <= 1:
            raise PolarError(
                f"teacher_share must be above 0 and at most 1, not {self.teacher_share}."
            )
        for name in ("teacher_share", "swap"):
            if getattr(self, name) and not self.teacher:
                raise PolarError(f"{name} needs a teacher. Name one with --teacher.")
        if self.max_tokens < 48:
            raise PolarError(f"max_tokens must be 48 or more, not {self.max_tokens}.")


PRESETS = {
    "default": Recipe(),
    # Six layers. It made ``polar-stance-fast``.
    "fast": Recipe(
        base="cross-encoder/nli-deberta-v3-small@fa2804872c3b4bd748f38c0185cc85775361e735",
        max_tokens=160,
        frozen_share=0.0,
        head_scale=1.0,
        learning_rate=2.5e-4,
    ),
    # Twenty-four layers: too slow for a study on a laptop. It made ``polar-stance``'s teacher.
    "large": Recipe(
        base="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
        "@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        frozen_share=0.6,
        epochs=1,
        learning_rate=1.5e-4,
    ),
    # Appendix I of the paper. It names no rank, schedule or seed, so those are ours.
    "paper": Recipe(
        base="meta-llama/Llama-3.2-1B",
        kind="causal",
        max_tokens=512,
        rank=16,
        frozen_share=0.0,
        head_scale=1.0,
        epochs=5,
        batch_size=4,
        learning_rate=2e-5,
        b_rate_ratio=1.0,
        averaging=0.0,
        soft_labels=False,
    ),
}
