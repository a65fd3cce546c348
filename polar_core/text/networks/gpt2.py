"""GPT-2 on packed batches, with the vocabulary projected in slices."""

from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional
from transformers import PretrainedConfig, PreTrainedModel

from polar_core.text.networks.batching import Batch
from polar_core.text.networks.hardware import Hardware
from polar_core.text.networks.linear import Layer, fastest_linear

_VOCABULARY_SLICE = 2_048


def is_supported(config: PretrainedConfig) -> bool:
    """Say whether :class:`PackedGpt2` computes exactly this architecture."""
    return (
        config.model_type == "gpt2"
        and config.activation_function == "gelu_new"
        and config.scale_attn_weights
        and not config.scale_attn_by_inverse_layer_idx
    )


@dataclass(frozen=True)
class _Block:
    attention_norm: Layer
    query_key_value: Layer
    mix: Layer
    norm: Layer
    expand: Layer
    contract: Layer


class PackedGpt2:
    """A language model, rewired from a transformers model."""

    def __init__(self, model: PreTrainedModel, hardware: Hardware) -> None:
        def frozen(module: Any, gelu: str | None = None) -> Layer:
            return fastest_linear(module.weight.T, module.bias, hardware, gelu)

        body, device = model.base_model, hardware.device
        self._heads = model.config.n_head
        self._blocks = [
            _Block(
                layer.ln_1.to(device),
                frozen(layer.attn.c_attn),
                frozen(layer.attn.c_proj),
                layer.ln_2.to(device),
                frozen(layer.mlp.c_fc, gelu="tanh"),
                frozen(layer.mlp.c_proj),
            )
            for layer in body.h
        ]
        # GPT-2's logits lie near -100, where half precision resolves nothing. Softmax ignores
        # a shift, so take the mean word out, and move the last norm's uneven gains into it.
        words = model.lm_head.weight - model.lm_head.weight.mean(0)
        bias = words @ body.ln_f.bias
        self._words, self._bias = words.mul_(body.ln_f.weight).to(device), bias.to(device)
        self._slices = [
            fastest_linear(*part, hardware)
            for part in zip(
                words.split(_VOCABULARY_SLICE), bias.split(_VOCABULARY_SLICE), strict=True
            )
        ]
        self._epsilon = body.ln_f.eps
        self._tokens, self._positions = body.wte.to(device), body.wpe.to(device)

    def surprisal(self, batch: Batch, targets: torch.Tensor) -> torch.Tensor:
        """Give ``-log p(target)`` after each token, packed like ``targets``."""
        hidden = batch.pack(self._tokens(batch.ids) + self._positions.weight[: batch.width])
        for block in self._blocks:
            grid = batch.pad(block.query_key_value(block.attention_norm(hidden)))
            heads = grid.unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
            context = functional.scaled_dot_product_attention(*heads, is_causal=True)
            hidden += block.mix(batch.pack(context.transpose(1, 2)).flatten(1)).float()
            hidden += block.contract(block.expand(block.norm(hidden))).float()
        hidden = functional.layer_norm(hidden, hidden.shape[1:], eps=self._epsilon)
        totals = torch.stack([_log_total(part(hidden).float()) for part in self._slices])
        return totals.logsumexp(0) - (hidden * self._words[targets]).sum(1) - self._bias[targets]


def _log_total(logits: torch.Tensor) -> torch.Tensor:
    """Compute logsumexp through log_softmax, whose kernel is twice as fast."""
    return logits[:, 0] - logits.log_softmax(1)[:, 0]
