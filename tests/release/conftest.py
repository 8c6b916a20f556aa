import shutil

import pytest

from tests.support.tools import ROOT, missing, need
from tools import release


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A folder with the release's source."""
    need("git")
    if not release.is_available():
        missing(f"the git history back to the released commit {release.COMMIT}")
    folder = tmp_path_factory.mktemp("release")
    release.extract(folder)
    return folder


@pytest.fixture
def copy(tmp_path):
    """A copy of the source, to plant changes in."""
    for folder in ("cli", "clients/python", "engine", "proto", "service", "tests/release", "tools"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path
