import shutil

import pytest
from filelock import FileLock

from tests.assets.studies import new_study, run


@pytest.fixture(scope="session")
def finished(tmp_path_factory, worker_id):
    """The small study after an undisturbed run, shared by all workers. Do not change it."""
    root = tmp_path_factory.getbasetemp()
    folder = (root if worker_id == "master" else root.parent) / "finished"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "report.html").exists():
            run(new_study(folder))
    return folder


@pytest.fixture
def study(finished, tmp_path):
    """A copy of the finished study."""
    return shutil.copytree(finished, tmp_path / "study", symlinks=True)


@pytest.fixture
def unrun(finished, tmp_path):
    """The same study, with the same pseudonyms, before its first run."""
    folder = new_study(tmp_path / "unrun")
    shutil.copy(finished / "pseudonym.key", folder)
    return folder
