import csv
import xml.etree.ElementTree as ElementTree

import pandas as pd
import pytest

from polar_assets.report.page import export_report
from tests.assets.report import warehouses


@pytest.fixture(scope="module")
def exported(full, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    return {path.name: path for path in export_report(full, folder)}


def test_each_figure_and_table_of_the_page_is_a_file(exported, full_page):
    suffixes = [path.suffix for path in exported.values()]
    assert suffixes.count(".svg") == full_page.source.count("<figure")
    assert suffixes.count(".csv") == full_page.source.count("<table") + 1
    listed = pd.read_csv(exported["captions.csv"])["file"]
    assert sorted([*listed, "captions.csv"]) == sorted(exported)


def test_no_file_holds_a_post_or_an_author(exported):
    assert not [name for name, path in exported.items() if b"secret" in path.read_bytes()]


def test_a_table_keeps_all_its_digits(exported, town):
    written = pd.read_csv(exported["1_town-monthly_alignment.csv"])
    stored = town["polarization_scores"].query("weights == 'continuous'")
    assert written["eigen_sign"].tolist() == pytest.approx(stored["eigen_sign"].tolist(), rel=1e-12)
    assert written["month"][0] == "2019-01-01"
    assert written["n_replies"].dtype == int


def test_pdf_figures_are_the_same_each_time(small, tmp_path):
    first, second = (export_report(small, tmp_path / name, "pdf") for name in "ab")
    figures = [path.read_bytes() for path in first if path.suffix == ".pdf"]
    assert figures and all(figure.startswith(b"%PDF") for figure in figures)
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]


def test_synthetic_tables_say_so(tmp_path):
    export_report(warehouses.empty(synthetic=True), tmp_path)
    assert pd.read_csv(tmp_path / "methods-settings.csv")["synthetic"].all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("figure_format", ["svg", "pdf"])
def test_odd_names_stay_text_in_files_and_their_names(hamlet, tmp_path, figure_format):
    db = warehouses.with_odd_names(hamlet)
    paths = export_report(db, tmp_path / "out", figure_format)
    assert sorted(paths) == sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.parent for path in paths} == {tmp_path / "out"}
    cells = set()
    for path in (path for path in paths if path.suffix == ".csv"):
        with path.open(encoding="utf-8", newline="") as stream:
            cells.update(*csv.reader(stream))
    assert {"'=1+1", "$x^$", "政治の話", "<script>alert(1)</script>"} <= cells
    assert not [cell for cell in cells if cell.startswith("=")]
    if figure_format == "svg":
        texts = ElementTree.parse(tmp_path / "out" / "communities-alignment.svg").getroot()
        names = {text.partition(". ")[2] for text in texts.itertext()}
        assert {"=1+1", "$x^$", "政治の話", "<script>alert(1)</script>"} <= names
