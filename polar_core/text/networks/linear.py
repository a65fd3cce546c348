"""Frozen linear layers, which are nearly all of a transformer's cost."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from polar_core.text.networks.hardware import Hardware
from polar_core.text.networks.quantization import ZERO, quantize

Layer = Callable[[torch.Tensor], torch.Tensor]

_LEAST_POWER = 0.1  # of the mean: a feature that is quiet in the primer can be loud elsewhere


def float_linear(
    weight: torch.Tensor, bias: torch.Tensor, hardware: Hardware, gelu: str | None = None
) -> Layer:
    """Build ``x @ weight.T + bias`` in the hardware's floating-point precision.

    ``gelu`` adds that activation: ``"none"`` for the exact one, or ``"tanh"``.
    """
    weight = weight.to(hardware.device, hardware.dtype).contiguous()
    if not hardware.onednn:
        bias = bias.to(weight)

        def apply(x: torch.Tensor) -> torch.Tensor:
            result = functional.linear(x.to(weight.dtype), weight, bias)
            return result if gelu is None else functional.gelu(result, approximate=gelu)

        return apply
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, hardware.token_budget)
    bias = bias.clone()
    return lambda x: torch.ops.mkldnn._linear_pointwise(
        x.to(hardware.dtype), packed, bias, "gelu" if gelu else "none", [], gelu or ""
    )


def fastest_linear(
    weight: torch.Tensor, bias: torch.Tensor, hardware: Hardware, gelu: str | None = None
) -> Layer:
    """Build the same layer on 8-bit integers, if the hardware multiplies them faster.

    Its first input must be a fixed primer, from which it learns the features' usual ranges.
    After that each token has its own scale, so a text's score does not depend on its batch.
    """
    if not hardware.int8 or weight.shape[1] % 4:
        return float_linear(weight, bias, hardware, gelu)
    build = partial(_integer_linear, weight, bias, hardware)
    layer: Layer | None = None

    def apply(x: torch.Tensor) -> torch.Tensor:
        nonlocal build, layer
        if layer is None:
            layer = build(x.float())
            del build  # and with it the fp32 weights
        # The tanh form is five times slower, and differs by less than the integers' rounding.
        return layer(x) if gelu is None else torch.ops.aten.gelu_(layer(x))

    return apply


def differentiable_linear(weight: torch.Tensor, bias: torch.Tensor, hardware: Hardware) -> Layer:
    """Build a frozen layer on 8-bit integers that also passes gradients back in integers."""
    if weight.shape[0] % 4 or weight.shape[1] % 4:
        return lambda x: functional.linear(x, weight, bias)
    forward = _integer_linear(weight, bias, hardware)
    backward = _integer_linear(weight.T, torch.zeros(weight.shape[1]), hardware)
    return lambda x: _FrozenProduct.apply(x, forward, backward)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: torch.Tensor, forward: Layer, backward: Layer) -> torch.Tensor:
        context.transposed = backward
        return forward(x.detach())

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return context.transposed(gradient), None, None


def _integer_linear(
    weight: torch.Tensor, bias: torch.Tensor, hardware: Hardware, primer: torch.Tensor | None = None
) -> Layer:
    """Build ``x @ weight.T + bias`` on integers.

    A primer moves each feature's mean into the bias, and evens out its size with its weights'.
    Neither changes the product, and together they spare a third of the rounding error (the
    idea of SmoothQuant, Xiao et al., 2023).
    """
    centre, shrink = torch.zeros(weight.shape[1]), torch.ones(weight.shape[1])
    if primer is not None:
        inputs, weights = (
            power + _LEAST_POWER * power.mean() + 1e-12
            for power in (primer.var(0, correction=0), weight.square().mean(0))
        )
        centre, shrink = primer.mean(0), (weights / inputs) ** 0.25
        bias = bias + weight @ centre
    levels, steps = _quantize(weight, centre * 0, 1 / shrink, hardware.sums_in_16_bits)
    product = int8_product((levels.short() - ZERO).to(torch.int8), steps.flatten())

    def apply(x: torch.Tensor) -> torch.Tensor:
        levels, steps = _quantize(x, centre, shrink)
        result = product(levels)
        return torch.addcmul(bias, result, steps, out=result)

    return apply


def int8_product(weight: torch.Tensor, steps: torch.Tensor) -> Layer:
    """Build ``(x - ZERO) @ weight.T * steps``, from unsigned bytes to fp32."""
    packed = torch.ops.onednn.qlinear_prepack(weight.contiguous(), None)
    zeros = torch.zeros(len(weight), dtype=torch.long)
    return lambda x: torch.ops.onednn.qlinear_pointwise(
        x, 1.0, ZERO, packed, steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _quantize(
    rows: torch.Tensor, centre: torch.Tensor, scale: torch.Tensor, in_pairs: bool = False
) -> tuple[torch.Tensor, torch.Tensor]:
    values = rows.float().contiguous().numpy()
    levels, steps = quantize(values, centre.numpy(), scale.numpy(), in_pairs)
    return torch.from_numpy(levels), torch.from_numpy(steps)
