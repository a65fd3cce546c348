"""Any transformers model as a classifier, behind the interface of the packed encoder."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import torch
from transformers import PreTrainedModel

from polar_core.text.networks import encoder
from polar_core.text.networks.batching import Batch
from polar_core.text.networks.encoding import Tokens
from polar_core.text.networks.hardware import Hardware
from polar_core.text.networks.linear import Layer

_ROUNDED_LAYERS = 6  # the rounding of more would add up to over 0.03 in a stance weight


class Classifier(Protocol):
    """A network that reads one position of each input and gives it a row of logits."""

    @property
    def ignores_padding(self) -> bool:
        """Whether an input's logits stay the same when it is padded on the right."""

    def logits(self, batch: Batch) -> torch.Tensor:
        """Classify each input."""

    def attention(self, batch: Batch) -> torch.Tensor:
        """Give that position's attention in the last layer, averaged over heads."""


class StockClassifier:
    """A model with a classification head, run by transformers' own code."""

    def __init__(self, model: PreTrainedModel, hardware: Hardware) -> None:
        for module in model.modules():
            if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
                module.to(hardware.dtype)  # once, where autocast would do it for every batch
        model.set_attn_implementation("eager")  # the fused kernels keep no attention weights
        self._model, self._hardware = model.to(hardware.device), hardware
        self._pad_id = getattr(model.config, "pad_token_id", None)

    def logits(self, batch: Batch) -> torch.Tensor:
        """Classify each input: together if padding changes nothing, and otherwise one by one."""
        if batch.size == 1 or self.ignores_padding:
            return self._classify(batch)
        return torch.cat([self._classify(Batch([row], batch.ids.device)) for row in batch.rows])

    @cached_property
    def ignores_padding(self) -> bool:
        """Whether padding on the right leaves the logits unchanged.

        XLNet reads the last position, and a decoder needs a pad token to find the end of a text.
        """
        if self._pad_id is None:
            return False
        vocabulary_size = self._model.get_input_embeddings().weight.shape[0]
        ids = [(vocabulary_size // 2 + 7 * n) % vocabulary_size for n in range(24)]
        ids = [token for token in ids if token != self._pad_id]
        if isinstance(end_id := getattr(self._model.config, "eos_token_id", None), int):
            ids = [token for token in ids if token != end_id]
        ending = [end_id] if isinstance(end_id, int) and end_id != self._pad_id else []
        short, long = (Tokens(row, [0] * len(row)) for row in (ids[:4] + ending, ids + ending))
        with torch.no_grad():
            alone, padded = (
                self._classify(Batch(rows, self._hardware.device))[0].float()
                for rows in ([short], [short, long])
            )
        tolerance = max(1e-4, 4 * torch.finfo(self._hardware.dtype).eps)
        return torch.allclose(alone, padded, rtol=tolerance, atol=tolerance)

    def _classify(self, batch: Batch) -> torch.Tensor:
        return self._call(self._model, batch).logits

    def attention(self, batch: Batch) -> torch.Tensor:
        """Give the last layer's attention from the first token, or a decoder's last one."""
        if self._pad_id is not None and not self.ignores_padding:  # it reads an unknown position
            return torch.full(batch.ids.shape, torch.nan)
        output = self._call(self._model.base_model, batch, output_attentions=True)
        layers = output.get("attentions")
        if not layers:
            return torch.full(batch.ids.shape, torch.nan)
        weights = layers[-1].float().mean(1)
        looks_ahead = weights[:, 0, 1] > 0
        return weights[torch.arange(batch.size), torch.where(looks_ahead, 0, batch.lengths - 1)]

    def _call(self, module: Any, batch: Batch, **options: Any) -> Any:
        accepted = inspect.signature(module.forward).parameters
        if "token_type_ids" in accepted and batch.types.any():
            options["token_type_ids"] = batch.types
        if "use_cache" in accepted:
            options["use_cache"] = False
        ids = batch.ids.masked_fill(~batch.mask, self._pad_id or 0)
        with self._hardware.autocast():
            return module(input_ids=ids, attention_mask=batch.mask.long(), **options)


class Verbalizer(StockClassifier):
    """A causal language model, read on its label words at the end of the prompt."""

    ignores_padding = True  # a causal model cannot see what follows the position that is read

    def __init__(self, model: PreTrainedModel, hardware: Hardware, label_ids: list[int]) -> None:
        self._words = model.get_output_embeddings().weight[label_ids].to(hardware.device).float()
        super().__init__(model, hardware)

    def logits(self, batch: Batch) -> torch.Tensor:
        """Project each prompt's last token, never the padding after it, on the label words."""
        hidden = self._call(self._model.base_model, batch).last_hidden_state
        with torch.autocast(hidden.device.type, enabled=False):
            return hidden[torch.arange(batch.size), batch.lengths - 1].float() @ self._words.T


def sequence_classifier(
    model: PreTrainedModel, hardware: Hardware, linear: Callable[..., Layer] | None
) -> Classifier:
    """Run the model packed, with layers built by ``linear``, if its architecture allows."""
    if encoder.is_supported(model.config) and not hardware.use_stock:
        n_precise = model.config.num_hidden_layers - _ROUNDED_LAYERS
        return encoder.PackedEncoder(model, hardware, linear, n_precise)
    return StockClassifier(model, hardware)
