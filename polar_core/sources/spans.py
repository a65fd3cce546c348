"""How many records a file holds of each community and month."""

from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from polar_core.sources.cells import connect


@dataclass(frozen=True)
class Span:
    """How much of one community a file holds. A record with an impossible time has no month."""

    n_records: int
    month_counts: Mapping[str, int]  # by YYYY-MM


class Spans:
    """Running totals per community and month, over batches of records."""

    def __init__(self) -> None:
        self._totals: list[pa.Table] = []

    def add(self, records: pa.Table) -> None:
        rows = {
            "community": records["community"],
            "month": pc.floor_temporal(records["created_at"], unit="month"),
            "n_records": pa.repeat(1, len(records)),
        }
        self._totals.append(_sum_counts([pa.table(rows)]))
        if len(self._totals) > 20:
            self._totals = [_sum_counts(self._totals)]

    def result(self) -> dict[str, Span]:
        """Largest first. Names that differ only in letter case go under the commonest spelling."""
        if not self._totals:
            return {}
        query = """
            with names as (
                select first(community order by n desc, community) as name, sum(n) as total
                from (select community, sum(n_records) as n from totals group by all)
                group by lower(community)
            ),
            months as (
                select lower(community) as folded, strftime(month, '%Y-%m') as month,
                    sum(n_records) as n
                from totals group by all
            )
            select name, total, list((month, n) order by month) filter (month is not null)
            from names join months on folded = lower(name)
            group by all order by total desc, name"""
        with connect() as db:
            rows = db.register("totals", _sum_counts(self._totals)).sql(query).fetchall()
        return {name: Span(total, dict(months or ())) for name, total, months in rows}


def _sum_counts(tables: list[pa.Table]) -> pa.Table:
    groups = pa.concat_tables(tables).group_by(["community", "month"], use_threads=False)
    return groups.aggregate([("n_records", "sum")]).rename_columns({"n_records_sum": "n_records"})
