"""Writes the manual's two reference pages from the declarations that polar itself reads.

Run it with ``make docs``.
"""

import json
import sys
from pathlib import Path

from polar_assets.settings import fields
from polar_assets.tables import warehouse_tables
from polar_core.sources.options import COLUMN_KEYS

GENERATED = "<!-- Written by `make docs`. Edit {source} instead. -->"


def _row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def schema_page() -> str:
    tables = warehouse_tables().values()
    lines = [
        GENERATED.format(source="the YAML files in dbt_project/models"),
        "# Schema",
        "",
        "The tables of `warehouse.duckdb`. Each of these descriptions is also a comment in the",
        "warehouse. A `month` is the first day of a month in UTC, and what could not be estimated",
        "is NULL.",
        "",
        ", ".join(f"[`{table.name}`](#{table.name})" for table in tables),
    ]
    for table in tables:
        lines += ["", f"## {table.name}", "", table.description, ""]
        lines += [_row("Column", "Type", "Meaning"), "|---|---|---|"]
        lines += [_row(f"`{c.name}`", c.type, c.description) for c in table.columns]
    return "\n".join(lines) + "\n"


def settings_page() -> str:
    lines = [
        GENERATED.format(source="polar_assets/settings.py"),
        "# Settings",
        "",
        "A study's settings are in its `polar.toml`. Edit that file, or give",
        "`polar init --set KEY=VALUE`, where the value is TOML or else a plain string. After a",
        "change, `polar run` computes again only what depends on it. An unknown key is an error.",
        "",
        "```toml",
        'files = ["dumps/RC_*.zst", "dumps/RS_*.zst"]',
        'communities = ["Brexit"]',
        'from = "2018-12"',
        "",
        "[language]",
        'features = ["toxicity", "scalar"]',
        "```",
        "",
        _row("Key", "Default", "Meaning"),
        "|---|---|---|",
    ]
    for name, field in fields():
        unset = "required" if field.is_required() else "unset" if field.default is None else ""
        lines.append(
            _row(f"`{name}`", unset or f"`{json.dumps(field.default)}`", field.description)
        )
    keys = ", ".join(f"`{key}`" for key in COLUMN_KEYS)
    return "\n".join([*lines, "", f"The keys of `columns` are {keys}."]) + "\n"


PAGES = {"schema.md": schema_page, "settings.md": settings_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(sys.argv[1], file).write_text(page(), encoding="utf-8")
