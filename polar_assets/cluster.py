"""Running work on the workers of a Dask scheduler."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass

from polar_core.errors import PolarError

CONNECT_SECONDS = 4


@dataclass(frozen=True)
class Cluster:
    executor: Executor
    n_threads: int


@contextmanager
def connect(address: str | None) -> Iterator[Cluster | None]:
    """The cluster at ``address``, or None to work on this machine."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise PolarError(
            "compute.scheduler needs Dask. Install polar again with its cluster extra, for "
            'example: uv tool install --python 3.14 ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PolarError(
            f"No Dask scheduler answers at {address} ({error}). "
            "Start it, or remove compute.scheduler from polar.toml to work on this machine."
        ) from None
    with client:
        yield Cluster(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))
