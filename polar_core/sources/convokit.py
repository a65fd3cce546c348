"""ConvoKit corpora (Chang et al., 2020)."""

import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from polar_core.errors import PolarError
from polar_core.sources.json_lines import JsonLines
from polar_core.sources.table import Tally


class ConvoKit(JsonLines):
    """A corpus folder. A conversation's title is put before the text of its first utterance."""

    def __init__(self, folder: Path, column_mapping: Mapping[str, str]) -> None:
        if not (folder / "utterances.jsonl").is_file():
            raise PolarError(
                f"{folder}: a folder, but no ConvoKit corpus: it has no utterances.jsonl. "
                "Name the files in it instead."
            )
        super().__init__(folder / "utterances.jsonl", column_mapping)
        self._keys.paths |= {name: (name,) for name in ("reply-to", "reply_to")}
        self.format = "ConvoKit corpus"

    def batches(
        self, columns: Mapping[str, str], tally: Tally, communities: Collection[str] = ()
    ) -> Iterator[pa.Table]:
        titles = self._titles() if {"comment_id", "body"} <= columns.keys() else {}
        for batch in super().batches(columns, tally, communities):
            if titles:
                title = pa.array(map(titles.get, batch["comment_id"].to_pylist()), pa.string())
                batch = batch.select([key for key in batch.column_names if key != "title"])
                batch = batch.append_column("corpus_title", title)
            yield batch

    def _titles(self) -> dict[str, str]:
        path = self.path.with_name("conversations.json")
        if not path.is_file():
            return {}

        def keep_title(node: dict[str, Any]) -> Any:  # the rest would fill memory in a large corpus
            title = node.get("title", node.get("meta"))
            if isinstance(title, str):
                return title.encode(errors="replace").decode()
            return {key: value for key, value in node.items() if isinstance(value, str)} or None

        try:
            return dict(json.loads(path.read_bytes(), object_hook=keep_title) or {})
        except ValueError, TypeError:
            raise PolarError(f"{path}: not a JSON object. Download the corpus again.") from None
