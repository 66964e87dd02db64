"""Tell a project's stacks from the files near its top."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

DEPTH = 3  # reaches apps/web/package.json and src/shop/cart.py
FOLDERS_PER_LEVEL = 200
READ_LIMIT = 200_000
# Other people's code and samples say nothing about this project's stack.
_SKIPPED = frozenset(
    ("node_modules", "vendor", "third_party", "venv", "build", "dist", "target", "fixtures", "testdata")
)


def detect_stacks(root: str, signs: list[tuple[str, str]]) -> list[str]:
    """The stacks that show one of their `(stack, sign)` pairs, those nearest the top first."""
    found: list[str] = []
    for files in _levels(root):
        for stack, sign in signs:
            if stack not in found and _shows(files, sign):
                found.append(stack)
    return found


def _levels(root: str) -> Iterator[dict[str, list[str]]]:
    """For each depth, the paths of its files by their name in lower case."""
    folders = [root]
    for _ in range(DEPTH):
        files: dict[str, list[str]] = {}
        below = []
        for folder in sorted(folders)[:FOLDERS_PER_LEVEL]:
            _, subfolders, names = next(os.walk(folder), ("", [], []))
            below += [
                os.path.join(folder, sub) for sub in subfolders if sub[0] != "." and sub not in _SKIPPED
            ]
            for name in names:
                files.setdefault(name.casefold(), []).append(os.path.join(folder, name))
        yield files
        folders = [folder for folder in below if not os.path.islink(folder)]


def _shows(files: dict[str, list[str]], sign: str) -> bool:
    pattern, _, word = sign.casefold().partition(":")
    names = [name for name in files if fnmatchcase(name, pattern)] if "*" in pattern else [pattern]
    return any(not word or _mentions(path, word) for name in names for path in files.get(name, ()))


def _mentions(path: str, word: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        text = file.read(READ_LIMIT).casefold()
    return re.search(rf"(?<![\w-]){re.escape(word.strip())}(?![\w-])", text) is not None
