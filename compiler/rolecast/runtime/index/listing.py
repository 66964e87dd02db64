"""List the files to index: those in a known language that are neither ignored nor Rolecast's own."""

from __future__ import annotations

import os
import subprocess

from rolecast.base.project import RUNTIME, STATE, find_upwards
from rolecast.runtime.index.languages import language_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathspec import GitIgnoreSpec

# Installed dependencies, even where nobody has ignored them yet.
_FOREIGN = frozenset({".git", "node_modules", "site-packages", ".venv"})


def _from_git(root: str) -> list[str]:
    """Tracked and untracked files, with those of nested repositories. Empty when git cannot tell."""
    # A git hook sets these to the outer repository.
    env = {
        key: value
        for key, value in os.environ.items()
        if key not in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    }
    command = [
        "git",
        "-c",
        "core.fsmonitor=false",
        "ls-files",
        "-z",
        "-c",
        "-o",
        "-s",
        "--exclude-standard",
        "-t",
    ]
    try:
        listed = subprocess.run(command, cwd=root, env=env, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return []
    paths = []
    for line in os.fsdecode(listed).split("\0")[:-1]:
        path = line[2:] if line[0] == "?" else line.partition("\t")[2]
        if path.endswith("/") or line.startswith("H 160000 "):
            nested = os.path.join(root, path)
            if os.path.exists(os.path.join(nested, ".git")) and path != "./":
                paths += [f"{path.rstrip('/')}/{inner}" for inner in _from_git(nested)]
        else:
            paths.append(path)
    return paths


def _ignored(path: str, rules: list[tuple[str, GitIgnoreSpec]]) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path[len(folder) :]).include
        if verdict is not None:
            return verdict
    return False


def _ignore_rules(path: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns = []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for line in file.read().splitlines():
            try:
                patterns += GitIgnoreSpec.from_lines([line]).patterns
            except ValueError:  # git passes over a malformed pattern too
                continue
    return GitIgnoreSpec(patterns)


def _from_walk(root: str) -> Iterator[str]:
    """The same for a folder that git does not manage."""
    pending: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [("", [])]
    while pending:
        folder, rules = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(f"{root}/{folder}")}
            if ".gitignore" in entries and entries[".gitignore"].is_file():
                rules = [*rules, (folder, _ignore_rules(entries[".gitignore"].path))]
        except OSError:
            continue
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                if name not in _FOREIGN and not _ignored(f"{folder}{name}/", rules):
                    pending.append((f"{folder}{name}/", rules))
            elif language_of(name) and not _ignored(folder + name, rules):
                yield folder + name


def _own_outputs(root: str) -> set[str]:
    return set()


def list_files(root: str, state: str) -> list[str]:
    paths = (find_upwards(root, ".git") and _from_git(root)) or _from_walk(root)
    own_folders = (
        f"{STATE}/",
        f"{RUNTIME}/",
        os.path.realpath(state).removeprefix(root + os.sep).replace(os.sep, "/") + "/",
    )
    outputs = _own_outputs(root)
    return sorted(
        {
            path
            for path in paths
            if language_of(path)
            and path.isprintable()  # not so for a name that is not valid Unicode
            and not path.startswith(own_folders)
            and path not in outputs
            and _FOREIGN.isdisjoint(path.split("/"))
        }
    )
