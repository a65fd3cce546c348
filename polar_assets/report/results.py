"""The report's view of a warehouse."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from polar_assets.months import month_range
from polar_assets.report.blocks import Gap
from polar_assets.report.labels import LABELS
from polar_core.analysis.capture import split_by_method

DETAILED_COMMUNITIES = 5


@dataclass(frozen=True, eq=False)
class Results:
    """A whole study."""

    db: DuckDBPyConnection

    def query(self, sql: str, *values: object) -> pd.DataFrame:
        # Through Arrow, a missing count is NaN, and not the pd.NA that matplotlib cannot draw.
        return self.db.sql(sql, params=values).to_arrow_table().to_pandas(date_as_object=False)

    def rows(self, table: str) -> pd.DataFrame:
        return self.query(f"from {table} order by all")

    @cached_property
    def _info(self) -> pd.DataFrame:
        return self.rows("study_info")

    def info(self, kind: str) -> dict[str, str]:
        """The facts of one kind in ``study_info``, by name."""
        rows = self._info[self._info["kind"] == kind]
        return dict(zip(rows["name"], rows["value"], strict=True))

    @cached_property
    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self.info("setting").items()}

    @property
    def name(self) -> str:
        return self.info("study")["name"]

    @cached_property
    def is_synthetic(self) -> bool:
        return json.loads(self.info("study")["synthetic"])

    @cached_property
    def months(self) -> pd.DatetimeIndex:
        """Every month of the study, with or without data."""
        study = self.info("study")
        return pd.DatetimeIndex(month_range(study["first_month"], study["last_month"]))

    @cached_property
    def sizes(self) -> pd.DataFrame:
        """Each community's analysed posts and replies, and the users in those, the busiest first.

        A month is analysed once its replies have their stances.
        """
        return self.query("""
            with pending as (
                select month from unpublished_months where table_name = 'stance_edges'
            ),
            posts as (
                select community,
                    count(*) filter (has_language and month not in (from pending)) as n_posts
                from comments group by all
            ),
            replies as (
                select community, count(*) // 2 as n_replies, count(distinct person) as n_users
                from (select community, unnest([author, parent_author]) as person from stance_edges)
                group by all
            )
            select community, n_posts,
                coalesce(n_replies, 0) as n_replies, coalesce(n_users, 0) as n_users
            from posts left join replies using (community)
            order by n_replies desc, community
        """)

    @cached_property
    def analysed_months(self) -> list[str]:
        """The months that have an analysed reply, as ``YYYY-MM``."""
        query = "select distinct strftime(month, '%Y-%m') as month from stance_edges order by month"
        return self.query(query)["month"].tolist()

    @cached_property
    def n_usable_replies(self) -> int:
        """The number of usable replies in the study's months, analysed or not."""
        return int(self.query("select count(*) as n from reply_pairs")["n"].item())

    @cached_property
    def detailed(self) -> list[Community]:
        """The communities that get a chapter each."""
        sizes = self.sizes.head(DETAILED_COMMUNITIES)
        return [Community(self, row.community, row.n_replies) for row in sizes.itertuples()]

    @cached_property
    def unpublished(self) -> pd.DataFrame:
        return self.rows("unpublished_months")

    def gap(self, title: str, table: str, reason: str) -> Gap:
        """Explain an empty table: by ``reason``, unless the warehouse leaves the table out."""
        left_out = self.unpublished.loc[self.unpublished["table_name"] == table, "reason"]
        if left_out.empty:
            return Gap(title, reason)
        why = ", ".join(LABELS[name] for name in sorted(set(left_out)))
        return Gap(title, f"The warehouse leaves out {table} ({why}).")


@dataclass(frozen=True, eq=False)
class Community:
    """One community's rows."""

    study: Results
    name: str
    n_replies: int
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        """The rows of a small table that have the wanted values."""
        if table not in self._tables:
            query = f"from {table} where community = ? order by all"
            self._tables[table] = self.study.query(query, self.name)
        return where(self._tables[table], **wanted)

    @property
    def capture_changes(self) -> list[pd.Timestamp]:
        """The first month of each capture method but the earliest."""
        return [
            period["month"].iloc[0] for period in split_by_method(self.rows("capture_methods"))[1:]
        ]

    def monthly(self, table: str, **wanted: object) -> pd.DataFrame:
        """One row for each of the study's months, so that a missing month breaks a line."""
        return self.rows(table, **wanted).set_index("month").reindex(self.study.months)


def where(rows: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    for column, value in wanted.items():
        rows = rows[rows[column] == value]
    return rows


def side_by_side(rows: pd.DataFrame, keys: list[str], by: str, values: list[str]) -> pd.DataFrame:
    """One row for each key, with a column ``<name>_<value>`` for each name in ``by``."""
    wide = rows.pivot(index=keys, columns=by, values=values)
    return wide.set_axis([f"{name}_{value}" for value, name in wide.columns], axis=1).reset_index()
