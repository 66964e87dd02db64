import os
import tarfile
from pathlib import Path

import pytest

from support.project import Project


def pytest_collection_modifyitems(items):
    """The hosts have races of their own on a busy machine. The summary lists each rerun."""
    for item in items:
        if item.get_closest_marker("hosts"):
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture
def project(tmp_path):
    """An empty folder, with a space in its path and a scratch home beside it."""
    return Project(tmp_path / "my project")


@pytest.fixture
def corpus(tmp_path):
    """Unpack `library` or `repos` from the folder that ROLECAST_CORPUS names."""

    def unpack(name):
        folder = os.environ.get("ROLECAST_CORPUS")
        if not folder:
            pytest.skip("ROLECAST_CORPUS does not name the corpus folder")
        with tarfile.open(Path(folder) / f"{name}.tar.gz") as archive:
            archive.extractall(tmp_path / "corpus", filter="data")
        return tmp_path / "corpus" / name

    return unpack
