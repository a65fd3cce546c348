import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from polar_assets.report.layout import place_users
from polar_assets.report.page import write_report
from polar_assets.report.results import where
from polar_assets.report.sections.network import MAX_TIES, MAX_USERS
from polar_core.errors import PolarError
from polar_core.graph.signed_graph import SignedGraph
from tests.assets.report import warehouses
from tests.assets.report.pages import drawn

JULY_2019 = 2019 * 12 + 6


@pytest.mark.parametrize("name", ["alignment", "paper_scores", "language", "forecasts"])
def test_no_line_or_band_crosses_a_missing_month(full, name):
    _, panels = drawn(full, name)
    series = [line for axes in panels for line in axes.lines if line.get_marker() == "o"]
    assert series
    for line in series:
        assert np.isnan(dict(line.get_xydata())[JULY_2019])
    for shape in (path for axes in panels for c in axes.collections for path in c.get_paths()):
        x = shape.vertices[:, 0] if len(shape.vertices) else np.zeros(1)
        assert not x.min() < JULY_2019 < x.max()


def test_the_timeline_draws_the_stored_alignment_and_the_date_of_the_change(full, town):
    _, (axes, *_) = drawn(full, "alignment")
    lines = {line.get_label(): line for line in axes.lines}
    stored = town["polarization_scores"].query("weights == 'continuous'")["alignment_pooled"]
    values = lines["Camps from the other months"].get_ydata()
    assert values[~np.isnan(values)] == pytest.approx(stored.to_numpy())
    assert lines["Date of the change"].get_xdata()[0] == 2020 * 12 - 0.5


def test_the_scatter_plots_pair_each_month_with_itself(full, town):
    _, panels = drawn(full, "language_and_scores")
    test = town["associations"].query("is_primary and target == 'alignment_pooled'")
    x, y = panels[0].collections[0].get_offsets().T
    assert np.corrcoef(x, y)[0, 1] == pytest.approx(
        test.set_index("feature").loc["toxicity_share", "pearson_r"]
    )


def test_the_network_of_a_chosen_month_has_its_users_camps_and_ties(full, town):
    figure, (axes,) = drawn(full, "network", month="2020-05")
    camps = where(town["user_camps"], month="2020-05")["camp"].value_counts()
    scores = where(town["polarization_scores"], month="2020-05", weights="continuous").iloc[0]
    layers = {layer.get_label(): layer for layer in axes.collections}
    assert "2020-05" in figure.title
    assert len(layers["Camp +1"].get_offsets()) == camps[1]
    assert len(layers["Camp −1"].get_offsets()) == camps[-1]
    n_negative = round(scores["negative_share"] * scores["n_edges"])
    assert len(layers["Disagreement"].get_paths()) == n_negative
    assert len(layers["Agreement"].get_paths()) == scores["n_edges"] - n_negative


@pytest.mark.parametrize("month", ["2019-07", "2031-01"])
def test_a_month_without_a_network_is_an_error_and_keeps_the_old_report(full, tmp_path, month):
    (path := tmp_path / "report.html").write_text("old")
    with pytest.raises(PolarError, match=rf"{month} has no network.*2019-01\.\.2020-12"):
        write_report(full, path, month=month)
    assert path.read_text() == "old"


def test_a_large_network_is_cut_down_and_says_so(small, page_of):
    edges = warehouses.replies(pd.Timestamp("2020-01"), n_replies=50_000, n_users=1000)
    small.execute("delete from stance_edges")
    warehouses.insert(small, "stance_edges", edges, community="hamlet")
    figure, (axes,) = drawn(small, "network", month="2020-01")
    assert f"{MAX_USERS} of 1,000 users and {MAX_TIES:,} of" in figure.caption
    assert sum(len(layer.get_paths()) for layer in axes.collections[-2:]) == MAX_TIES
    assert len(page_of(small, month="2020-01").source) < 1_000_000


@pytest.mark.parametrize(("n_hubs", "n_drawn"), [(1, 4), (400, MAX_USERS)])
def test_a_network_is_drawn_even_if_its_busiest_users_never_meet(small, n_hubs, n_drawn):
    ties = [(f"hub{hub}", f"link{hub + step}") for hub in range(n_hubs) for step in (0, 1)]
    ties += [(f"hub{hub}", f"leaf{hub}") for hub in range(n_hubs)]
    edges = warehouses.replies(pd.Timestamp("2020-01"), n_replies=len(ties))
    edges[["author", "parent_author"]] = ties
    small.execute("delete from stance_edges")
    warehouses.insert(small, "stance_edges", edges, community="hamlet")
    figure, (axes,) = drawn(small, "network", month="2020-01")
    assert len(axes.collections[0].get_offsets()) == n_drawn
    assert ("Only a part is drawn" in figure.caption) == (n_hubs > 1)


def test_a_chain_is_laid_out_with_disagreements_twice_as_long():
    chain = SignedGraph.from_edges(["a", "b"], ["b", "c"], [0.3, -0.9])
    assert sorted(pdist(place_users(chain))) == pytest.approx([1, 2, 3], abs=0.02)


@pytest.mark.parametrize("name", ["alignment", "language"])
def test_a_change_of_capture_method_is_marked_on_the_timelines(town, name):
    db = warehouses.complete(town)
    months = pd.date_range("2019-01", "2020-12", freq="MS")
    methods = {"month": months, "capture_method": ["delayed"] * 14 + ["immediate"] * 10}
    warehouses.insert(db, "capture_methods", methods, community="town")
    _, (axes, *_) = drawn(db, name)
    marks = [line.get_xdata()[0] for line in axes.lines if "capture" in line.get_label()]
    assert marks == [2020 * 12 + 1.5]  # between February and March
