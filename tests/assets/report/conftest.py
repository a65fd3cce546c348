import pandas as pd
import pytest

from polar_assets.report.page import write_report
from tests.assets.report import warehouses
from tests.assets.report.pages import Page


@pytest.fixture(scope="session")
def town():
    """The tables of 24 months without July 2019, in which the camps harden in January 2020."""
    months = pd.date_range("2019-01", "2020-12", freq="MS")
    return warehouses.analyse(
        [
            warehouses.replies(month, 200 + 7 * (5 * n % 24), alignment=0.3 if n < 12 else 0.85)
            for n, month in enumerate(months)
            if n != 6
        ]
    )


@pytest.fixture(scope="session")
def hamlet():
    """The tables of two thin months without language features."""
    months = pd.date_range("2020-01", "2020-02", freq="MS")
    return warehouses.analyse([warehouses.replies(m, 20) for m in months], with_language=False)


@pytest.fixture(scope="session")
def full(town):
    """A warehouse in which every table that the report reads has rows. Do not change it."""
    return warehouses.complete(town)


@pytest.fixture(scope="session")
def full_page(full, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(full, path)
    return Page(path)


@pytest.fixture
def small(hamlet):
    db = warehouses.empty("2020-01", "2020-02", language={"features": []})
    warehouses.add_community(db, "hamlet", hamlet)
    return db


@pytest.fixture
def page_of(tmp_path):
    def write(db, **options):
        write_report(db, tmp_path / "report.html", **options)
        return Page(tmp_path / "report.html")

    return write
