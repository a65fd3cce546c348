"""A study computes exactly what a change makes stale."""

import shutil

import pytest

from polar_assets.assets import ASSETS
from polar_assets.ledger import Ledger
from polar_assets.study import Study
from tests.assets.studies import (
    MONTHS,
    change_settings,
    contents,
    months_in,
    posts,
    query,
    run,
    write_table,
    written,
)


def rewritten_by_a_run(folder, **options):
    before = written(folder)
    run(folder, **options)
    return {part for part, time in written(folder).items() if before.get(part) != time}


def test_a_copy_in_an_awkward_path_has_nothing_to_do_and_then_grows_by_one_month(
    finished, tmp_path, monkeypatch
):
    copy = shutil.copytree(finished, tmp_path / "l'étude [2] a=b")
    assert run(copy) == []

    # Neither the user's dbt variables nor a state directory on another disk may matter.
    for name in ("DBT_TARGET", "DBT_ENGINE_PROFILE", "DBT_TARGET_PATH"):
        monkeypatch.setenv(name, "dev")
    (tmp_path / "other" / "disk").mkdir(parents=True)
    (copy / ".polar").symlink_to(shutil.move(copy / ".polar", tmp_path / "other" / "disk"))
    write_table(copy / "in" / "2020-04.csv", posts("2020-04", community="village"))
    assert {month for _, month in rewritten_by_a_run(copy)} == {"2020-04"}
    counts = "select community, list(n_replies order by month) from polarization_scores"
    assert query(copy, f"{counts} where weights = 'continuous' group by all order by all") == [
        ("town", [150, 150, 150, 0]),
        ("village", [0, 0, 0, 150]),
    ]
    assert len(list((copy / ".polar" / "snapshots").iterdir())) == 1


def test_a_changed_label_touches_only_its_month_and_an_emptied_month_keeps_no_rows(study):
    rows = posts("2020-01")
    rows[5]["label"] = "neutral"
    write_table(study / "in" / "2020-01.csv", rows)
    (study / "in" / "2020-02.csv").unlink()

    changed = rewritten_by_a_run(study)
    assert ("polarization_scores", "2020-01") in changed
    assert ("comment_scores", "2020-01") not in changed
    assert not any(month == "2020-03" for _, month in changed)
    for table in ("comments", "reply_pairs", "stance_edges", "user_camps", "comment_scores"):
        assert months_in(study, table) == ["2020-01", "2020-03"]
    emptied = "select n_replies, eigen_sign, frustration from polarization_scores"
    assert query(study, f"{emptied} where month = '2020-02-01'") == [(0, None, None)] * 2


@pytest.mark.parametrize(
    ("setting", "stale"),
    [
        ({"frustration": {"shuffles": 299}}, {"polarization_scores"}),
        (
            {"frustration": {"method": "greedy"}},
            {"polarization_scores", "user_camps", "ablation_effects"},
        ),
        (
            {"language": {"features": ["scalar"], "toxicity_threshold": 0.8}},
            {"language_features", "mechanism_counts"},
        ),
        ({"compute": {"scheduler": "tcp://127.0.0.1:1"}}, set()),
    ],
)
def test_a_setting_makes_only_its_own_assets_stale(study, setting, stale):
    change_settings(study, **setting)
    ledger = Ledger(Study.open(study))
    assert {a.name for a in ASSETS if a.monthly and ledger.pending(a, MONTHS)} == stale


def test_new_edges_never_stand_beside_old_scores(study):
    write_table(study / "in" / "2020-02.csv", posts("2020-02")[:100])
    run(study, until="stance_edges")
    assert query(study, "select count(*) from stance_edges where month = '2020-02-01'") == [(99,)]
    assert months_in(study, "polarization_scores") == ["2020-01", "2020-03"]
    assert query(study, "from findings") == query(study, "from user_sides") == []
    left_out = query(study, "select table_name, month::text, reason from unpublished_months")
    assert ("polarization_scores", "2020-02-01", "stale") in left_out
    assert ("findings", None, "stale") in left_out


def test_the_order_of_the_months_does_not_matter(unrun, finished):
    assert {month for _, month in rewritten_by_a_run(unrun, months=["2020-03"])} == {"2020-03"}
    assert months_in(unrun, "polarization_scores") == ["2020-03"]
    report = (unrun / "report.html").read_text()
    assert "We analysed 150 of the 450 usable replies from town (March 2020)" in report
    assert "151 posts" in report
    assert {month for _, month in rewritten_by_a_run(unrun)} == {"2020-01", "2020-02"}
    assert contents(unrun) == contents(finished)


def test_a_damaged_file_in_the_lake_is_computed_again(study, finished):
    (study / "lake" / "stance_edges" / "2020-02.parquet").write_bytes(b"damaged")
    assert rewritten_by_a_run(study) == {("stance_edges", "2020-02")}
    assert contents(study) == contents(finished)
