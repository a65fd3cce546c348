"""The tables' schemas and column meanings, read from the dbt YAML files that declare them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml

DBT_PROJECT = Path(__file__).with_name("dbt_project").resolve()

REPEATED_TEXT = {"comments": ["parent_body"], "reply_pairs": ["body", "parent_body"]}
"""Copies of ``comments.body`` that save the scorers a join. The warehouse holds each text once."""

POST_COLUMNS = {"comment_id", "parent_id", "thread_id", "created_at", "body", "parent_body"}
"""Each is enough to find a post, and so its author, in a public dump."""

AUTHOR_COLUMNS = {"author", "parent_author"}


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]


@cache
def _declarations(layer: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for path in sorted((DBT_PROJECT / "models" / layer).glob("*.yml")):
        document = yaml.load(path.read_bytes(), Loader=yaml.CSafeLoader)
        sourced = [table for source in document.get("sources", []) for table in source["tables"]]
        found |= {table["name"]: table for table in [*sourced, *document.get("models", [])]}
    return found


def _meta(declaration: dict[str, Any]) -> dict[str, Any]:
    return declaration.get("config", {}).get("meta", {})


def _table(declaration: dict[str, Any]) -> Table:
    # A mart lists only its new columns, and names the lake tables whose columns it carries.
    parents = [lake_table(name) for name in _meta(declaration).get("extends", [])]
    columns = {column.name: column for parent in parents for column in parent.columns}
    for column in declaration.get("columns", []):
        if "data_type" in column:
            meaning = " ".join(column["description"].split())
            columns[column["name"]] = Column(column["name"], column["data_type"].lower(), meaning)
    description = " ".join(declaration["description"].split())
    return Table(declaration["name"], description, tuple(columns.values()))


@cache
def lake_table(name: str) -> Table:
    """A table that a Python asset or a staging model writes to the lake."""
    return _table((_declarations("lake") | _declarations("staging"))[name])


@cache
def marts() -> dict[str, Table]:
    return {name: _table(declaration) for name, declaration in _declarations("marts").items()}


def mart_sources(name: str) -> list[str]:
    """The lake tables that a mart is made from."""
    meta = _meta(_declarations("marts")[name])
    return [*meta.get("extends", []), *meta.get("reads", [])]


@cache
def warehouse_tables() -> dict[str, Table]:
    """Every table that users can query. A mart takes the place of the lake table of its name."""
    names = {*_declarations("lake"), "comments", "reply_pairs", "ingest_audit", "capture_methods"}
    tables = {name: lake_table(name) for name in names - {"raw_comments", "selection"}}
    for name, repeated in REPEATED_TEXT.items():
        kept = tuple(column for column in tables[name].columns if column.name not in repeated)
        tables[name] = replace(tables[name], columns=kept)
    return dict(sorted((tables | marts()).items()))
