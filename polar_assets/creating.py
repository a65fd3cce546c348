"""``polar init``: recognise the files, and write ``polar.toml``."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from polar_assets.files import replacing
from polar_assets.inputs import Input, find_inputs, study_months, survey_of
from polar_assets.settings import FORMAT, assign, validate
from polar_assets.study import SETTINGS_FILE, Study
from polar_core.errors import PolarError

if TYPE_CHECKING:
    from polar_core.sources.reading import Summary

HEADER = "# A polar study. Paths are relative to this folder. All settings: docs/settings.md\n\n"


def create_study(
    folder: Path, files: list[str], chosen: dict[str, Any], assignments: list[str]
) -> tuple[Study, list[tuple[Input, Summary]]]:
    """Make a study, with what was recognised in each file. On an error nothing is written."""
    if (folder / SETTINGS_FILE).exists():
        raise PolarError(
            f"{folder} is a study already. Edit {folder / SETTINGS_FILE}, or name another folder."
        )
    root = folder.resolve()
    values = {"format": FORMAT, "name": root.name, "files": [_stored(f, root) for f in files]}
    values |= {key: value for key, value in chosen.items() if value}
    for assignment in assignments:
        assign(values, assignment)
    _anchor_paths(values, root)
    study = Study(root, validate(values, "polar init"))
    found = [(file, file.describe()) for file in find_inputs(study)]
    study_months(study, [survey_of(summary) for _, summary in found])
    write_settings(root, values)
    for file, summary in found:
        file.remember(summary)
    return study, found


def write_settings(folder: Path, values: dict[str, Any]) -> None:
    with replacing(folder / SETTINGS_FILE) as partial:
        partial.write_text(HEADER + tomli_w.dumps(values), encoding="utf-8")


def _stored(path: str, root: Path) -> str:
    """A path inside the study moves with it. Any other stays where it is."""
    given = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100
    absolute = given.parent.resolve() / given.name
    return (absolute.relative_to(root) if absolute.is_relative_to(root) else absolute).as_posix()


def _anchor_paths(values: dict[str, Any], root: Path) -> None:
    """On the command line a path starts from the working folder, and in the file from the study."""
    language = validate(values, "polar init").language
    if language.lexicons:
        values["language"]["lexicons"] = [_stored(path, root) for path in language.lexicons]
    for section in ("stance", "language"):
        for key, value in values.get(section, {}).items():
            if key.endswith("model") and Path(value).expanduser().is_dir():
                values[section][key] = _stored(value, root)
