import re

import pandas as pd
import pytest

from polar_assets.report.page import write_report
from polar_assets.tables import warehouse_tables
from polar_core.analysis.association import associations
from tests.assets.report import warehouses


def test_it_opens_with_the_findings_word_for_word(town, full_page):
    places = [full_page.text.index(summary) for summary in town["findings"]["summary"]]
    assert places == sorted(places)
    assert places[-1] < full_page.text.index("Figure 1.")
    assert "Strong evidence" in full_page.text[: places[0]]


def test_it_has_an_equivalent_of_each_result_of_the_paper(full_page):
    matched = set(re.findall(r'class="paper">Guo et al., ([^<]*)', full_page.source))
    figures = {f"Figure {number}" for number in range(2, 8)}
    tables = {f"Table {number}" for number in (1, 2, 5, 6, 7, 8)} | {"Tables 3 and 4"}
    assert figures | tables | {"Appendix D"} <= matched
    assert 'class="gap"' not in full_page.source


def test_it_holds_no_post_and_no_author(full_page):
    assert "secret" not in full_page.source


def test_no_missing_value_is_spelled_out(full_page):
    assert not re.search(r"\b(nan|None|NaT|inf)\b|<NA>", full_page.text)


def test_the_same_rows_in_another_order_give_the_same_bytes(town, full_page, tmp_path):
    reversed_rows = {name: rows[::-1] for name, rows in town.items()}
    write_report(warehouses.complete(reversed_rows), tmp_path / "again.html")
    assert (tmp_path / "again.html").read_bytes() == full_page.path.read_bytes()


def test_the_audit_adds_up_each_reason_over_the_files(full_page):
    assert "What became of the 1,000 records" in full_page.text
    assert [row[:3] for row in full_page.table("ingest_audit")] == [
        ["paired", "900", "90.0%"],
        ["bot", "100", "10.0%"],
    ]


def test_it_says_how_well_each_camp_holds_together(town, full_page):
    whole = town["period_scores"].set_index("period").loc["all"]
    row = full_page.table("camps")[0]
    assert row[0] == "Whole study"
    assert row[5:] == [
        f"{whole['larger_camp_cohesion']:.2f} (25)",
        f"{whole['smaller_camp_cohesion']:.2f} (25)",
        f"−{-whole['agreement_across']:.2f}",
    ]
    assert [row[0] for row in full_page.table("number_of_camps") if "Chosen" in row] == ["2"]
    assert {row[1] for row in full_page.table("distinctive_words")} == {"bridges", "boats"}


def test_words_that_could_be_chance_are_not_called_distinctive(small, page_of):
    insert = "insert into camp_words values ('hamlet', 1, ?, ?, 12, 9, 0.2, 0.5, ?, ?)"
    small.executemany(insert, [(1, "raghunathan", 0.001, False), (2, "taxes", 0.8, True)])
    text = page_of(small).text
    assert "No word shown here sets a side apart" in text
    assert "leaves out 1 that could be names" in text and "raghunathan" not in text
    assert "Words that set each side apart" not in text


def test_the_blurring_total_is_the_sum_of_the_two_blurring_mechanisms(town, full_page):
    rows = town["edge_mechanisms"].query("feature == 'toxicity' and reply_group == 'extreme'")
    n_blurring = rows.loc[~rows["is_aligned"], "n_replies"].sum()
    total = full_page.table("mechanisms_toxicity")[-1]
    assert total[0] == "All that blur"
    assert total[4] == str(n_blurring)
    assert total[5].startswith(f"{n_blurring / rows['n_replies'].sum():.1%}")


def test_the_benchmark_table_averages_the_draws(full_page):
    assert ["Block model", "–", "0.50", "2", *["0.40"] * 3] in full_page.table("benchmarks")


def test_the_methods_name_the_models_revisions_settings_and_seed(full_page):
    methods = full_page.text[full_page.text.index("We analysed") :]
    for task in ("stance", "toxicity", "perplexity"):
        assert f"lab/{task} (revision r-{task})" in methods
    for fact in ("polar 9.8.7", "the seed 41", "199 shuffles", "0.9 or more", "prewhitened"):
        assert fact in methods


def test_two_months_without_language_say_what_could_not_be_estimated(small, page_of):
    text = page_of(small).text
    assert "Language features are switched off" in text
    assert "Rolling forecasts could not be estimated" in text
    assert "No month has an alignment to draw" in text
    assert "do not take them for camps" in text
    assert "prewhitened" not in text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weight", [-0.5, 0.0])
def test_a_study_of_one_reply_has_a_report(page_of, weight):
    reply = warehouses.replies(pd.Timestamp("2020-01"), n_replies=1)
    reply = reply.assign(p_disagree=-1.5 * weight, p_neutral=1 + 1.5 * weight, p_agree=0.0)
    db = warehouses.empty()
    warehouses.add_community(db, "duo", warehouses.analyse([reply.assign(weight=weight)]))
    text = page_of(db).text
    assert "January 2020 · 1 post · 1 usable reply · 2 users" in text
    assert ("It has 2 users and 1 tie" in text) == bool(weight)
    assert not re.search(r"\b(nan|None|NaT|inf)\b", text)


