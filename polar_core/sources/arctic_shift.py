"""A polite client for the Arctic Shift search API (github.com/ArthurHeitmann/arctic_shift)."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from polar_core.errors import PolarError

Record = dict[str, Any]

FIELDS = {
    "posts": "id,subreddit,author,created_utc,title,selftext",
    "comments": "id,subreddit,author,created_utc,parent_id,link_id,body",
}

_SECONDS_BETWEEN_REQUESTS = 0.5
_LARGEST_LIMIT = 100  # beyond it there is only "auto", which gives 100 to 1,000


class _Transient(Exception):
    """A failure that may not happen again."""


@dataclass(frozen=True)
class Cursor:
    """How far a search has come: all before ``second`` is had, and ``seen`` of that second."""

    second: int
    seen: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    """New records, and where to go on from. ``crowded`` is a second that may be incomplete."""

    records: list[Record]
    cursor: Cursor
    crowded: int | None = None


def second_of(record: Record) -> int:
    return int(float(record["created_utc"]))


class ArcticShift:
    """Searches one subreddit, two requests a second at most and within the server's rate limit."""

    def __init__(
        self, http: httpx.Client, subreddit: str, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._http, self.subreddit, self._sleep = http, subreddit, sleep
        self._limit: int | None = None  # None is "auto"
        self._pause = 0.0

    def pages(self, kind: str, cursor: Cursor, end: int) -> Iterator[Page]:
        """Yield each of the ``kind``'s records from ``cursor`` until ``end`` once, oldest first.

        The API has no cursor of its own, so each request overlaps the last by a second. That is
        right whether the server's ``after`` and ``before`` include their bounds or not.
        """
        while cursor.second < end:
            found, full = self._search(kind, cursor.second - 1, end, "asc")
            if not any(second_of(record) < end for record in found):
                return
            page = _advance(cursor, found, end)
            if not page.records:
                page = self._finish_second(kind, cursor, full)
            cursor = page.cursor
            yield page

    def _finish_second(self, kind: str, cursor: Cursor, full: bool) -> Page:
        """A page held nothing new: it was cut short, or the cursor's second fills a whole page.

        Ask for that second alone, and from its other end if the page was full.
        """
        if full:
            self._limit = None
        order = "desc" if full else "asc"
        found, still_full = self._search(kind, cursor.second - 1, cursor.second + 1, order)
        page = _advance(cursor, found, cursor.second + 1)
        if page.records and not full:
            return page
        ends_meet = any(r["id"] in cursor.seen or second_of(r) < cursor.second for r in found)
        crowded = cursor.second if full and still_full and not ends_meet else None
        return Page(page.records, Cursor(cursor.second + 1), crowded)

    def _search(self, kind: str, after: int, before: int, sort: str) -> tuple[list[Record], bool]:
        """One page of records, and whether it reached the limit."""
        query = {"subreddit": self.subreddit, "after": after, "before": before, "sort": sort}
        retrying = Retrying(
            retry=retry_if_exception_type(_Transient),
            stop=stop_after_attempt(8),
            wait=wait_exponential(multiplier=0.25, max=8),
            sleep=self._sleep,
            reraise=True,
        )
        try:
            found = retrying(self._request, kind, query | {"fields": FIELDS[kind]})
        except _Transient as error:
            raise PolarError(
                f"{self._http.base_url} keeps failing: {error}. Run the same command later: it "
                "goes on where it stopped."
            ) from None
        if any(second_of(record) < after for record in found):
            raise PolarError(f"{self._http.base_url} sent records from before the time asked for.")
        full = len(found) >= (self._limit or _LARGEST_LIMIT)
        if self._limit:  # creep back up after a timeout
            self._limit = self._limit + 10 if self._limit + 10 <= _LARGEST_LIMIT else None
        return found, full

    def _request(self, kind: str, query: dict[str, Any]) -> list[Record]:
        self._sleep(self._pause)
        self._pause = _SECONDS_BETWEEN_REQUESTS
        try:
            response = self._http.get(
                f"api/{kind}/search", params=query | {"limit": self._limit or "auto"}
            )
        except httpx.RequestError as error:
            raise _Transient(str(error).rstrip(".") or type(error).__name__) from None
        self._pause = max(self._pause, _rate_limit_wait(response))
        try:
            reply = dict(response.json())
        except ValueError, TypeError:
            reply = {}
        if response.is_success and isinstance(reply.get("data"), list):
            return reply["data"]
        problem = str(reply.get("error") or f"HTTP {response.status_code} with no data")[:200]
        if any(words in problem.lower() for words in ("timed out", "timeout")):
            self._limit = max(1, self._limit // 2) if self._limit else _LARGEST_LIMIT // 2
        elif response.is_client_error and response.status_code not in (408, 429):
            raise PolarError(
                f"{self._http.base_url} refused the search: {problem}. Check the subreddit's name "
                "and the base URL."
            )
        raise _Transient(problem)


def _advance(cursor: Cursor, found: list[Record], end: int) -> Page:
    """Keep what is new in ``found``, and move the cursor to the last of it."""
    unseen = {r["id"]: r for r in found if r["id"] not in cursor.seen}.values()
    new = sorted((r for r in unseen if cursor.second <= second_of(r) < end), key=second_of)
    second = second_of(new[-1]) if new else cursor.second
    seen = cursor.seen if second == cursor.second else ()
    return Page(new, Cursor(second, (*seen, *(r["id"] for r in new if second_of(r) == second))))


def _rate_limit_wait(response: httpx.Response) -> float:
    """Seconds until the server allows another request."""
    headers = response.headers
    try:
        if response.status_code != 429 and float(headers.get("X-RateLimit-Remaining", 1)) >= 1:
            return 0
        reset = float(headers.get("X-RateLimit-Reset", headers.get("Retry-After", 10)))
    except ValueError:
        return 10
    return reset - time.time() if reset > 1e9 else reset  # a point in time, or a duration
