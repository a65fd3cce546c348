"""JSON Lines files, Reddit dumps among them.

No Python code runs per line. NumPy finds the line ends in a block, a substring search discards the
lines that cannot belong to a wanted community, and DuckDB parses the rest.
"""

import codecs
import json
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polar_core.errors import PolarError
from polar_core.sources.archives import read_blocks
from polar_core.sources.cells import connect
from polar_core.sources.json_keys import KeyIndex
from polar_core.sources.options import ID_KEYS, MAX_RECORD_BYTES
from polar_core.sources.table import BATCH_BYTES, Table, Tally

_SAMPLE_LINES = 2000
_REDDIT_KEYS = ("parent_id", "link_id", "body", "title", "selftext", "retrieved_on")


class JsonLines(Table):
    """One JSON object a line. A nested key is named by its path, as in ``meta.subreddit``."""

    unit = "line"

    def __init__(self, path: Path, column_mapping: Mapping[str, str]) -> None:
        self.path = path
        self._keys = KeyIndex(column_mapping)
        lines = (line.as_py() for block in self._blocks() for line in _bytes(block))
        for line in islice(lines, _SAMPLE_LINES):
            self._keys.add(_load(line) or {}, is_sample=True)
        keys = self._keys.paths.keys()
        if not keys:
            raise PolarError(f"{path}: not JSON Lines: no line holds exactly one JSON object.")
        self.is_dump = keys >= {"subreddit", "created_utc"} and bool(keys & {"link_id", "title"})
        self.format = "Reddit dump" if self.is_dump else "JSON Lines"
        has_more_lines = next(lines, None) is not None
        lines.close()
        if self.is_dump:  # submissions may follow any number of comments, and the reverse
            self._keys.paths.update({key: (key,) for key in _REDDIT_KEYS})
            self.missing_marks = ()  # a dump has its own, and "None" is a Reddit user
        elif has_more_lines:
            self._scan_keys()
        self.names = self._keys.get_names()

    def _scan_keys(self) -> None:
        """Index the keys of the whole file, from one example of each combination of keys."""
        query = """
            select min(line) as first_line from (
                select line, case when whole then try(json_keys(text, $1)) end as keys from lines
            )
            group by keys, if(keys is null, line, null)"""
        objects = ["", *(_pointer((name,)) for name in self._keys.parent_names)]
        with connect() as db:
            for lines in self._candidates(Tally(self.path, self.unit), communities=()):
                firsts = db.register("lines", lines).sql(query, params=[objects]).to_arrow_table()
                examples = _bytes(lines).filter(pc.is_in(lines["line"], firsts["first_line"]))
                for example in examples.to_pylist():
                    self._keys.add(_load(example) or {}, is_sample=False)

    def batches(
        self, columns: Mapping[str, str], tally: Tally, communities: Collection[str] = ()
    ) -> Iterator[pa.Table]:
        names_in_use = [name for key, name in columns.items() if key != "author_name"]
        sources = [
            (key, _pointer(path))
            for key, name in columns.items()
            for path in self._keys.get_paths(name, names_in_use)
        ]
        # A dump is too large for a second pass, so its late keys are detected during this one.
        checks_late_keys = self.is_dump and "body" in columns
        unseen_names = self._keys.get_unseen_names() if checks_late_keys else []
        sources += [(f"unseen {name}", _pointer((name,))) for name in unseen_names]
        pointers = [pointer for _, pointer in sources]
        query = """
            select line, case when whole then try(json_extract_string(text, $1)) end fields
            from lines"""
        with connect() as db:

            def parse(lines: pa.Table) -> pa.Table:
                return db.register("lines", lines).sql(query, params=[pointers]).to_arrow_table()

            for lines in self._candidates(tally, communities):
                parsed = parse(lines)
                refused = parsed["fields"].is_null()
                if pc.any(refused).as_py():
                    mended = parse(_mend(lines.filter(refused), tally))
                    parsed = pa.concat_tables([parsed.drop_null(), mended]).sort_by("line")
                cells: dict[str, pa.ChunkedArray] = {"line": parsed["line"]}
                for position, (key, _) in enumerate(sources):
                    cell = pc.list_element(parsed["fields"], position)
                    cells[key] = pc.coalesce(cells[key], cell) if key in cells else cell
                for name in unseen_names:
                    late_lines = parsed["line"].filter(cells.pop(f"unseen {name}").is_valid())
                    if len(late_lines):
                        raise self._build_late_key_error(name, late_lines[0].as_py())
                if checks_late_keys:
                    self._validate_text_keys(lines, cells)
                for key in columns.keys() & ID_KEYS:
                    cells[key] = _restore_exponents(cells[key], parsed["line"], lines)
                yield pa.table(cells)

    def _validate_text_keys(self, lines: pa.Table, cells: Mapping[str, pa.ChunkedArray]) -> None:
        """Raise if a record with no body and no title has its text under a key that is new."""
        has_no_text = pc.coalesce(cells["body"], cells.get("title", cells["body"])).is_null()
        if not pc.any(has_no_text).as_py():
            return
        suspects = lines.filter(pc.is_in(lines["line"], cells["line"].filter(has_no_text)))
        for line, content in zip(suspects["line"], _bytes(suspects).to_pylist(), strict=True):
            if name := self._keys.find_unseen_text_key(_load(content) or {}):
                raise self._build_late_key_error(name, line.as_py())

    def _build_late_key_error(self, name: str, line: int) -> PolarError:
        return PolarError(
            f'{self.path}, line {line}: the key "{name}" first appears here, but a Reddit dump\'s '
            f"keys are those of its first {_SAMPLE_LINES:,} lines. Move this line to the top of "
            "the file."
        )

    def _candidates(self, tally: Tally, communities: Collection[str]) -> Iterator[pa.Table]:
        """Yield batches of lines, less the whole records that name none of the communities."""
        # JSON may escape any other character, and then a search of the bytes would miss it.
        searchable = communities and all(re.fullmatch(r"[\w. -]+", c, re.A) for c in communities)
        pattern = "(?i)" + "|".join(map(re.escape, communities))
        held: list[pa.RecordBatch] = []
        size = 0
        for block in self._blocks():
            if searchable:
                named = pc.match_substring_regex(_bytes(block), pattern)
                kept = block.filter(pc.or_(named, pc.invert(block["whole"])))
                tally.dropped["other_community"] += len(block) - len(kept)
                block = kept
            held.append(block)
            size += block.nbytes
            if size > BATCH_BYTES or len(held) > 500:
                yield pa.Table.from_batches(held)
                held, size = [], 0
        if held:
            yield pa.Table.from_batches(held)

    def _blocks(self) -> Iterator[pa.RecordBatch]:
        """Yield ``line``, ``text`` and ``whole``, which is true of a line that braces enclose."""
        first = 1
        for data in read_blocks(self.path):
            if first == 1 and data[:3] == codecs.BOM_UTF8:
                data = data[3:]
            content = np.frombuffer(data, np.uint8)
            ends = np.flatnonzero(content == ord("\n"))
            offsets = np.concatenate([[0], ends + 1], dtype=np.int32)
            if (sizes := np.diff(offsets)).max() > MAX_RECORD_BYTES:
                raise Tally(self.path, self.unit).oversized(first + int(sizes.argmax()))
            last = content[ends - 1 - (content[ends - 1] == ord("\r"))]
            buffers = [None, pa.py_buffer(offsets), data]
            yield pa.record_batch(
                {
                    "line": pa.arange(first, first + len(ends)),
                    "text": pa.Array.from_buffers(pa.string(), len(ends), buffers),
                    "whole": (content[offsets[:-1]] == ord("{")) & (last == ord("}")),
                }
            )
            first += len(ends)


