"""The keys of a JSON Lines file, whose records need not all have the same ones."""

from collections.abc import Collection, Iterator, Mapping
from functools import reduce
from itertools import permutations
from operator import getitem
from typing import Any

from polar_core.sources.columns import fold
from polar_core.sources.options import USUAL_NAMES

type KeyPath = tuple[str, ...]

_COLUMN_KEY_OF = {
    fold(name): key for key, usual in reversed([*USUAL_NAMES.items()]) for name in usual
}


class KeyIndex:
    """The path of each key, and which of the recognised keys are different fields.

    ``column_mapping`` is the setting ``columns``.
    """

    def __init__(self, column_mapping: Mapping[str, str]) -> None:
        self.paths: dict[str, KeyPath] = {}
        self._column_mapping = column_mapping
        names = [
            *column_mapping.values(),
            *(name for usual in USUAL_NAMES.values() for name in usual),
        ]
        self.parent_names = sorted({name.partition(".")[0] for name in names if "." in name})
        self._recognised = set(map(fold, names)) - {""}
        self._distinct_pairs: set[tuple[str, str]] = set()
        self._sample_shapes: set[tuple[str, ...]] = set()

    def add(self, record: dict[str, Any], *, is_sample: bool) -> None:
        """Index a record. Outside the sample only recognised keys are kept, to bound memory."""
        paths = dict(_get_leaves(record))
        if is_sample:
            if tuple(paths) in self._sample_shapes:
                return
            self._sample_shapes.add(tuple(paths))
        recognised = {name: path for name, path in paths.items() if fold(name) in self._recognised}
        if not is_sample:  # a new synonym beside a known key must not replace it as the column
            known = {_COLUMN_KEY_OF.get(fold(name)) for name in paths.keys() & self.paths.keys()}
            paths = {
                name: path
                for name, path in recognised.items()
                if self._is_mapped(fold(name)) or _COLUMN_KEY_OF[fold(name)] not in known
            }
        self.paths.update(paths)
        values = {fold(name): reduce(getitem, path, record) for name, path in recognised.items()}
        self._distinct_pairs.update(
            (a, b)
            for a, b in permutations(values, 2)
            if values[a] is None or values[a] != values[b]
        )

    def get_names(self) -> list[str]:
        """The column names. An object that is null in some records is not one."""
        objects = {path[0] for path in self.paths.values() if len(path) > 1}
        return [name for name in self.paths if name not in objects]

    def get_paths(self, name: str, names_in_use: Collection[str]) -> list[KeyPath]:
        """The paths from which to read the column ``name``, of which the first non-null counts.

        These are its spellings, as in reply-to and reply_to, and then the synonyms that some
        records have in its place, as when a file changes from ``body`` to ``text``.
        """
        if not fold(name):  # it has no letter or digit
            return [self.paths[name]]
        synonyms = [s for s in self._get_synonyms(fold(name)) if s not in map(fold, names_in_use)]
        return [
            self.paths[spelling]
            for folded in (fold(name), *synonyms)
            for spelling in self.get_names()
            if fold(spelling) == folded
        ]

    def get_unseen_names(self) -> list[str]:
        """The names of a stance or of a mapped column that no indexed record has."""
        stance_keys = {"label", "p_agree"} - self._column_mapping.keys()
        names = [name for key in sorted(stance_keys) for name in USUAL_NAMES[key]]
        seen = {"", *map(fold, self.paths)}
        return [name for name in [*names, *self._column_mapping.values()] if fold(name) not in seen]

    def find_unseen_text_key(self, record: dict[str, Any]) -> str | None:
        """A usual name of the text that ``record`` has a value for, and no indexed record has."""
        names = (name for name in record if name not in self.paths and record[name] is not None)
        return next((name for name in names if _COLUMN_KEY_OF.get(fold(name)) == "body"), None)

    def _is_mapped(self, folded_name: str) -> bool:
        return folded_name in map(fold, self._column_mapping.values())

    def _get_synonyms(self, name: str) -> Iterator[str]:
        """The column's other usual names, less those that a record shows to be another field."""
        key = None if self._is_mapped(name) else _COLUMN_KEY_OF.get(name)
        synonyms = dict.fromkeys(map(fold, USUAL_NAMES[key] if key else ()))
        return (synonym for synonym in synonyms if (name, synonym) not in self._distinct_pairs)


def _get_leaves(record: dict[str, Any]) -> Iterator[tuple[str, KeyPath]]:
    """Yield the name and path of each value, down to the second level."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", (key, inner)) for inner in value)
        else:
            yield key, (key,)
