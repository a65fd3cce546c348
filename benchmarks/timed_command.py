"""Runs the polar command, and measures it together with the processes that it starts."""

import contextlib
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

POLAR = Path(sys.executable).with_name("polar")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    gigabytes: float


def polar(*arguments: object) -> Cost:
    """Progress goes to standard error as usual. Memory is the peak of the summed resident sets."""
    started, cpu = time.perf_counter(), _cpu_seconds()
    process = psutil.Popen([POLAR, *map(str, arguments)], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.01 if time.perf_counter() - started < 3 else 0.25)
    if process.returncode:
        sys.exit(f"polar {arguments[0]} failed")
    return Cost(time.perf_counter() - started, _cpu_seconds() - cpu, peak / 1e9)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_costs(costs: dict[str, Cost]) -> None:
    print("| | Seconds | CPU seconds | Peak GB |\n|---|---|---|---|")
    for name, cost in costs.items():
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.1f} | {cost.gigabytes:.2f} |")