def _bytes(lines: pa.RecordBatch | pa.Table) -> pa.Array | pa.ChunkedArray:
    """The lines as bytes. They are typed as text unchecked, since the JSON parser checks them."""
    return lines["text"].cast(pa.binary())


def _load(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line, strict=False)
    except ValueError, RecursionError:
        return None
    return record if isinstance(record, dict) else None


def _restore_exponents(
    ids: pa.ChunkedArray, line_numbers: pa.ChunkedArray, lines: pa.Table
) -> pa.ChunkedArray:
    """Give the long ids that the file writes with an exponent in that notation again.

    The parser prints 1.2346e+15 as 1234600000000000.0, which would pass for an exact id.
    """
    is_long = pc.and_(pc.ends_with(ids, ".0"), pc.greater(pc.binary_length(ids), 13))
    if not pc.any(is_long).as_py():
        return ids
    is_long = pc.and_(is_long, pc.match_substring_regex(ids, r"^-?\d+\.0$"))
    texts = _bytes(lines).take(pc.index_in(line_numbers, lines["line"]))
    rows = zip(ids.to_pylist(), is_long.to_pylist(), texts.to_pylist(), strict=True)
    restored = [
        f"{float(value):e}" if long and value.encode() not in text else value
        for value, long, text in rows
    ]
    return pa.chunked_array([restored], ids.type)


def _pointer(path: tuple[str, ...]) -> str:
    """The JSON pointer (RFC 6901) to a value."""
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path)


def _mend(lines: pa.Table, tally: Tally) -> pa.Table:
    """Rewrite as strict JSON the lines with lone surrogates or bare control characters."""
    mended = []
    for line, content in zip(lines["line"].to_pylist(), _bytes(lines).to_pylist(), strict=True):
        if (record := _load(content)) is not None:
            text = re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(record, ensure_ascii=False))
            mended.append({"line": line, "text": text, "whole": True})
        elif content.strip():
            tally.broken(line, "not a whole JSON object in UTF-8. Mend it or remove it.")
    return pa.Table.from_pylist(mended, schema=lines.schema)
