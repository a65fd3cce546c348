"""Open a file as a stream of bytes, whatever it is compressed with."""

import bz2
import gzip
import lzma
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from compression import zstd
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any

import pyarrow as pa

from polar_core.errors import PolarError
from polar_core.sources.options import MAX_RECORD_BYTES

_BLOCK_BYTES = 2**20
_BLOCKS_AHEAD = 32

# The monthly Reddit dumps are written with a 2 GiB window.
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})

_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x28\xb5\x2f\xfd": _open_zstd,
    b"\x50\x2a\x4d\x18": _open_zstd,  # pzstd starts with a skippable frame
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedReader]:
    """Yield the file's content. A cut-off or damaged archive raises when reading reaches it."""
    try:
        with path.open("rb") as file:
            magic = file.peek(6)
            opener = next((_OPENERS[start] for start in _OPENERS if magic.startswith(start)), None)
            with opener(file) if opener else file as stream:
                yield stream
    except EOFError:
        raise PolarError(
            f"{path}: the archive is truncated: it ends before its data does. Download it again."
        ) from None
    except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise PolarError(f"{path}: cannot be read: {error.strerror}.") from None
        raise PolarError(f"{path}: the archive is damaged ({error}). Download it again.") from None


def read_blocks(path: Path) -> Iterator[pa.Buffer]:
    """Yield blocks of whole lines, which a second thread decompresses ahead of their use.

    A line is cut short only once it is longer than ``MAX_RECORD_BYTES``.
    """
    with open_bytes(path) as stream, ThreadPoolExecutor(1) as reader:

        def read() -> pa.Buffer:
            block = pa.allocate_buffer(_BLOCK_BYTES + 2**14, resizable=True)
            size = stream.readinto(memoryview(block)[:_BLOCK_BYTES])
            rest = stream.readline(MAX_RECORD_BYTES + 1)
            if size and not rest.endswith(b"\n"):
                rest += b"\n"
            block.resize(size + len(rest))
            memoryview(block).cast("B")[size:] = rest
            return block

        coming = deque([reader.submit(read)])
        try:
            while block := coming.popleft().result():
                yield block
                coming.extend(reader.submit(read) for _ in range(_BLOCKS_AHEAD - len(coming)))
        finally:
            reader.shutdown(cancel_futures=True)
