"""A full disk or a read-only folder loses nothing of the user's."""

import os
import sys

import pytest

from support.validating import small

FILES = {
    "README.md": "<!-- rolecast:fact role-count -->7<!-- /rolecast:fact -->\n" + "Mine.\n" * 50,
    ".pre-commit-config.yaml": "repos: []\n",
    ".gitlab-ci.yml": "stages: [test]\n",
}
WRITERS = pytest.mark.parametrize(
    "command", ["validate docs --fix", "init --pre-commit", "init --ci", "report --html report.html"]
)
FULL_DISK = (
    "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
    "from rolecast.cli.main import run; run()"
)
pytestmark = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX limits and permissions")


@WRITERS
def test_a_full_disk(project, command):
    before = small(project).write(FILES).tree()
    done = project.execute(sys.executable, "-B", "-c", FULL_DISK, *command.split(), expect=1)
    assert "File too large" in done.stderr and "Traceback" not in done.stderr
    assert project.tree() == before


@WRITERS
def test_no_permission(project, command):
    if os.geteuid() == 0:
        pytest.skip("root may write anywhere")
    before = small(project).write(FILES).tree()
    project.root.chmod(0o555)
    try:
        assert "Permission denied" in project.run(*command.split(), expect=1).stderr
    finally:
        project.root.chmod(0o755)
    assert project.tree() == before
