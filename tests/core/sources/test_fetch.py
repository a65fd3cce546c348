"""Downloading, against a loopback server that follows the Arctic Shift contract."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
import typer
from typer.testing import CliRunner

from polar_assets.cli.fetch import fetch
from polar_core.errors import PolarError
from polar_core.sources.archives import open_bytes
from polar_core.sources.arctic_shift import ArcticShift
from polar_core.sources.download import download

START, END = 1583020800, 1585699200  # March 2020


def records(prefix, seconds, **fields):
    common = {"subreddit": "Town", "author": "ann"} | fields
    return [{"id": f"{prefix}{i}", "created_utc": s} | common for i, s in enumerate(seconds)]


def comments(seconds):
    return records("c", seconds, parent_id="t3_s1", link_id="t3_s1", body="Hi \ud83d")


class Archive(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        server.queries.append(query)
        status, headers, reply = server.interfere(query) or (200, {}, None)
        if reply is None:
            after, before = int(query["after"]) - server.slack, int(query["before"]) + server.slack
            found = [r for r in server.data[url.path] if after < r["created_utc"] < before]
            limit = 100 if query["limit"] == "auto" else int(query["limit"])
            found = found[:: 1 if query["sort"] == "asc" else -1][: server.shorten(limit)]
            reply = {"data": [{f: r[f] for f in query["fields"].split(",")} for r in found]}
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Archive) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.queries, server.sleeps, server.slack = [], [], 0
        server.interfere = lambda query: None
        server.shorten = lambda limit: limit
        # Seven comments a second, so that pages end in the middle of one.
        seconds = [START - 1, *(START + i // 7 for i in range(350)), END - 1, END]
        server.data = {
            "/api/posts/search": records("s", [START - 1, START, END], title="Hm", selftext=""),
            "/api/comments/search": comments(seconds),
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def get(server, tmp_path):
    def get(name="town.jsonl", end=END, **arguments):
        with httpx.Client(base_url=server.url, trust_env=False) as http:
            api = ArcticShift(http, "Town", sleep=server.sleeps.append)
            return download(api, START, end, tmp_path / name, **arguments)

    return get


def assert_complete(path, server):
    with open_bytes(path) as stream:
        found = [json.loads(line)["id"] for line in stream]
    wanted = [r for kind in server.data.values() for r in kind if START <= r["created_utc"] < END]
    assert sorted(found) == sorted(r["id"] for r in wanted)


@pytest.mark.parametrize("slack", [0, 1], ids=["exclusive bounds", "inclusive bounds"])
@pytest.mark.parametrize("short_every", [None, 2, 3])
def test_every_record_comes_once(slack, short_every, server, get, tmp_path):
    server.slack = slack
    server.shorten = lambda n: 1 if short_every and len(server.queries) % short_every == 0 else n
    assert get().counts == {"posts": 1, "comments": 351}
    assert_complete(tmp_path / "town.jsonl", server)
    assert min(server.sleeps[1:]) >= 0.5


@pytest.mark.parametrize("slack", [0, 1])
def test_a_second_that_overflows_a_page_is_read_from_both_ends(slack, server, get, tmp_path):
    server.slack = slack
    server.data["/api/comments/search"] = comments([START] * 30 + [START + 5] * 150 + [START + 6])
    assert get().crowded == []
    assert_complete(tmp_path / "town.jsonl", server)


def test_a_second_beyond_two_pages_is_reported(server, get):
    server.data["/api/comments/search"] = comments([START + 5] * 250 + [START + 9])
    result = get()
    assert (result.crowded, result.counts["comments"]) == ([START + 5], 201)


@pytest.mark.parametrize("name", ["town.jsonl", "town.zst", "town.gz", "town.bz2", "town.xz"])
def test_interruptions_and_half_written_pages_leave_no_gap_or_repeat(
    name, server, get, tmp_path, read
):
    def interrupt(progress):
        with (tmp_path / f".{name}.fetch" / "records").open("ab") as file:
            file.write(b'{"id": "half a li')
        raise KeyboardInterrupt

    for _ in range(5):
        with pytest.raises(KeyboardInterrupt):
            get(name, report=interrupt)
        assert not (tmp_path / name).exists()
    with pytest.raises(PolarError, match="unfinished download"):
        get(name, end=END + 1)
    get(name)
    assert_complete(tmp_path / name, server)
    assert sum(query["after"] == str(START - 1) for query in server.queries) <= 5
    assert [row["comment_id"] for row in read(tmp_path / name)[:2]] == ["t3_s1", "t1_c1"]


def test_a_finished_file_is_kept_and_another_is_never_overwritten(server, get, tmp_path):
    first, n_queries = get(), len(server.queries)
    assert (get(), len(server.queries)) == (first, n_queries)
    (tmp_path / "mine.jsonl").write_text("precious")
    with pytest.raises(PolarError, match="exists already"):
        get("mine.jsonl")


def test_a_timeout_is_retried_with_a_smaller_limit(server, get, tmp_path):
    timed_out = (422, {}, {"data": None, "error": "Query timed out"})
    server.interfere = lambda q: timed_out if q["limit"] == "auto" or int(q["limit"]) > 25 else None
    get()
    assert [query["limit"] for query in server.queries[:3]] == ["auto", "50", "25"]
    assert_complete(tmp_path / "town.jsonl", server)


def test_the_rate_limit_is_obeyed_and_passing_failures_are_survived(server, get, tmp_path):
    trouble = {
        1: (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "37"}, None),
        3: (429, {"X-RateLimit-Reset": "41"}, {"error": "Too many requests"}),
        5: (502, {}, "Bad gateway"),
        6: (200, {"X-RateLimit-Remaining": "9", "X-RateLimit-Reset": "43"}, None),
    }
    server.interfere = lambda query: trouble.get(len(server.queries))
    get()
    assert [seconds for seconds in server.sleeps if seconds > 8] == [37, 41]
    assert_complete(tmp_path / "town.jsonl", server)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((400, {}, {"error": "Invalid subreddit"}), "refused the search: Invalid subreddit"),
        ((500, {}, {}), "keeps failing: HTTP 500"),
        ((200, {}, {"data": []}), "nothing for r/Town"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_no_file(answer, message, server, get, tmp_path):
    server.interfere = lambda query: answer
    with pytest.raises(PolarError, match=message):
        get()
    assert not (tmp_path / "town.jsonl").exists()


def test_the_command_fetches_whole_months(server, tmp_path, monkeypatch):
    monkeypatch.setattr("polar_core.sources.arctic_shift._SECONDS_BETWEEN_REQUESTS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    app = typer.Typer()
    app.command()(fetch)
    out = tmp_path / "town.jsonl"
    arguments = ["r/Town", "--from", "2020-03", "--to", "2020-03", "--out", str(out)]
    result = CliRunner().invoke(app, [*arguments, "--base-url", server.url])
    assert "1 submissions, 351 comments" in result.stdout
    assert_complete(out, server)
