"""``polar export``: the part of a warehouse that is safe to share."""

import re
from pathlib import Path
from typing import Literal

import duckdb
import pandas as pd

from polar_assets.escaping import escape_control_characters, write_csv
from polar_assets.files import digest_of, replacing
from polar_assets.querying import add_missing_columns, open_warehouse
from polar_assets.study import Study
from polar_assets.tables import AUTHOR_COLUMNS, warehouse_tables
from polar_core.errors import PolarError

Format = Literal["csv", "parquet"]

# The allowlist. A table that is not named here is never exported.
AGGREGATE_TABLES = (
    *("ablation_effects", "ablation_results", "associations", "camp_counts", "camp_words"),
    *("capture_methods", "check_results", "edge_mechanisms", "feature_importances", "findings"),
    *("forecast_predictions", "forecast_results", "ingest_audit", "input_files"),
    *("language_features", "lexicon_features", "measure_agreement", "mechanism_counts"),
    *("period_scores", "polarization_scores", "pooled_alignment", "stance_attention"),
    *("study_info", "synthetic_benchmarks", "threshold_sweep", "unpublished_months"),
)
PER_USER_TABLES = ("camp_memberships", "user_camps", "user_sides")
ROW_FILTERS = {"camp_words": "is_shareable"}


def export(study: Study, folder: Path, format: Format, per_user: bool, graphs: bool) -> list[Path]:
    """Write aggregate tables and, on request, per-user tables and monthly graphs."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise PolarError(
            f"{folder} is not an empty folder. Name a new one, so that it holds only this export."
        )
    with open_warehouse(study) as db, replacing(folder.resolve()) as partial:
        add_missing_columns(db)
        partial.mkdir()
        for name in (*AGGREGATE_TABLES, *(PER_USER_TABLES if per_user else ())):
            frame = _rows(db, study, _build_query(name))
            if format == "csv":
                write_csv(frame, partial / f"{name}.csv")
            else:
                frame.to_parquet(partial / f"{name}.parquet", index=False)
        if graphs:
            _write_graphs(db, study, partial / "graphs")
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _build_query(name: str) -> str:
    """Select a table's declared columns, and nothing that a user has added to it."""
    columns = warehouse_tables()[name].columns
    selection = ", ".join(f'"{c.name}"::{c.type} as "{c.name}"' for c in columns)
    return f"select {selection} from {name} where {ROW_FILTERS.get(name, 'true')}"


def _rows(db: duckdb.DuckDBPyConnection, study: Study, query: str, *values: object) -> pd.DataFrame:
    frame = db.sql(query, params=values).to_arrow_table().to_pandas(types_mapper=pd.ArrowDtype)
    # Always pseudonyms, and not the study's own: with those, a leak of the warehouse's text could
    # be joined to what was shared.
    for column in AUTHOR_COLUMNS & set(frame.columns):
        names = {name: digest_of(study.key, name)[:16] for name in frame[column].unique()}
        frame[column] = frame[column].map(names)
    # The warehouse's row order could follow real names or the time of each user's first reply.
    keys = [key for key in ("community", "month", "author") if key in frame]
    return frame.sort_values(keys, ignore_index=True) if "author" in keys else frame


def _write_graphs(db: duckdb.DuckDBPyConnection, study: Study, folder: Path) -> None:
    import networkx as nx

    from polar_core.graph.replies import reply_graph

    folder.mkdir()
    where = "where community = ? and month = ?"
    months = db.sql("select distinct community, month from stance_edges order by all").fetchall()
    numbers = {name: n for n, name in enumerate(dict.fromkeys(name for name, _ in months), 1)}
    for community, month in months:
        replies = _rows(db, study, f"from stance_edges {where}", community, month)
        found = reply_graph(replies, "continuous").to_networkx()
        graph = nx.Graph(community=escape_control_characters(community), month=f"{month:%Y-%m}")
        graph.add_nodes_from(sorted(found))
        # Gephi's layouts need a positive weight, so the sign is a column of its own.
        for u, v, w in sorted((*sorted(ends), w) for *ends, w in found.edges(data="weight")):
            graph.add_edge(u, v, weight=abs(w), sign=1 if w > 0 else -1, signed_weight=w)
        camps = _rows(db, study, f"select author, camp from user_camps {where}", community, month)
        nx.set_node_attributes(
            graph, dict(zip(camps["author"], camps["camp"].tolist(), strict=True)), "camp"
        )
        label = re.sub(r"\W+", "_", community)[:40]  # of up to four bytes each, in a limit of 255
        nx.write_graphml(graph, folder / f"{numbers[community]}_{label}_{month:%Y-%m}.graphml")
