import bz2
import gzip
import json
import lzma
from datetime import datetime

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from polar_core.errors import PolarError


def long_window_zstd(content):
    parameters = zstandard.ZstdCompressionParameters.from_level(1, window_log=31)
    stream = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    return stream.compress(content) + stream.flush()


PACKERS = {"zst": long_window_zstd, "gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


def comment(number, **fields):
    record = {
        "id": f"c{number}",
        "parent_id": "t3_s1",
        "link_id": "t3_s1",
        "subreddit": "Town",
        "author": f"user{number}",
        "created_utc": 1584185405,
        "body": f"Comment {number}",
    }
    return json.dumps(record | fields).encode() + b"\n"


def comments(count):
    return b"".join(map(comment, range(count)))


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    path = tmp_path_factory.mktemp("dumps") / "RC_2020-03"

    def dump(*parts):
        path.write_bytes(b"".join(parts))
        return path

    return dump


def dropped(rows):
    return {row["drop_reason"]: row["n_records"] for row in rows if row["drop_reason"]}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_joined_archives_are_read_whole_and_cut_ones_refused(pack, dump, read):
    first, second = pack(comments(300)), pack(comment(300))
    assert [row["body"] for row in read(dump(first, second))] == [
        f"Comment {i}" for i in range(301)
    ]
    for content in (first[: len(first) // 2], first[:-1], first + second[:-9]):
        with pytest.raises(PolarError, match="RC_2020-03: the archive is truncated"):
            read(dump(content))


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_a_damaged_archive_is_refused(pack, dump, read):
    packed = pack(comments(300))
    with pytest.raises(PolarError, match="RC_2020-03: the archive is damaged"):
        read(dump(packed[:6], b"\xff" * 40, packed[46:]))


def test_lines_across_block_edges_are_neither_lost_nor_renumbered(dump, read, monkeypatch):
    monkeypatch.setattr("polar_core.sources.archives._BLOCK_BYTES", len(comment(0)))
    monkeypatch.setattr("polar_core.sources.json_lines.BATCH_BYTES", 5000)
    assert len(read(dump(comments(100).rstrip()))) == 100
    with pytest.raises(PolarError, match="line 102: not a whole JSON object"):
        read(dump(comments(100), b"\n", b'{"id": "cut'))


def test_times_and_parents_come_in_several_types(dump, read):
    rows = read(
        dump(
            comment(1, created_utc="1584185405", parent_id="t1_s1"),
            comment(2, created_utc=1584185405.0, parent_id=None),
            comment(3, parent_id=int("c1", 36)),
            comment(4, parent_id=int("s1", 36)),
        )
    )
    assert {row["created_at"] for row in rows} == {datetime(2020, 3, 14, 11, 30, 5)}
    assert [row["parent_id"] for row in rows] == ["t1_s1", "t3_s1", "t1_c1", "t3_s1"]


def test_a_submission_is_its_title_and_its_text_even_far_down_a_file(dump, read):
    common = {"subreddit": "Town", "author": "ann", "created_utc": 1584185405, "title": "Why?"}
    submissions = [common | {"id": "s1", "selftext": text} for text in ("Because.", "[removed]")]
    lines = [json.dumps(submission).encode() + b"\n" for submission in submissions]
    rows = read(dump(comments(2500), *lines))[-2:]
    assert [(row["comment_id"], row["parent_id"], row["body"]) for row in rows] == [
        ("t3_s1", None, "Why?\n\nBecause."),
        ("t3_s1", None, "Why?"),
    ]


def test_lone_surrogates_and_nul_characters_are_mended(dump, read):
    bare_nul = comment(2, body="a?b").replace(b"?", b"\0")
    rows = read(
        dump(b"\xef\xbb\xbf", comment(0, body="a\ud83d 😀"), comment(1, body="a\0b"), bare_nul)
    )
    assert [row["body"] for row in rows] == ["a\ufffd 😀", "ab", "ab"]


def test_the_filter_goes_by_the_field_and_not_by_mentions(dump, read):
    path = dump(
        comment(0, subreddit="TOWN"),
        comment(1, subreddit="Other", body='"subreddit": "Town"'),
        comment(2, subreddit="Township"),
        comment(3, subreddit="Café"),
    )
    rows = read(path, communities=("town",))
    assert (rows[0]["body"], dropped(rows)) == ("Comment 0", {"other_community": 3})
    assert read(path, communities=("café",))[0]["body"] == "Comment 3"


@pytest.mark.parametrize("communities", [(), ("Elsewhere",)])
def test_one_broken_line_in_a_thousand_is_counted_and_more_stop_the_run(communities, dump, read):
    broken = comment(0)[:30] + b"\n"
    assert dropped(read(dump(broken, comments(999)), communities=communities))["malformed"] == 1
    with pytest.raises(PolarError, match=r"(?s)RC_2020-03, line 999: .*1 of the 999 records"):
        read(dump(comments(998), broken), communities=communities)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)
fields = st.sampled_from(
    ["id", "parent_id", "link_id", "subreddit", "author", "created_utc", "body"]
)
odd_lines = st.one_of(
    st.dictionaries(fields, values).map(lambda changes: comment(0, **changes)),
    st.binary(min_size=1).map(lambda junk: b"{" + junk.replace(b"\n", b"") + b"\n"),
    values.map(lambda value: json.dumps([value]).encode() + b"\n"),
)


@settings(max_examples=25)
@given(st.lists(odd_lines, min_size=4, max_size=4), st.sampled_from([(), ("Town",)]))
def test_no_line_crashes_the_reader_or_goes_uncounted(dump, read, lines, communities):
    rows = read(dump(comments(4000), *lines), communities=communities, key=b"k")
    assert sum(row["n_records"] for row in rows) == 4004
