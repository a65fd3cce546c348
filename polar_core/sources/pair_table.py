"""Read a table of parent and reply texts, to train or evaluate a stance model on."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from polar_core.errors import PolarError
from polar_core.sources.cells import connect
from polar_core.sources.columns import fold, match_columns, require
from polar_core.sources.formats import open_table
from polar_core.sources.options import ID_KEYS, ReadOptions
from polar_core.sources.records import read_records
from polar_core.sources.table import Table, Tally


def read_pairs(path: Path, options: ReadOptions | None = None) -> pd.DataFrame:
    """Read a pair table whole, in the file's order. It needs only the two texts.

    The frame always has ``parent_body``, ``body``, ``label`` (0, 1 or 2), ``created_at``,
    ``community`` and ``agreement_fraction``, each empty where the file has none. Ids and authors
    follow where the file has them, then its other columns as text. Authors keep their real names.
    Rows with a deleted or empty text are left out.
    """
    options = options or ReadOptions()
    table = open_table(path, options)
    columns = match_columns(table.names, options.columns)
    require(path, table.names, columns, ["parent_body", "body"], options.columns)
    batches = list(read_records(table, columns, "", options, Tally(table.path, table.unit)))
    if not batches:
        raise PolarError(f"{path}: the table has no rows.")
    ids = "".join(f", {key}" for key in ID_KEYS if key in columns)
    with connect() as db:
        db.register("records", pa.concat_tables(batches))
        db.register("others", _other_columns(table, set(columns.values())))
        pairs = db.sql(f"""
            select
                parent_body, body, label, created_at, nullif(community, '') as community,
                as_number(agreement_fraction) as agreement_fraction {ids},
                others.* exclude (line, agreement_fraction)
            from records join others using (line)
            where has_text(parent_body) and has_text(body)
            order by line
        """).to_arrow_table()
    return pairs.to_pandas().astype({"label": "Int64"})


def _other_columns(table: Table, used: set[str]) -> pa.Table:
    """``line``, ``agreement_fraction`` and each column that polar has no use for."""
    names = {
        "agreement_fraction" if fold(name) == "agreementfraction" else name.strip(): name
        for name in table.names
        if name not in used and fold(name) not in ("", "line")
    }
    others = pa.concat_tables(
        table.batches(names | {"_any": table.names[0]}, Tally(table.path, table.unit))
    ).drop_columns("_any")
    if "agreement_fraction" in names:
        return others
    return others.append_column("agreement_fraction", pa.nulls(len(others), pa.string()))
