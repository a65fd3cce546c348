"""Read times from text against a fixed list of spellings, never by guessing."""

from collections.abc import Callable, Iterable

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from polar_core.errors import PolarError
from polar_core.sources.cells import sql

_ORDERS = ("day-first", "month-first")


def with_clock(dates: pa.ChunkedArray, clocks: pa.ChunkedArray) -> pa.ChunkedArray:
    """Join a column of dates and one of times of day."""
    is_bare_date = pc.match_substring_regex(dates, r"^[^:]+[-/. ][^:]+[-/. ][^:]+$")
    joins = pc.and_(is_bare_date, pc.match_substring_regex(clocks, r"^\d\d?:\d\d"))
    return pc.if_else(
        joins.fill_null(False), pc.binary_join_element_wise(dates, clocks, " "), dates
    )


class TimeColumn:
    """Turns one column into UTC timestamps, batch by batch. A time without a zone is in UTC.

    ``03/04/2020`` has two readings. Unless ``date_format`` settles it, the first such date sends
    the reader through ``whole_column()`` to look for dates that have only one.
    """

    def __init__(
        self,
        db: duckdb.DuckDBPyConnection,
        where: str,
        date_format: str | None,
        whole_column: Callable[[], Iterable[pa.ChunkedArray]],
    ) -> None:
        self._db, self._where, self._whole_column = db, where, whole_column
        self._order = date_format if date_format in _ORDERS else None
        self._pattern = None if self._order else date_format
        if self._pattern:
            self._check_pattern(self._pattern)
            if "%d" in self._pattern and "%m" in self._pattern and self._pattern[:2] != "%y":
                self._order = _ORDERS[self._pattern.index("%m") < self._pattern.index("%d")]

    def read(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        """The time of each text, or null where it is empty or fits no spelling.

        Every impossible time is returned as the Unix epoch.
        """
        self._db.register("cells", pa.table({"text": texts, "time": self._parse(texts)}))
        return self._db.sql(sql("impossible_times")).to_arrow_table()[0]

    def _parse(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        times = self._query(sql("plain_dates"), texts)["certain"]
        if self._pattern:
            query = "select try_strptime(text, $1)::timestamp from cells"
            times = pc.coalesce(self._query(query, texts, self._pattern)[0], times)
        unread = pc.and_(times.is_null(), pc.not_equal(texts, ""))
        if not pc.any(unread).as_py():
            return times
        spelled = self._query(sql("spelled_dates"), pc.if_else(unread, texts, None))
        if self._order is None and any(pc.count(spelled[order]).as_py() for order in _ORDERS):
            self._order = self._find_order()
        return pc.coalesce(times, spelled["certain"], spelled[self._order or "certain"])

    def _find_order(self) -> str:
        proofs: dict[str, str] = {}
        year_may_lead = True
        for texts in self._whole_column():
            spelled = self._query(sql("spelled_dates"), texts)
            by_day, by_month = (spelled[order] for order in _ORDERS)
            in_doubt = texts.filter(pc.or_(by_day.is_valid(), by_month.is_valid()))
            year_may_lead &= not pc.any(pc.invert(self._fits_year_first(in_doubt))).as_py()
            for finding, rows in {
                "day-first": pc.and_not(by_day.is_valid(), by_month.is_valid()),
                "month-first": pc.and_not(by_month.is_valid(), by_day.is_valid()),
                "either": pc.not_equal(by_day, by_month),
            }.items():
                if pc.any(rows).as_py():
                    proofs.setdefault(finding, texts.filter(rows)[0].as_py())
        if year_may_lead:
            raise PolarError(
                f"{self._where} is ambiguous: its dates could start with a year of two digits.\n"
                'Set dates.format to "day-first", "month-first" or a pattern such as '
                '"%y-%m-%d %H:%M:%S".'
            )
        proved = [order for order in _ORDERS if order in proofs]
        if len(proved) == 2:
            raise PolarError(
                f"{self._where} mixes day-first dates ({proofs['day-first']}) with month-first "
                f"ones ({proofs['month-first']}). Export it again with one dates.format."
            )
        if not proved and "either" in proofs:
            raise PolarError(
                f"{self._where} is ambiguous: dates such as {proofs['either']} read both day-first "
                'and month-first.\nSet dates.format to "day-first" or "month-first", for example '
                "with --set dates.format=day-first"
            )
        return proved[0] if proved else _ORDERS[0]

    def _fits_year_first(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        query = r"""
            select regexp_matches(text, '^\d\d-\d\d-\d\d($|[ T])')
                and coalesce(try_strptime(text[:8], '%y-%m-%d') <= now()::timestamp, false)
            from cells"""
        return self._query(query, texts)[0]

    def _check_pattern(self, pattern: str) -> None:
        try:
            self._db.execute("select try_strptime('', $1)", [pattern]).fetchall()
            if "%" in pattern:
                return
        except duckdb.Error:
            pass
        raise PolarError(
            f'dates.format is "{pattern}". Use "day-first", "month-first" or a strptime pattern '
            'such as "%d/%m/%Y %H:%M".'
        )

    def _query(self, query: str, texts: pa.ChunkedArray, *parameters: str) -> pa.Table:
        self._db.register("cells", pa.table({"text": texts}))
        return self._db.sql(query, params=parameters).to_arrow_table()
