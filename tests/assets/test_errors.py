"""Bad input gets a short message that names the cause, and nothing is lost or half written."""

import gzip
import socket

import pytest
import zstandard

from polar_assets.creating import create_study
from polar_assets.study import Study
from polar_core.errors import PolarError
from tests.assets.studies import change_settings, contents, polar, posts, run, write_table


@pytest.fixture
def comments(tmp_path):
    return write_table(tmp_path / "comments.csv", posts("2020-01"))


@pytest.mark.parametrize(
    ("chosen", "settings", "message"),
    [
        ({"from": "2020-05", "to": "2020-01"}, [], "month range is empty"),
        ({"from": "2021-01"}, [], "the comments run from 2020-01 to 2020-01"),
        ({"to": "2020-13"}, [], "'2020-13' is not a month"),
        ({"communities": ["twon"]}, [], "no community named twon"),
        ({}, ["stance.sorce=labels"], "The nearest known one is stance.source"),
        ({}, ["stanse.source=labels"], "The nearest known one is stance.source"),
        ({}, ["source=labels"], "The nearest known one is stance.source"),
        ({}, ["columns.parent=x"], "The nearest known one is columns.parent_id"),
        ({}, ["columns.author=writer"], "writer"),
        ({}, ["stance.source=guess"], "stance.source is 'guess'"),
        ({}, ["stance.source=labels", 'columns.label=""'], "no input has a label"),
        ({}, ["seed"], "KEY=VALUE"),
        ({}, ["seed=1", "seed.x=1"], "unknown setting seed.x"),
    ],
)
def test_init_refuses_and_writes_nothing(comments, tmp_path, chosen, settings, message):
    with pytest.raises(PolarError, match=message):
        create_study(tmp_path / "new", [str(comments)], chosen, settings)
    assert not (tmp_path / "new").exists()


def test_init_shows_what_it_recognised_and_never_overwrites(comments, tmp_path):
    shown = polar("init", "new", comments.name, "--set", "seed=7", cwd=tmp_path).stdout
    for fact in ("comment table", "parent_id", "town", "151", "2020-01"):
        assert fact in shown
    assert "is a study already" in polar("init", "new", comments, status=1, cwd=tmp_path).stderr
    assert Study.open(tmp_path / "new").settings.seed == 7


def test_a_missing_file_or_study_is_named(tmp_path):
    refused = polar("init", "new", "absent.csv", status=1, cwd=tmp_path)
    assert refused.stderr == f"{tmp_path / 'absent.csv'}: no such input file.\n"
    assert "new is not a study" in polar("run", "new", status=1, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_bad_query_gets_duckdbs_message(finished):
    assert "Referenced column" in polar("sql", finished, "select x from findings", status=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"months": ["2019-12", "2020-01"]}, r"2019-12 lies outside the study"),
        ({"until": "stance_edge"}, "The nearest is stance_edges"),
    ],
)
def test_run_refuses_unknown_months_and_assets(finished, options, message):
    with pytest.raises(PolarError, match=message):
        run(finished, **options)


def test_a_newer_format_is_refused_before_its_settings_are_judged(study):
    change_settings(study, format=2, invented_later=True)
    with pytest.raises(PolarError, match=r"format 2.*Upgrade polar"):
        Study.open(study)


def test_a_model_that_cannot_be_downloaded_is_named(study, tmp_path):
    change_settings(study, language={"features": ["toxicity"]})
    before = contents(study)
    refused = polar("run", study, status=1, HF_HOME=str(tmp_path / "empty"), HF_HUB_OFFLINE="1")
    assert "unitary/toxic-bert" in refused.stderr
    assert contents(study) == before


def test_an_unreachable_scheduler_is_named(study):
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        change_settings(study, compute={"scheduler": address}, seed=1)
        with pytest.raises(PolarError, match=f"No Dask scheduler answers at {address}"):
            run(study)


def test_a_busy_port_is_named(finished):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        refused = polar("ui", finished, "--port", busy.getsockname()[1], status=1)
    assert "Choose another with --port" in refused.stderr


HEADER = "id,parent_id,author,created_at,body\n"
LINE = (
    '{{"id": "c{0}", "parent_id": "t3_a", "author": "a", "created_utc": 1580000000, '
    '"body": "{0}"}}\n'
)
DUMP = "".join(LINE.format(n * 7919) for n in range(5000)).encode()
BAD_FILES = {
    "cut.zst": (zstandard.compress(DUMP)[:-200], "truncated"),
    "cut.jsonl.gz": (gzip.compress(DUMP)[:-200], "truncated"),
    "huge.jsonl": (DUMP + LINE.format("x" * 3_000_000).encode(), "line 5,?001"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not"),
    "dates.csv": (f"{HEADER}1,,a,03/04/2020,hi\n2,1,b,05/04/2020,no\n".encode(), "dates.format"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_and_the_warehouse_stays(study, name):
    content, cause = BAD_FILES[name]
    (study / name).write_bytes(content)
    change_settings(study, files=["in/*.csv", name])
    before = contents(study)
    with pytest.raises(PolarError, match=rf"(?s){name}\W.*{cause}"):
        run(study)
    assert contents(study) == before
    assert not list(study.rglob("*.partial"))
