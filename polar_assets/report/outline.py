"""The order of the report's chapters and sections."""

import re

from polar_assets.report.blocks import Chapter, Section
from polar_assets.report.results import Community, Results
from polar_assets.report.sections import (
    benchmarks,
    camps,
    comparison,
    forecasts,
    inputs,
    language,
    mechanisms,
    methods,
    network,
    stance,
    timelines,
)

NAME_LENGTH = 40  # characters of a community's name, of up to four bytes each, in a file's name


def chapters(study: Results, month: str | None) -> list[Chapter]:
    """Everything after the opening answers."""
    if month:
        network.require_network(study, month)
    found = [_community(number, each, month) for number, each in enumerate(study.detailed, 1)]
    if len(study.sizes) > 1:
        compared = Section("", list(comparison.blocks(study)))
        found.insert(0, Chapter("communities", "Communities compared", [compared]))
    measures = [
        Section("Recovering planted camps", list(benchmarks.blocks(study))),
        Section("From stance to weight", [stance.weight_surface()]),
    ]
    return [
        *found,
        Chapter("measures", "How the measures behave", measures),
        Chapter("data", "Data and checks", [Section("", list(inputs.blocks(study)))]),
        Chapter("methods", "Methods", [Section("", list(methods.blocks(study)))]),
    ]


def _community(number: int, community: Community, month: str | None) -> Chapter:
    sections = {
        "Polarization over time": timelines.blocks(community),
        "The camps": camps.blocks(community),
        "One month's network": network.blocks(community, month),
        "Language and polarization": language.blocks(community),
        "What extreme replies do": mechanisms.blocks(community),
        "Forecasts": forecasts.blocks(community),
        "The stance behind the ties": stance.blocks(community),
    }
    safe_name = re.sub(r"\W+", "_", community.name).strip("_")[:NAME_LENGTH]
    return Chapter(
        f"{number}_{safe_name}",
        community.name,
        [Section(title, list(blocks)) for title, blocks in sections.items()],
    )
