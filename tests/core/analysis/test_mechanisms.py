from itertools import combinations
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from polar_core.analysis.mechanisms import edge_mechanisms, mechanism_counts, threshold_sweep
from polar_core.graph.monthly import month_camps

# The camps are a, b, c and x, y, z.
EXAMPLE = [
    *[(u, v, 1.0, 0.0, 0.0) for camp in ("abc", "xyz") for u, v in combinations(camp, 2)],
    *[(u, v, -1.0, 0.0, 0.9) for u, v in ("ax", "ay", "bx", "by", "cz")],
    ("c", "x", -0.8, 0.9, 1.0),  # aligned disagreement
    ("a", "z", 0.2, 0.96, 0.0),  # cross-cutting agreement
    ("b", "a", -0.5, 0.6, 0.0),  # in-group dissent, on an edge that stays positive
    ("a", "c", 0.0, 1.0, 1.0),  # neutral
    ("p", "q", -1.0, 1.0, 1.0),  # outside the largest component
    ("x", "y", 1.0, np.nan, np.nan),  # not scored
]


def group(table, feature, name):
    rows = table[(table.feature == feature) & (table.reply_group == name)]
    return rows.set_index("mechanism")


def test_replies_fall_under_the_mechanisms_worked_out_by_hand(scored_month):
    table = edge_mechanisms(mechanism_counts(*scored_month(EXAMPLE)))
    normal, toxic = group(table, "toxicity", "normal"), group(table, "toxicity", "extreme")
    assert normal.n_replies.to_dict() == {
        "aligned_agreement": 6,
        "aligned_disagreement": 5,
        "cross_cutting_agreement": 0,
        "in_group_dissent": 1,
    }
    assert toxic.share.tolist() == [0, 0.5, 0.5, 0]
    assert toxic.is_aligned.tolist() == [True, True, False, False]
    assert toxic.mean_abs_weight.tolist() == pytest.approx([np.nan, 0.8, 0.2, np.nan], nan_ok=True)
    assert toxic.group_mean_abs_weight.tolist() == [0.5] * 4
    assert group(table, "scalar_intensity", "extreme").n_replies.tolist() == [0, 1, 0, 0]


def test_the_sweep_of_two_months_gives_the_figures_worked_out_by_hand(scored_month):
    months = [mechanism_counts(*scored_month(EXAMPLE, month)) for month in ("2020-01", "2020-02")]
    sweep = threshold_sweep(pd.concat(months)).set_index("threshold")
    assert sweep.n_extreme.to_dict() == {0.5: 6, 0.6: 6, 0.7: 4, 0.8: 4, 0.9: 4, 0.95: 2}
    figures = sweep.loc[0.9, ["blur_extreme", "blur_normal", "lift", "alignment_gap"]]
    assert figures.tolist() == pytest.approx([1 / 2, 1 / 12, 6, 11 / 11.5 - 0.8])
    assert np.isnan(sweep.lift[0.5])  # no normal reply blurs


def test_a_threshold_outside_the_sweep_is_honoured(scored_month):
    counts = mechanism_counts(*scored_month(EXAMPLE), toxicity_threshold=0.55, scalar_threshold=0.8)
    table = edge_mechanisms(counts, toxicity_threshold=0.55)
    assert group(table, "toxicity", "extreme").n_replies.sum() == 3
    assert group(table, "scalar_intensity", "extreme").n_replies.sum() == 6


def aligned(table):
    return table.loc[table.is_aligned, ["share", "share_shuffled"]].sum().tolist()


def test_on_a_tree_shuffled_signs_look_as_aligned_as_the_real_ones(scored_month):
    tree = [(f"u{i}", f"u{i // 3}", (-1) ** i, 0.0, np.nan) for i in range(1, 20)]
    assert aligned(edge_mechanisms(mechanism_counts(*scored_month(tree)))) == pytest.approx([1, 1])


def test_real_camps_stand_well_above_their_shuffles(scored_month):
    rows = [(u, v, (-1) ** (u + v), 0.0, np.nan) for u, v in combinations(range(30), 2)]
    real, shuffled = aligned(edge_mechanisms(mechanism_counts(*scored_month(rows))))
    assert real == pytest.approx(1)
    assert 0.55 < shuffled < 0.7  # about 1/2 + 0.64/√n for a random matrix's leading eigenvector


def test_row_order_and_names_change_no_count(scored_month):
    replies, scores = scored_month(EXAMPLE)
    names = {name: str(-ord(name)) for name in "abcxyzpq"}
    other = replies.replace({"author": names, "parent_author": names}).iloc[::-1]
    pd.testing.assert_frame_equal(
        mechanism_counts(replies, scores), mechanism_counts(other, scores.iloc[::-1])
    )


@pytest.mark.parametrize(
    ("rows", "is_empty"),
    [
        (EXAMPLE, False),
        ([], True),
        ([("a", "b", 0.0, 1.0, 1.0)], True),
        ([("a", "b", 1.0, np.nan, np.nan)], True),
    ],
)
def test_the_tables_have_their_declared_columns(scored_month, declared, rows, is_empty):
    counts = mechanism_counts(*scored_month(rows))
    assert list(counts) == declared("mechanism_counts", ("community", "month"))
    for summarise in (edge_mechanisms, threshold_sweep):
        assert list(summarise(counts)) == declared(summarise.__name__)
        assert summarise(counts).empty == is_empty


def test_the_documented_query_lists_the_exchanges_of_each_mechanism(scored_month):
    page = (Path(__file__).parents[3] / "docs" / "sql.md").read_text(encoding="utf-8")
    page = page.split("## Example exchanges")[1]
    replies, scores = scored_month(EXAMPLE)
    replies["parent_id"] = "parent of " + replies.comment_id
    ids = pd.concat([replies.comment_id, replies.parent_id])
    tables = {
        "stance_edges": replies,
        "comment_scores": scores,
        "comments": pd.DataFrame({"comment_id": ids, "body": ids}),
        "user_camps": month_camps(replies).assign(month=replies.month[0]),
    }
    with duckdb.connect() as database:
        for name, table in tables.items():
            database.register(name, table.assign(community="example"))
        found = database.sql(page.split("```sql")[1].split("```")[0]).df()
    assert found.groupby("mechanism").reply_text.agg(list).to_dict() == {
        "aligned_agreement": ["c0", "c1", "c2"],
        "aligned_disagreement": ["c11", "c10", "c6"],
        "cross_cutting_agreement": ["c12"],
        "in_group_dissent": ["c13"],
    }
    assert (found.parent_text == "parent of " + found.reply_text).all()
