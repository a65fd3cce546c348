import io

import pandas as pd
import pytest

from tests.assets.studies import polar, query


@pytest.fixture(scope="module")
def brexit(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("brexit") / "brexit"
    polar(
        *("init", folder, data / "debagreement" / "labeled_pairs.csv", "--community", "r/Brexit"),
        *("--from", "2018-12", "--to", "2021-05", "--set", "stance.source=labels"),
        *("--set", 'language.features=["scalar"]'),
    )
    return folder, polar("run", folder).stdout


def test_scores_match_dense_eigenvalues_and_an_exact_integer_program(brexit, data):
    text = polar("sql", brexit[0], "select * from polarization_scores order by month", "--csv")
    keys = ["month", "weights"]
    found = pd.read_csv(io.StringIO(text.stdout)).set_index(keys).sort_index()
    expected = pd.read_csv(data.parent / "expected" / "brexit_labels.csv").set_index(keys)
    pd.testing.assert_frame_equal(found[expected.columns], expected, rtol=0, atol=1e-6)
    assert found["proved"].all()


def test_no_month_shows_camps_and_all_months_together_show_weak_ones(brexit):
    folder, summary = brexit
    assert query(folder, "from polarization_scores where verdict = 'two_camps'") == []
    whole = query(folder, "select verdict, alignment from period_scores where period = 'all'")
    assert whole == [("two_camps", pytest.approx(0.21, abs=0.12))]
    assert "thin_months" in summary


def test_the_audit_accounts_for_every_row_of_the_file(brexit):
    audit = dict(query(brexit[0], "select reason, n_records from ingest_audit"))
    assert (sum(audit.values()), audit["paired"] + audit["self_reply"]) == (12_888, 4_507)
