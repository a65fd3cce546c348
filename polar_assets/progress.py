"""Telling the user how a run is going, in a terminal or in Dagster's log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

REPORT_SECONDS = 30


def name_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Progress:
    """Reports in lines of text: now and then during a task, and once at its end."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self.tell = tell

    @contextmanager
    def task(self, name: str, total: float = 1) -> Iterator[Callable[[float], None]]:
        """Yield a function that counts more of ``total`` as done."""
        started = time.monotonic()
        with self._meter(name, total) as advance:
            yield advance
        self.tell(f"{name}: done in {name_duration(time.monotonic() - started)}")

    @contextmanager
    def _meter(self, name: str, total: float) -> Iterator[Callable[[float], None]]:
        started = told = time.monotonic()
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done, told
            done += amount
            if 0 < done < total and time.monotonic() - told > REPORT_SECONDS:
                told = time.monotonic()
                left = (told - started) * (total - done) / done
                self.tell(f"{name}: {done / total:.0%}, about {name_duration(left)} left")

        yield advance


class ProgressBars(Progress):
    """Draws a bar with the time left while a task runs."""

    def __init__(self, tell: Callable[[str], None], console: Console) -> None:
        super().__init__(tell)
        self.console = console

    @contextmanager
    def _meter(self, name: str, total: float) -> Iterator[Callable[[float], None]]:
        with bars.Progress(
            bars.SpinnerColumn(),
            *bars.Progress.get_default_columns(),
            console=self.console,
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=600,
        ) as display:
            bar = display.add_task(name, total=total if total > 1 else None)
            yield lambda amount: display.advance(bar, amount)
