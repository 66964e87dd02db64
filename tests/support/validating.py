"""Read what `rolecast validate` answers, and find the outside tools that its tests use."""

import os
import shutil

import pytest

from support.project import REPOSITORY, Project

ROLE = "---\ndescription: Finds faults\n---\nReview the change.\n"


def small(project, **values):
    return project.manifest(**values).source({"roles/critic.md": ROLE})


def found(project, *args, expect=1, **options):
    """The place and code of each error."""
    answer = project.json("validate", *args, expect=expect, **options)
    return [(one["path"], one["line"], one["code"]) for one in answer["errors"]]


def verdicts(project, *args, key="status", **options):
    return {one["name"]: one[key] for one in project.json("validate", *args, **options)["checks"]}


def tool(name):
    folder = os.environ.get("ROLECAST_TOOL_BIN")
    path = shutil.which(name, path=folder)
    assert path or not folder, f"{name} is not in {folder}"
    return path or pytest.skip(f"{name} is not installed")


def published(folder):
    """What an install needs of this checkout, as a git repository with the tag `v0`."""
    for name in ("compiler", "hosts", "schemas", "source"):
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml"):
        if (REPOSITORY / name).exists():
            shutil.copy(REPOSITORY / name, folder)
    copy = Project(folder)
    copy.commit()
    copy.git("tag", "v0")
    return copy


def pip_settings():
    """The user's own index and cache, which a scratch home would hide from pip."""
    kept = ("PIP_", "SSL_CERT_", "REQUESTS_CA_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "XDG_")
    settings = {key: value for key, value in os.environ.items() if key.upper().startswith(kept)}
    homes = {"XDG_CONFIG_HOME": "~/.config", "XDG_CACHE_HOME": "~/.cache"}
    return {key: os.path.expanduser(path) for key, path in homes.items()} | settings
