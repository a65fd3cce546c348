import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

LONGEST_FILES = {"test_installed.py", "test_ui.py", "test_default_models.py"}


def pytest_collection_modifyitems(items):
    """Start the longest files first, so that the workers finish together."""
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)


@pytest.fixture(scope="session")
def data():
    """The folder of real conversations, labels and graphs."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("POLAR_TEST_DATA", default)).resolve()
    if not folder.is_dir():
        pytest.skip("no test data: point POLAR_TEST_DATA at it")
    return folder
