"""How assets and checks are declared: a function whose parameters say what it depends on.

A parameter that is named after a table receives its rows. ``scoring`` receives the means to run a
model. Any other receives the :class:`~polar_assets.parameters.Parameters` attribute of that name.
A result is stale exactly when one of the tables or parameters has changed.

Declarations load neither Dagster nor pandas, so a run with nothing to do stays quick.
"""

import inspect
import pkgutil
from annotationlib import Format
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from polar_assets.parameters import Parameters


@dataclass(frozen=True)
class Scoring:
    """Where models run and keep their scores. None of it changes a result."""

    cache: Path
    executor: Executor | None
    advance: Callable[[float], None]
    """Counts that many more rows of the step's first table as done."""


@dataclass(frozen=True, eq=False)
class Step:
    """A function that computes an asset or a check, for one month or for the whole study."""

    function: Callable[..., Any]
    monthly: bool
    by_community: bool = True
    """Call it once for each community of its first table, with that community's rows."""
    columns: Mapping[str, list[str]] = field(default_factory=dict)
    """The columns that it needs of a large table."""
    categorical: tuple[str, ...] = ()
    """Columns of names that it takes as categories, which need a sixth of the memory."""
    streams: tuple[str, ...] = ()
    """Staged tables that it receives as an iterable of monthly frames, to bound memory."""

    def __reduce__(self) -> tuple[Any, ...]:
        # A Dask worker looks the step up in its own copy of polar.
        return pkgutil.resolve_name, (f"{self.function.__module__}:{self.name}",)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def _arguments(self) -> list[str]:
        # The annotations name classes that are imported for type checking only.
        return list(inspect.signature(self.function, annotation_format=Format.STRING).parameters)

    @property
    def runs_models(self) -> bool:
        return "scoring" in self._arguments

    @cached_property
    def parameters(self) -> list[str]:
        return [name for name in self._arguments if hasattr(Parameters, name)]

    @cached_property
    def inputs(self) -> list[str]:
        return [name for name in self._arguments if name not in [*self.parameters, "scoring"]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Asset(Step):
    """A step that returns one frame, or a tuple of them when it has several ``tables``."""

    group_name: str
    also: tuple[str, ...] = ()
    """The further tables that it writes, beside the one that it is named after."""
    plot: tuple[str, ...] = ()
    """The columns whose means the UI plots."""

    @property
    def tables(self) -> tuple[str, ...]:
        return (self.name, *self.also)


@dataclass(frozen=True, eq=False, kw_only=True)
class Check(Step):
    """A step that returns a list of problems in plain words. It examines its first table."""

    blocking: bool

    @property
    def table(self) -> str:
        return self.inputs[0]


def monthly_asset(**options: Any) -> Callable[[Callable[..., Any]], Asset]:
    return lambda function: Asset(function, monthly=True, **options)


def study_asset(**options: Any) -> Callable[[Callable[..., Any]], Asset]:
    return lambda function: Asset(function, monthly=False, **options)


def check(**options: Any) -> Callable[[Callable[..., list[str]]], Check]:
    return lambda function: Check(function, **options)
