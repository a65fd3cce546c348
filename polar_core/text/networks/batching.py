"""Batches by token budget, laid out so that no large matrix product is spent on padding."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from polar_core.errors import PolarError
from polar_core.text.networks.encoding import Tokens
from polar_core.text.networks.hardware import Hardware


class Batch:
    """Inputs as a grid padded on the right, for attention, and packed end to end."""

    def __init__(self, rows: Sequence[Tokens], device: torch.device) -> None:
        self.rows, self.size, self.width = rows, len(rows), max(map(len, rows))

        def grid(values: list[list[int]]) -> torch.Tensor:
            padded = [row + [0] * (self.width - len(row)) for row in values]
            return torch.from_numpy(np.array(padded, dtype=np.int64)).to(device)

        self.ids = grid([row.ids for row in rows])
        self.types = grid([row.types for row in rows])
        self.lengths = torch.tensor([len(row) for row in rows], device=device)
        self.starts = self.lengths.cumsum(0) - self.lengths
        self.mask = torch.arange(self.width, device=device) < self.lengths[:, None]
        self._cells = self.mask.flatten().nonzero().squeeze(1)
        self._tokens = self.mask.flatten().cumsum(0) - 1

    def pack(self, grid: torch.Tensor) -> torch.Tensor:
        """Turn ``[texts, width, ...]`` into ``[tokens, ...]``."""
        return grid.flatten(0, 1).index_select(0, self._cells)

    def pad(self, packed: torch.Tensor) -> torch.Tensor:
        """Turn ``[tokens, ...]`` into ``[texts, width, ...]``, repeating each last token."""
        return packed.index_select(0, self._tokens).unflatten(0, (self.size, self.width))

    def mean(self, packed: torch.Tensor) -> torch.Tensor:
        """Average one number per token into one per text."""
        return (self.pad(packed) * self.mask).sum(1) / self.lengths


class Batcher:
    """Runs a function on inputs of like length, halving its batches when memory runs out."""

    def __init__(self, hardware: Hardware) -> None:
        self.token_budget, self._on_cpu = hardware.token_budget, hardware.device.type == "cpu"

    def map(
        self, forward: Callable[[list[Tokens]], torch.Tensor], rows: Sequence[Tokens]
    ) -> torch.Tensor:
        """Collect one result per input, in the given order, as float64 on the CPU."""
        results: dict[int, torch.Tensor] = {}

        def run(chosen: list[int]) -> None:
            with torch.inference_mode():
                output = forward([rows[index] for index in chosen])
            results.update(zip(chosen, output.cpu().double(), strict=True))

        while len(results) < len(rows):
            batches = self._split(rows, [i for i in range(len(rows)) if i not in results])
            try:
                self._run_all(run, batches)
            except RuntimeError as error:
                if "out of memory" not in str(error):  # on MPS the error has no class of its own
                    raise
                failed = next(batch for batch in batches if batch[0] not in results)
                if len(failed) == 1:
                    raise PolarError(
                        "The GPU has too little free memory for a single text. Free some, or "
                        "hide the GPU with CUDA_VISIBLE_DEVICES='' to score on the CPU."
                    ) from None
                self.token_budget = len(failed) * len(rows[failed[0]]) // 2
        return torch.stack([results[index] for index in range(len(rows))])

    def _split(self, rows: Sequence[Tokens], indices: list[int]) -> list[list[int]]:
        batches: list[list[int]] = []
        for index in sorted(indices, key=lambda index: -len(rows[index])):
            if batches and (len(batches[-1]) + 1) * len(rows[batches[-1][0]]) <= self.token_budget:
                batches[-1].append(index)
            else:
                batches.append([index])
        return batches

    def _run_all(self, run: Callable[[list[int]], None], batches: list[list[int]]) -> None:
        """Give each core whole batches, which scales better than splitting every product."""
        threads = torch.get_num_threads()
        if not self._on_cpu or min(threads, len(batches)) == 1:
            for batch in batches:
                run(batch)
            return
        try:
            with ThreadPoolExecutor(threads, initializer=_use_one_core) as pool:
                list(pool.map(run, batches))
        finally:
            torch.set_num_threads(threads)


def _use_one_core() -> None:
    torch.get_num_threads()  # makes torch set this thread up now, and not after the next line
    torch.set_num_threads(1)
