"""Recognise a table's columns, and from them what kind of table it is."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from polar_core.errors import PolarError
from polar_core.sources.options import USUAL_NAMES
from polar_core.text.weight import PROBABILITIES

_NAME = re.compile(r"[^\W\d][\w ()/#.-]{0,30}|")
_MEANINGS = {
    "comment_id": "the comment's id",
    "parent_id": "the parent comment",
    "author": "the author",
    "created_at": "the time",
    "body": "the text",
    "parent_author": "the parent's author",
    "parent_body": "the parent's text",
} | {key: f"{key}, though there are other probabilities" for key in PROBABILITIES}


@dataclass(frozen=True)
class Layout:
    """What a table's rows are, and the table's own name for each column that polar reads."""

    kind: str
    columns: Mapping[str, str]


def fold(name: str) -> str:
    """Reduce a column name to what survives retyping.

    >>> fold(" Parent-ID ")
    'parentid'
    """
    return re.sub(r"[\W_]+", "", name).casefold()


def match_columns(names: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Map polar's column keys to a table's names: the user's choice first, then the usual names.

    A choice that this table lacks is passed over, since it may be meant for another file.

    >>> match_columns(["ID", "Text", "re"], {"parent_id": "re"})
    {'comment_id': 'ID', 'parent_id': 're', 'body': 'Text'}
    """
    free = {fold(name): name for name in reversed(names) if fold(name)}
    found = {key: free[fold(name)] for key, name in chosen.items() if fold(name) in free}
    for name in found.values():
        free.pop(fold(name), None)
    for key, usual in USUAL_NAMES.items():
        match = next((free[name] for name in map(fold, usual) if name in free), None)
        if match and chosen.get(key) != "":
            found.setdefault(key, match)
    if fold(found.get("created_at", "")) != "date" and "clock" not in chosen:
        found.pop("clock", None)
    if found.get("author_name") == found.get("author"):
        found.pop("author_name", None)
    return {key: found[key] for key in USUAL_NAMES if key in found}


def recognise(path: Path, names: Sequence[str], chosen: Mapping[str, str]) -> Layout:
    """Tell a comment table from a pair table and from submissions, and check that it is whole."""
    columns = match_columns(names, chosen)
    has_ids = "comment_id" in columns and "parent_id" in columns
    needed = ["author", "created_at"] if "exact_time" not in columns else ["author"]
    if "parent_body" in columns and ("parent_author" in columns or not has_ids):
        kind, needed = "pair table", ["body", *needed, "parent_author"]
        unused = ["title", "selftext"]
        # Both authors of a pair must be given alike: by name, or by id.
        by_name = not fold(columns.get("parent_author", "")).endswith("id")
        by_id = fold(columns.get("author", "")).endswith("id") or "author_name" in chosen
        if (
            by_name
            and by_id
            and "author" not in chosen
            and columns.keys() >= {"author", "author_name"}
        ):
            columns["author"] = columns["author_name"]
    else:
        unused = ["parent_author", "parent_body", "parent_created_at"]
        if columns.keys() & {"title", "selftext"} and _has_no_parents(columns):
            if "selftext" not in columns and "body" in columns:
                columns["selftext"] = columns.pop("body")
            kind, needed = "submission table", ["comment_id", *needed]
        else:
            kind, needed = "comment table", ["comment_id", "parent_id", *needed, "body"]
    require(path, names, columns, needed, chosen)
    return Layout(kind, {key: name for key, name in columns.items() if key not in unused})


def _has_no_parents(columns: Mapping[str, str]) -> bool:
    """Comments whose parent column is not recognised can have a title too, but name a thread."""
    return "parent_id" not in columns and not columns.keys() >= {"body", "thread_id"}


def require(
    path: Path,
    names: Sequence[str],
    columns: Mapping[str, str],
    needed: Collection[str],
    chosen: Mapping[str, str],
) -> None:
    """Raise unless ``columns`` has the needed keys, and all of the probabilities or none."""
    if columns.keys() & PROBABILITIES:
        needed = [*needed, *PROBABILITIES]
    key = next((key for key in needed if key not in columns), None)
    if key is None:
        return
    # With no header, the "names" are a comment and its author, and must stay out of the message.
    # So must the keys of a JSON object that lists users.
    are_names = all(map(_NAME.fullmatch, map(str.strip, names))) and (
        columns or "." not in "".join(names)
    )
    if len(columns) < 3 and not are_names:
        raise PolarError(
            f"{path}: not a table of comments: no row names columns such as id, parent_id, "
            "author, created_at and body.\nAdd a header, or name the columns under [columns] "
            "in polar.toml."
        )
    found = ", ".join(name.strip() for name in names if name.strip())
    if chosen.get(key):
        raise PolarError(f'{path}: no column "{chosen[key]}" (columns.{key}). Found: {found}.')
    spare = [name.strip() for name in names if name.strip() and name not in columns.values()]
    raise PolarError(
        f"{path}: no column for {_MEANINGS[key]}. Found: {found}.\n"
        f'Name it in polar.toml, for example: [columns] {key} = "{(spare or ["NAME"])[0]}"'
    )
