"""Each check is run through Dagster on broken data or broken code, and must fail."""

import dagster as dg
import numpy as np
import pandas as pd
import pytest
import typer

from polar_assets.assets import checks, stance
from polar_assets.cli import studies as commands
from polar_core.errors import PolarError
from polar_core.graph import monthly, synthetic
from tests.assets.studies import (
    MONTHS,
    change_settings,
    months_in,
    posts,
    query,
    run,
    write_table,
)


def evaluation(folder, asset, check):
    key = dg.AssetCheckKey(dg.AssetKey(asset), check)
    with dg.DagsterInstance.from_config(str(folder / ".polar" / "dagster")) as instance:
        return instance.get_latest_asset_check_evaluation_record(key).evaluation


def test_a_sound_study_passes_every_check(finished):
    assert query(finished, "from check_results where not passed") == []
    assert query(finished, "select count(*) from check_results") == [(9,)]
    assert evaluation(finished, "polarization_scores", "normalization").passed


def test_a_wrong_weight_keeps_its_month_out_and_fails_the_command(unrun, monkeypatch, capsys):
    formula, calls = stance.stance_weight, iter([1, 0.5, 1])
    monkeypatch.setattr(stance, "stance_weight", lambda *p: formula(*p) * next(calls))
    with pytest.raises(typer.Exit) as stopped:
        commands.run(unrun)

    assert stopped.value.exit_code == 1
    assert "The blocking check stance failed in 2020-02" in capsys.readouterr().err
    failed = evaluation(unrun, "stance_edges", "stance")
    assert (failed.passed, failed.metadata["failing_months"].value) == (False, "2020-02")
    for table in ("stance_edges", "polarization_scores", "user_camps"):
        assert months_in(unrun, table) == ["2020-01", "2020-03"]
    assert months_in(unrun, "language_features") == MONTHS
    assert query(unrun, "select distinct month::text, reason from unpublished_months") == [
        ("2020-02-01", "failed_check")
    ]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ((0.2, 0.2, 0.2, 0.0), "do not sum to 1"),
        ((-0.5, 0.0, 1.5, 2.0), "outside 0 to 1"),
        ((np.nan, 0.0, 1.0, 1.0), "missing"),
        ((0.1, 0.5, 0.4, 0.3), "does not follow"),
        ((0.1, 0.5, 0.4, np.nan), "does not follow"),
    ],
)
def test_the_stance_check_names_the_fault(row, fault):
    columns = ["p_disagree", "p_neutral", "p_agree", "weight"]
    sound = (0.1, 0.5, 0.4, 0.15)
    assert checks.stance.function(pd.DataFrame([sound], columns=columns)) == []
    assert fault in checks.stance.function(pd.DataFrame([sound, row], columns=columns))[0]


def test_a_score_that_is_not_normalized_stays_out_of_the_warehouse(study, monkeypatch):
    score = monthly.score_month

    def unnormalized(*args, **kwargs):
        scores = score(*args, **kwargs)
        return scores.assign(eigen_sign=scores["eigen_sign"] * scores["n_edges"])

    monkeypatch.setattr(monthly, "score_month", unnormalized)
    (study / "lake" / "polarization_scores" / "2020-03.parquet").unlink()
    run(study)
    assert not evaluation(study, "polarization_scores", "normalization").passed
    assert months_in(study, "polarization_scores") == ["2020-01", "2020-02"]
    assert months_in(study, "stance_edges") == MONTHS


def test_measures_that_miss_planted_camps_publish_nothing(study, monkeypatch):
    benchmark = synthetic.synthetic_benchmarks

    def blind(seed):
        found = benchmark(seed)
        return found.assign(**dict.fromkeys(found.filter(like="ari"), 0.0))

    monkeypatch.setattr(synthetic, "synthetic_benchmarks", blind)
    (study / "lake" / "synthetic_benchmarks" / "all.parquet").unlink()
    before = (study / "warehouse.duckdb").readlink()
    with pytest.raises(PolarError, match="ari_sanity failed"):
        run(study)
    assert not evaluation(study, "synthetic_benchmarks", "ari_sanity").passed
    assert (study / "warehouse.duckdb").readlink() == before


def test_thin_months_lost_replies_odd_labels_and_another_language_warn_and_block_nothing(study):
    german = "Ich glaube nicht, dass die neue Straßenbahn unserer Stadt wirklich helfen wird"
    orphans = [post | {"parent_id": "gone"} for post in posts("2020-01")[12:]]
    rows = [post | {"body": german, "label": 1} for post in [*posts("2020-01")[:12], *orphans]]
    write_table(study / "thin.csv", rows)
    change_settings(study, files=["thin.csv"])
    run(study)

    warnings = dict(query(study, "select check_name, message from check_results where not passed"))
    assert set(warnings) == {"thin_months", "replies_kept", "english", "label_coding"}
    assert "Add the files of earlier months" in warnings["replies_kept"]
    assert "not English" in (study / "report.html").read_text()
    thin = evaluation(study, "polarization_scores", "thin_months")
    assert (thin.passed, thin.severity) == (False, dg.AssetCheckSeverity.WARN)
    assert query(study, "select distinct n_replies, verdict from polarization_scores") == [
        (11, "too_little_data")
    ]