def test_a_constant_feature_is_drawn_and_not_correlated(town, page_of):
    language = town["language_features"].assign(toxicity_share=0.0)
    tests = associations(town["polarization_scores"], language, town["lexicon_features"])
    page = page_of(
        warehouses.complete(town | {"language_features": language, "associations": tests})
    )
    assert page.text.count("No correlation can be computed") == 3
    assert page.table("associations")[0][1:5] == ["Toxic posts", "23", "–", "–"]
    assert "the same in every month" in page.text


def test_a_study_without_posts_says_so(page_of):
    assert "The study holds no posts" in page_of(warehouses.empty()).text


def test_a_run_that_stopped_early_lists_what_it_left_out(hamlet, page_of):
    db = warehouses.empty("2020-01", "2020-03")
    warehouses.add_community(db, "hamlet", {t: hamlet[t] for t in ("comments", "reply_pairs")})
    db.execute("""
        insert into unpublished_months values ('findings', null, 'missing'),
            ('polarization_scores', '2020-01-01', 'stale'),
            ('polarization_scores', '2020-02-01', 'stale')
    """)
    page = page_of(db)
    assert page.text.index("The study is incomplete") < page.text.index("Answers")
    assert "The warehouse leaves out findings (not computed yet)" in page.text
    assert page.table("left_out") == [
        ["not computed yet", "Whole study", "findings"],
        ["out of date", "2020-01..2020-02", "polarization_scores"],
    ]


@pytest.mark.parametrize("kind", ["empty", "null"])
@pytest.mark.parametrize("half", [0, 1])
def test_any_table_may_be_empty_or_hold_no_estimate(town, page_of, kind, half):
    db = warehouses.complete(town)
    kept = {"study_info", "comments", "stance_edges", "synthetic_benchmarks"}
    keys = {"threshold", "fraction"}
    for name in sorted(warehouse_tables().keys() - kept)[half::2]:
        columns = warehouse_tables()[name].columns
        nulls = [f"{c.name} = null" for c in columns if c.type == "double" and c.name not in keys]
        if kind == "empty":
            db.execute(f"delete from {name}")
        elif nulls:
            db.execute(f"update {name} set {', '.join(nulls)}")
    text = page_of(db).text
    assert "could not be estimated" in text
    assert not re.search(r"\b(nan|None|NaT)\b", text)


def test_a_synthetic_study_is_labelled_in_the_title_and_on_its_figures(hamlet, page_of, full_page):
    db = warehouses.empty("2020-01", "2020-02", synthetic=True)
    warehouses.add_community(db, "hamlet", hamlet)
    page = page_of(db)
    assert "<title>trial (synthetic data)" in page.source
    figures = re.findall(r'<figure id="1_hamlet.*?</figure>', page.source, re.DOTALL)
    assert figures and all("Synthetic data" in figure for figure in figures)
    assert "ynthetic data" not in full_page.source


def test_warnings_come_before_the_answers(small, page_of):
    small.execute("""
        insert into check_results values
            ('english', 'comments', false, false, null, 'hamlet: mostly French.'),
            ('replies_kept', 'ingest_audit', false, false, null, 'Add the submissions.'),
            ('stance', 'stance_edges', true, false, '2020-02-01', 'hamlet: a bad sum.');
        update stance_edges set seen_in_training = reply_order < 5;
        insert into camp_counts by name select 'hamlet' community, 3 n_camps, true chosen
    """)
    text = page_of(small).text
    opening = text[: text.index("Answers")]
    assert "Not English. hamlet: mostly French." in opening
    assert "Most replies were lost. Add the submissions." in opening
    assert "The blocking check stance failed in 2020-02. hamlet: a bad sum." in opening
    assert "It saw 10 of the 40 scored replies (25.0%) in training" in opening
    assert "In hamlet, 3 camps predict held-out ties best" in opening


def test_thousands_of_communities_give_a_bounded_page(small, page_of):
    small.execute("""
        insert into comments by name select 'forum' || range as community from range(3000);
        insert into check_results
        select distinct 'english', 'comments', false, false, null, community || ': French.'
        from comments
    """)
    page = page_of(small)
    assert "These are the first 50 of 3,001 rows" in page.text
    assert "The 25 of 3,001 communities with the most replies" in page.text
    assert "not for the number of communities" in page.text
    assert "hamlet: French." in page.text[: page.text.index("Answers")]
    assert page.table("answers")[0][:3] == ["1", "hamlet", "40"]
    assert len(page.source) < 500_000


def test_the_methods_name_only_the_months_that_have_data(full_page):
    assert "(January 2019 to June 2019 and August 2019 to December 2020)" in full_page.text
