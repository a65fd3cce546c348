"""The device that runs the networks, and the arithmetic that it is fast at."""

import logging
import os
import warnings
from dataclasses import dataclass
from functools import cache

import torch


@dataclass(frozen=True)
class Hardware:
    """How to run a network here."""

    device: torch.device
    dtype: torch.dtype  # of matrix products; sums and norms stay in fp32
    token_budget: int  # of one batch
    onednn: bool = False  # whether weights can be laid out ahead for x86 kernels
    int8: bool = False
    sums_in_16_bits: bool = False  # without VNNI, two neighbouring products are added so
    use_stock: bool = False  # run transformers' own forward pass, also where a packed one exists

    def autocast(self) -> torch.autocast:
        """Run the matrix products of a stock transformers model in this precision."""
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)


@cache
def detect_hardware() -> Hardware:
    """Prefer CUDA, then MPS, then the CPU with whatever instructions it has."""
    if torch.cuda.is_available() and _has_kernels("cuda", torch.float16):
        return Hardware(torch.device("cuda"), torch.float16, token_budget=16_384)
    if torch.backends.mps.is_available() and _has_kernels("mps", torch.float32):
        return Hardware(torch.device("mps"), torch.float32, token_budget=4_096)
    _apply_thread_count()
    has = torch.cpu.get_capabilities().get
    onednn = bool(has("avx2")) and torch.backends.mkldnn.is_available()
    # Emulated bf16 is slower than fp32, so the instruction itself must be there.
    bf16 = onednn and has("avx512_bf16") and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return Hardware(
        torch.device("cpu"),
        torch.bfloat16 if bf16 else torch.float32,
        token_budget=512,  # a batch's activations then stay in the processor's cache
        onednn=onednn,
        int8=onednn and _multiplies_exactly(127, 1),
        sums_in_16_bits=onednn and not _multiplies_exactly(127, 127),
    )


def _has_kernels(device: str, dtype: torch.dtype) -> bool:
    """Compute on the device: torch also lists a GPU for which its build has no kernels."""
    try:
        with warnings.catch_warnings(action="ignore"):  # the one below says what follows
            matrix = torch.ones(8, 8, device=device, dtype=dtype)
            (matrix @ matrix).softmax(1).sum().item()
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0]
        logging.getLogger(__name__).warning(
            "PyTorch cannot use the %s device (%s), so the models run on the CPU.", device, cause
        )
        return False
    return True


def _apply_thread_count() -> None:
    """Follow OMP_NUM_THREADS where MKL_NUM_THREADS=1 would override it, as on a Dask worker."""
    requested = os.environ.get("OMP_NUM_THREADS", "")
    if os.environ.get("MKL_NUM_THREADS") == "1" and requested.isdecimal() and int(requested) > 1:
        torch.get_num_threads()  # makes torch read the environment now, and not after the next line
        torch.set_num_threads(int(requested))


def _multiplies_exactly(first: int, second: int) -> bool:
    """Try oneDNN's integer kernel on the largest inputs, with weights that alternate so."""
    from polar_core.text.networks.linear import int8_product

    weight = torch.tensor([first, second], dtype=torch.int8).repeat(16, 32)
    found = int8_product(weight, torch.ones(16))(torch.full((16, 64), 255, dtype=torch.uint8))
    return bool((found == 32 * 127 * (first + second)).all())
