"""The code location that Dagster's UI loads: the study in ``POLAR_STUDY``, or else the demo."""

import os

import dagster as dg

from polar_assets.demo import DEFAULT_FOLDER, demo_study
from polar_assets.orchestration.automation import build_automation
from polar_assets.orchestration.definitions import build_definitions
from polar_assets.study import Study

folder = os.environ.get("POLAR_STUDY")
study = Study.open(folder) if folder else demo_study(DEFAULT_FOLDER)
defs = dg.Definitions.merge(build_definitions(study), build_automation(study))
