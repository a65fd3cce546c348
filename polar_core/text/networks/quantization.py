"""Rows of floats as 8-bit integers, each row with its own step.

A few features of a transformer are far larger than the rest, and would use up the 256
levels. A Hadamard rotation spreads them out first. Applied to inputs and weights alike, it
leaves their product as it was (the idea of QuaRot, Ashkboos et al., 2024).
"""

from functools import partial

import numpy as np

from polar_core.compiled import kernel

ZERO = 128  # the byte that stands for 0
_WIDE = 1_024  # features; wider rows come from GELU, are sparser, and need more mixing
_fast = partial(kernel, fastmath=True)


@_fast
def quantize(
    rows: np.ndarray, centre: np.ndarray, scale: np.ndarray, in_pairs: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Round ``(rows - centre) * scale`` to ``(bytes - ZERO) * steps``.

    Each row is rotated, and its length must be a multiple of 4. ``in_pairs`` keeps the sum of two
    neighbours within 128 steps, so that their products with any two bytes add up in 16 bits.
    """
    levels = np.empty(rows.shape, np.uint8)
    steps = np.empty((len(rows), 1), np.float32)
    rounds = 4 if rows.shape[1] > _WIDE else 3
    mixed = np.empty((rounds + 1, rows.shape[1]), np.float32)
    for index in range(len(rows)):
        source, start = rows[index], mixed[0]
        for i in range(len(source)):
            start[i] = (source[i] - centre[i]) * scale[i]
        for done in range(rounds):
            _rotate(mixed[done], mixed[done + 1])
        row = mixed[rounds]
        largest = _largest(row)
        if in_pairs:
            largest = max(largest, _largest(row[::2] + row[1::2]))
        steps[index, 0] = largest / np.float32(127)
        _round(row, np.float32(127) / largest, levels[index])
    return levels, steps


@_fast
def _rotate(source: np.ndarray, target: np.ndarray) -> None:
    """Mix the four quarters of a row orthogonally, and interleave them for the next round."""
    n, half = len(source) // 4, np.float32(0.5)
    first, second, third, fourth = source[:n], source[n:], source[2 * n :], source[3 * n :]
    for i in range(n):
        a, b, c, d = first[i], second[i], third[i], fourth[i]
        mean = (a + b + c + d) * half
        target[4 * i] = mean - a
        target[4 * i + 1] = mean - b
        target[4 * i + 2] = mean - c
        target[4 * i + 3] = mean - d


@_fast
def _largest(row: np.ndarray) -> np.float32:
    # Without its sign, a float sorts like its bits, and an integer maximum vectorises.
    bits, largest = row.view(np.int32), np.int32(0)
    for i in range(len(row)):
        largest = max(largest, np.int32(bits[i] & 0x7FFFFFFF))
    return max(np.int32(largest).view(np.float32), np.float32(1e-12))


@_fast
def _round(row: np.ndarray, scale: np.float32, levels: np.ndarray) -> None:
    for i in range(len(row)):
        levels[i] = np.int32(row[i] * scale + np.float32(ZERO + 0.5))
