"""The names that stand for authors in a study."""

from collections.abc import Collection, Sequence
from hashlib import sha256

import pyarrow as pa

from polar_core.sources.cells import connect


def find_author_names(
    words: Sequence[str], name_hashes: Collection[str], key: bytes | None
) -> set[str]:
    """The ``words`` that spell an author's name, or have a hyphenated part that does.

    ``name_hashes`` are those of ``author_name_hashes``, made under ``key``.

    >>> words = ["McGregor", "anti-mcgregor", "tax"]
    >>> sorted(find_author_names(words, ["mcgregor"], key=None))
    ['McGregor', 'anti-mcgregor']
    """
    query = """
        select word from (
            select word,
                unnest(string_split(hash_name_forms(replace(word, '-', ' '), $2::varchar), ' '))
                    as name_hash
            from unnest($1::varchar[]) as words(word)
        )
        semi join authors using (name_hash)"""
    with connect() as db:
        db.register("authors", pa.table({"name_hash": pa.array(name_hashes, pa.large_string())}))
        matches = db.execute(query, [words, None if key is None else secret_prefix(key)])
        return {word for (word,) in matches.fetchall()}


def secret_prefix(key: bytes) -> str:
    """128 bits drawn from the key: short, so that it and a name fill a single SHA-256 block."""
    return sha256(key).hexdigest()[:32]
