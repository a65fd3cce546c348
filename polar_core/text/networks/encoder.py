"""BERT and DeBERTa-v3 classifiers on packed batches, finishing only the token that is read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional
from transformers import PretrainedConfig, PreTrainedModel
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from polar_core.text.networks.batching import Batch
from polar_core.text.networks.hardware import Hardware
from polar_core.text.networks.linear import Layer, float_linear

Distances = tuple[torch.Tensor, torch.Tensor]


def is_supported(config: PretrainedConfig) -> bool:
    """Say whether :class:`PackedEncoder` computes exactly this architecture."""
    if config.model_type == "deberta-v2":
        return (
            config.hidden_act == "gelu"
            and config.relative_attention
            and getattr(config, "share_att_key", False)
            and getattr(config, "position_buckets", 0) > 0
            and getattr(config, "conv_kernel_size", 0) == 0
            and sorted(config.pos_att_type or ()) == ["c2p", "p2c"]
        )
    return config.model_type == "bert" and config.hidden_act == "gelu" and not config.is_decoder


@dataclass(frozen=True)
class _Block:
    query_key_value: Layer
    mix: Layer
    mix_norm: Layer
    expand: Layer
    contract: Layer
    norm: Layer
    distances: Callable[[int], Distances] | None


class PackedEncoder:
    """A sequence classifier, rewired from a transformers model.

    ``linear`` builds the frozen layers, and the model can then be dropped. Without it the
    model's own modules are called, which is how they are trained. The lowest ``n_precise``
    blocks keep their last projection in floating point, since rounding does most harm there.
    """

    ignores_padding = True

    def __init__(
        self,
        model: PreTrainedModel,
        hardware: Hardware,
        linear: Callable[..., Layer] | None = None,
        n_precise: int = 0,
    ) -> None:
        def join(*modules: Any, gelu: str | None = None, precise: bool = False) -> Layer:
            if linear is None:
                return _live(modules, gelu)
            weight = torch.cat([module.weight for module in modules])
            build = float_linear if precise else linear
            return build(weight, torch.cat([module.bias for module in modules]), hardware, gelu)

        self.hardware, self._heads = hardware, model.config.num_attention_heads
        body, device = model.base_model, hardware.device
        is_deberta = model.config.model_type == "deberta-v2"
        self._embed = body.embeddings.to(device)
        self._pool = (model.pooler if is_deberta else body.pooler).to(device)
        self._classify = model.classifier.to(device)
        self._blocks = []
        for depth, layer in enumerate(body.encoder.layer):
            own, distances = layer.attention.self, None
            is_last = layer is body.encoder.layer[-1]  # it finishes one token, so precision is free
            if is_deberta:
                projections = own.query_proj, own.key_proj, own.value_proj
                distances = _distances(body.encoder, own)
                if linear is not None:
                    distances = _tabulated(distances, model.config, hardware)
            else:
                projections = own.query, own.key, own.value
            self._blocks.append(
                _Block(
                    join(*projections),
                    join(layer.attention.output.dense, precise=is_last),
                    layer.attention.output.LayerNorm.to(device),
                    join(layer.intermediate.dense, gelu="none", precise=is_last),
                    join(layer.output.dense, precise=is_last or depth < n_precise),
                    layer.output.LayerNorm.to(device),
                    distances,
                )
            )

    def logits(self, batch: Batch) -> torch.Tensor:
        """Classify each input."""
        return self._run(batch)[0]

    def attention(self, batch: Batch) -> torch.Tensor:
        """Give the first token's attention in the last layer, averaged over heads."""
        return self._run(batch)[1][:, :, 0].float().mean(0)

    def _run(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = batch.pack(self._embed(input_ids=batch.ids, token_type_ids=batch.types))
        padding = torch.where(batch.mask, 0, -torch.inf).to(self.hardware.dtype)[:, None]
        for block in self._blocks:
            context, weights = self._attend(block, hidden, batch, padding)
            if block is self._blocks[-1]:
                context, hidden = context[batch.starts], hidden[batch.starts]
            hidden = block.mix_norm(hidden + block.mix(context).to(hidden.dtype))
            hidden = block.norm(hidden + block.contract(block.expand(hidden)).to(hidden.dtype))
        return self._classify(self._pool(hidden[:, None])), weights

    def _attend(
        self, block: _Block, hidden: torch.Tensor, batch: Batch, padding: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        grid = batch.pad(block.query_key_value(hidden).to(padding.dtype))
        # Each of the three is [heads, texts, width, features].
        query, key, value = (
            grid.unflatten(2, (3, self._heads, -1)).permute(2, 3, 0, 1, 4).contiguous()
        )
        scores, terms = query @ key.mT, 1
        if block.distances is not None:  # He et al., 2021, DeBERTa, equation 4
            as_keys, as_queries = block.distances(batch.width)
            scores += _by_distance(query, as_keys)
            scores += _by_distance(key, as_queries).mT
            terms = 3
        scale = (terms * query.shape[-1]) ** -0.5
        weights = torch.add(padding, scores, alpha=scale).softmax(-1)
        return batch.pack((weights @ value).permute(1, 2, 0, 3)).flatten(1), weights


def _live(modules: tuple[Layer, ...], gelu: str | None) -> Layer:
    if gelu is not None:
        return lambda x: functional.gelu(modules[0](x))
    if len(modules) == 1:
        return modules[0]
    return lambda x: torch.cat([module(x) for module in modules], dim=-1)


def _distances(encoder: Any, attention: Any) -> Callable[[int], Distances]:
    """Project the offsets from ``width`` down to ``-width`` as keys, and back up as queries."""

    def project(width: int) -> Distances:
        span, table = encoder.position_buckets, encoder.get_rel_embedding()
        offsets = torch.arange(width, -width - 1, -1, device=table.device)
        buckets = make_log_bucket_position(offsets, span, encoder.max_relative_positions).long()
        rows = table[(buckets + span).clamp(0, 2 * span - 1)]
        keys, queries = (
            values.unflatten(1, (attention.num_attention_heads, -1)).transpose(0, 1)
            for values in (attention.key_proj(rows), attention.query_proj(rows.flip(0)))
        )
        return keys, queries

    return project


def _tabulated(
    project: Callable[[int], Distances], config: PretrainedConfig, hardware: Hardware
) -> Callable[[int], Distances]:
    widest = config.max_position_embeddings
    keys, queries = (table.to(hardware.device, hardware.dtype) for table in project(widest))

    def look_up(width: int) -> Distances:
        middle = slice(widest - width, widest + width + 1)
        return keys[:, middle], queries[:, middle]

    return look_up


def _by_distance(tokens: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
    """Score token i against row ``width - i + j`` of the table, for every position j.

    Reading rows of ``2 width + 1`` products as rows of ``2 width`` shifts each by one.
    """
    heads, texts, width, _ = tokens.shape
    products = (tokens.flatten(1, 2) @ table.mT).view(heads, texts, -1)
    return products[..., width:].unflatten(-1, (width, 2 * width))[..., :width]
