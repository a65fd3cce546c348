"""The shape of the project: which way imports run, what loads early, and the generated docs."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import polar_core as pc
from polar_assets.reference import PAGES

ROOT = Path(__file__).parents[1]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path, node.module


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("polar_core", r"polar_assets|dagster|dbt"),
        ("polar_core/graph", r"polar_core\.(analysis|sources)|torch"),
        ("polar_core/sources", r"polar_core\.(analysis|graph)|torch"),
        ("polar_assets/assets", r"dagster|polar_assets\.(orchestration|cli|ledger)"),
        ("polar_assets/report", r"dagster|polar_assets\.(orchestration|cli|ledger)"),
        ("polar_assets/orchestration", r"polar_assets\.cli"),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    found = list(imports(folder))
    assert found
    assert [(path.name, name) for path, name in found if re.match(forbidden, name)] == []


@pytest.mark.parametrize(
    "code",
    [
        "import polar_core",
        "from polar_assets.cli import app; app(['--help'], standalone_mode=False)",
        "import polar_assets.running, polar_assets.cli.summary",
    ],
)
def test_nothing_heavy_loads_before_it_is_needed(code):
    loaded = (
        "import sys; sys.exit(', '.join({'torch', 'dagster', 'numba'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; {loaded}"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", PAGES)
def test_the_reference_pages_are_up_to_date(name):
    assert (ROOT / "docs" / name).read_text() == PAGES[name](), "run: make docs"


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_citation_and_the_changelog_name_the_current_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == pc.__version__
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)[0] == pc.__version__
