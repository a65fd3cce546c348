"""How the hot loops are compiled."""

from collections.abc import Callable

import numba
import platformdirs


def kernel(function: Callable, fastmath: bool = False) -> Callable:
    """Compile a function on first use, without the GIL, and cache the machine code on disk.

    The cache lies in the user's cache folder unless ``NUMBA_CACHE_DIR`` names another. Numba
    notices only edits to a kernel's own file, so a kernel never calls one from another module.
    """
    chosen = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    folder = chosen or str(platformdirs.user_cache_path("polar") / "numba")
    # Numba reads the setting while it decorates. Restoring it leaves other libraries alone.
    numba.config.CACHE_DIR = folder  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fastmath)(function)
    finally:
        numba.config.CACHE_DIR = chosen  # type: ignore[attr-defined]
