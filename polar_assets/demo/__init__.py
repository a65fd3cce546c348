"""The demo study: a fabricated debate in which two camps form half-way through."""

import json
from pathlib import Path

from polar_assets.creating import write_settings
from polar_assets.demo.debate import N_REPLIES, N_USERS, SPLIT, fabricate_debate
from polar_assets.files import replacing
from polar_assets.settings import FORMAT
from polar_assets.study import SETTINGS_FILE, Study
from polar_core.errors import PolarError

DEFAULT_FOLDER = Path("demo")
CORPUS = "synthetic_comments.jsonl"
INTRODUCTION = (
    f"This debate is synthetic. Each month {N_USERS} users write {N_REPLIES} replies, and from "
    f"{SPLIT} they are split into two camps. polar sees only the text."
)


def demo_study(folder: Path) -> Study:
    """Open the demo in ``folder``, and make it first if it is not there."""
    if not (folder / SETTINGS_FILE).exists():
        with replacing(folder / CORPUS) as partial:
            lines = (json.dumps(post) + "\n" for post in fabricate_debate(seed=0))
            partial.write_text("".join(lines), encoding="utf-8")
        settings = {
            "format": FORMAT,
            "name": "synthetic demo",
            "synthetic": True,
            "files": [CORPUS],
        }
        write_settings(folder, settings)
    study = Study.open(folder)
    if CORPUS not in [file.path for file in study.settings.files]:
        raise PolarError(f"{folder} holds another study. Name a new folder for the demo.")
    return study
