"""A study's input files: finding them, reading them into the lake, and the months they span."""

import glob
import os
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polar_core
from polar_assets.files import code_digest, digest_of, fingerprint, read_json, replacing, write_json
from polar_assets.months import month_range
from polar_assets.study import Study
from polar_assets.valid_months import find_valid_months, validate_impossible_count
from polar_core.errors import PolarError
from polar_core.sources.columns import fold
from polar_core.sources.options import ReadOptions

if TYPE_CHECKING:
    from polar_core.sources.reading import Summary

RAW = "raw_comments"
READERS = Path(polar_core.__file__).with_name("sources")


def read_options(study: Study, key: bytes | None = None) -> ReadOptions:
    settings = study.settings
    return ReadOptions(
        columns=settings.columns,
        date_format=settings.dates.format,
        quoted=settings.tables.quoted,
        communities=tuple(sorted(settings.communities)),
        bots=tuple(sorted(settings.bots)),
        key=key,
    )


@dataclass(frozen=True)
class Input:
    study: Study
    path: Path
    name: str
    community: str

    @property
    def part(self) -> str:
        return digest_of(self.name)[:16]

    @cached_property
    def file(self) -> dict[str, Any]:
        record = self.study.lake.stamp_path("_inputs", self.part)
        known = read_json(record)
        current = fingerprint(self.path, known)
        if current != known:
            write_json(record, current)
        return current

    @property
    def n_bytes(self) -> int:
        return sum(size for size, *_ in self.file["state"])

    @cached_property
    def _content(self) -> str:
        """Everything that decides which records are read, and as what."""
        options = read_options(self.study)
        return digest_of(self.file["sha256"], self.community, options, code_digest(READERS))

    @property
    def recipe(self) -> str:
        return digest_of(self._content, self.name, self.study.author_key)

    @property
    def is_read(self) -> bool:
        return self.study.lake.stamp(RAW, self.part).get("recipe") == self.recipe

    def read(self) -> None:
        from polar_core.sources.reading import read_source

        lake, options = self.study.lake, read_options(self.study, self.study.author_key)
        with replacing(lake.path(RAW, self.part)) as partial:
            summary = read_source(
                self.path, partial, name=self.name, community=self.community, options=options
            )
        self.remember(summary)
        lake.seal(RAW, self.part, self.recipe)

    def describe(self) -> Summary:
        from polar_core.sources.reading import describe

        return describe(self.path, self.community, read_options(self.study))

    @property
    def _survey_path(self) -> Path:
        return self.study.lake.stamp_path("_surveys", self.part)

    def remember(self, summary: Summary) -> None:
        write_json(self._survey_path, {"content": self._content, **survey_of(summary)})

    @property
    def is_surveyed(self) -> bool:
        return read_json(self._survey_path).get("content") == self._content

    @property
    def survey(self) -> dict[str, Any]:
        """What the file holds. It is read for this only if it has not been seen before."""
        if not self.is_surveyed:
            self.remember(self.describe())
        return read_json(self._survey_path)


def survey_of(summary: Summary) -> dict[str, Any]:
    spans = summary.communities.values()
    month_counts: Counter[str] = Counter()
    for span in spans:
        month_counts.update(span.month_counts)
    return {
        "n_records": summary.n_records,
        "has_stance": summary.has_stance,
        "columns": dict(summary.columns),
        "communities": sorted(summary.communities),
        "n_kept": sum(span.n_records for span in spans),
        "month_counts": dict(sorted(month_counts.items())),
    }


def _expand(study: Study, pattern: str) -> list[Path]:
    if study.locate(pattern).exists():
        return [study.locate(pattern)]
    absolute = Path(glob.escape(str(study.folder))) / Path(pattern).expanduser()
    matches = glob.glob(str(absolute), recursive=True)  # noqa: PTH207
    if not matches:
        raise PolarError(f"{os.path.normpath(study.locate(pattern))}: no such input file.")
    return sorted(map(Path, matches))


def find_inputs(study: Study) -> list[Input]:
    """Each file once, under its own name, with as many folders as tell it from the others."""
    communities = {
        Path(os.path.normpath(path)): file.community or study.name
        for file in study.settings.files
        for path in _expand(study, file.path)
    }
    depth = dict.fromkeys(communities, 1)
    while True:
        names = {path: Path(*path.parts[-n:]).as_posix() for path, n in depth.items()}
        uses = Counter(names.values())
        if len(uses) == len(names):
            return [Input(study, path, names[path], communities[path]) for path in names]
        depth = {path: n + (uses[names[path]] > 1) for path, n in depth.items()}


def get_valid_range(study: Study, surveys: list[dict[str, Any]]) -> tuple[str, str]:
    """The first and last month with real records. A time outside them counts as impossible."""
    settings = study.settings
    month_counts: Counter[str] = Counter()
    for survey in surveys:
        month_counts.update(survey["month_counts"])
    current_month = None if settings.synthetic else f"{datetime.now(UTC):%Y-%m}"
    months = find_valid_months(month_counts, current_month)
    if months:  # what from and to include is never an outlier
        first = min(months[0], settings.first_month or months[0])
        last = max(months[-1], settings.last_month or months[-1])
        months = sorted(month for month in month_counts if first <= month <= last)
    n_records = sum(survey["n_kept"] for survey in surveys)
    validate_impossible_count(n_records - sum(month_counts[m] for m in months), n_records)
    if not months:
        raise PolarError("The inputs hold no comments.")
    return months[0], months[-1]


def study_months(study: Study, surveys: list[dict[str, Any]]) -> list[str]:
    """The study's months. Refuses a study that could only come out empty."""
    settings = study.settings
    for key, name in settings.columns.items():
        # A file may lack a column that is meant for another, but some file must have it.
        if name and not any(fold(s["columns"].get(key, "")) == fold(name) for s in surveys):
            raise PolarError(f'No input has a column "{name}" to use as columns.{key}.')
    found = {name.casefold() for survey in surveys for name in survey["communities"]}
    if absent := [name for name in settings.communities if name.casefold() not in found]:
        raise PolarError(
            f"The inputs hold no community named {', '.join(absent)}. "
            "Check the spelling, or run polar init without --community to list them. "
            "A file with no community column is named after the study."
        )
    dated = get_valid_range(study, surveys)
    if settings.stance.source == "labels" and not any(s["has_stance"] for s in surveys):
        raise PolarError(
            'stance.source is "labels", but no input has a label or stance probabilities. '
            'Name the column as columns.label, or use stance.source = "model".'
        )
    first, last = settings.first_month or dated[0], settings.last_month or dated[-1]
    if first > dated[-1] or last < dated[0]:
        raise PolarError(
            f"The month range is empty: the comments run from {dated[0]} to {dated[-1]}. "
            "Change from and to."
        )
    return month_range(first, last)
