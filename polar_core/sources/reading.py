"""Read one input file into the ``raw_comments`` table."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from polar_core.sources.cells import connect, sql
from polar_core.sources.columns import Layout, fold, recognise
from polar_core.sources.formats import open_table
from polar_core.sources.options import ReadOptions
from polar_core.sources.pseudonyms import secret_prefix
from polar_core.sources.records import read_records
from polar_core.sources.spans import Span, Spans
from polar_core.sources.table import Tally

RAW_COMMENTS = pa.schema(
    {
        "source": pa.string(),
        "n_records": pa.int64(),
        "drop_reason": pa.string(),
        "community": pa.string(),
        "comment_id": pa.string(),
        "id_is_derived": pa.bool_(),
        "parent_id": pa.string(),
        "thread_id": pa.string(),
        "author": pa.string(),
        "name_hashes": pa.string(),
        "is_bot": pa.bool_(),
        "created_at": pa.timestamp("us"),
        "time_is_borrowed": pa.bool_(),
        "capture_method": pa.string(),
        "has_retrieval_time": pa.bool_(),
        "body": pa.string(),
        "has_text": pa.bool_(),
        "p_disagree": pa.float64(),
        "p_neutral": pa.float64(),
        "p_agree": pa.float64(),
    }
)


@dataclass(frozen=True)
class Summary:
    """What was recognised in a file. Each of ``n_records`` is in a community or in ``dropped``."""

    format: str
    columns: Mapping[str, str]
    n_records: int
    communities: Mapping[str, Span]
    dropped: Mapping[str, int]
    has_stance: bool


def describe(path: Path, community: str, options: ReadOptions) -> Summary:
    """Read a file through without writing anything. Raises what :func:`read_source` would."""
    return _read(path, community, options, lambda records, layout: None)


def read_source(
    path: Path, out: Path, *, name: str, community: str, options: ReadOptions
) -> Summary:
    """Stream a file or a ConvoKit folder into one Parquet file, in bounded memory.

    Authors are replaced by pseudonyms before anything is written. Records that are dropped on the
    way leave one row per reason, with their number, so ``n_records`` sums to the records read.

    Args:
        out: The Parquet file to write. It is removed if reading fails.
        name: What the ``source`` column calls this file.
        community: The community of a file that has no column for it.
    """
    parameters = {
        "source": name,
        "prefix": None if options.key is None else secret_prefix(options.key),
        "bots": ["automoderator", *(bot.lower().removeprefix("u/") for bot in options.bots)],
    }
    try:
        with (
            connect() as db,
            # Dictionaries and statistics of free text would treble the time spent writing.
            pq.ParquetWriter(
                out,
                RAW_COMMENTS,
                use_dictionary=["source", "community", "capture_method"],
                write_statistics=False,
            ) as writer,
        ):

            def write(records: pa.Table, layout: Layout) -> None:
                db.register("records", records)
                flags = {
                    "is_pair_table": layout.kind == "pair table",
                    "has_subreddit": "subreddit" in fold(layout.columns.get("community", "")),
                }
                posts = db.sql(sql("posts"), params=parameters | flags)
                writer.write_table(posts.to_arrow_table().cast(RAW_COMMENTS))

            summary = _read(path, community, options, write)
            counts = [
                {"source": name, "n_records": count, "drop_reason": reason}
                for reason, count in summary.dropped.items()
            ]
            writer.write_table(pa.Table.from_pylist(counts, RAW_COMMENTS))
    except BaseException:
        out.unlink(missing_ok=True)
        raise
    return summary


def _read(
    path: Path, community: str, options: ReadOptions, write: Callable[[pa.Table, Layout], None]
) -> Summary:
    table = open_table(path, options)
    layout = recognise(path, table.names, options.columns)
    is_pair_table = layout.kind == "pair table"
    needed = ("community", "created_at") + (() if is_pair_table else ("comment_id",))
    tally = Tally(table.path, table.unit)
    spans = Spans()
    has_stance = False
    with ThreadPoolExecutor(1) as writer:  # one batch is written while the next is read
        written = writer.submit(lambda: None)
        for records in read_records(table, layout.columns, community, options, tally, needed):
            has_stance |= pc.count(records["p_agree"]).as_py() > 0
            spans.add(records)
            written.result()
            written = writer.submit(write, records, layout)
        written.result()
    plain = table.format in ("CSV", "TSV", "JSON Lines", "Parquet")
    return Summary(
        format=f"{layout.kind} ({table.format})" if plain else table.format,
        columns=layout.columns,
        n_records=tally.n_records,
        communities=spans.result(),
        dropped=dict(+tally.dropped),
        has_stance=has_stance,
    )
