"""Find where a name is written in code. Nothing is resolved: the match is by name alone."""

from __future__ import annotations

import re

from rolecast.base.errors import RolecastError
from rolecast.runtime.index import sources, syntax
from rolecast.runtime.index.describe import clip
from rolecast.runtime.index.languages import language_of
from rolecast.runtime.index.listing import list_files
from rolecast.runtime.index.lookup import load_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rolecast.runtime.index.languages import Language


def bare_name(typed: str) -> str:
    """The last part of a qualified name or id."""
    return re.split(r"\.|:", re.sub(r"(?<=\w)(@\d+|\(\))$", "", typed))[-1] or typed


def _lines_using(language: Language, content: bytes, word: re.Pattern[bytes]) -> list[int]:
    root = syntax.parse(language, content)
    lines = set()
    for found in word.finditer(content):
        node = root.descendant_for_byte_range(*found.span())
        # A C macro's body is one token, and a Ruby symbol includes its colon.
        if node and (
            node.type == "preproc_arg"
            or (node.type == "simple_symbol" and node.start_byte + 1 == found.start())
            or (node.byte_range == found.span() and not re.search("string|comment|text|literal", node.type))
        ):
            lines.add(content.count(b"\n", 0, found.start()) + 1)
    return sorted(lines)


def _uses(root: str, state: str, path: str, name: str, numbers: list[int]) -> list[dict[str, Any]]:
    file = load_file(root, state, path)
    lines = sources.lines_of(file.content)
    defined_at = {
        next((at for at in range(entry.start, entry.end + 1) if name in lines[at - 1] and at in numbers), 0)
        for entry in file.entries
        if entry.name == name and entry.kind != "impl"
    }
    uses = []
    for number in numbers:
        around = [entry.qualified for entry in file.entries if entry.start <= number <= entry.end]
        uses.append(
            {
                "relative_path": path,
                "line": number,
                "text": clip("".join(lines[number - 1 : number]).strip(), 160),
                "within": around[-1] if around else None,
                "is_definition": number in defined_at,
            }
        )
    return uses


def references(root: str, state: str, name: str, limit: int) -> tuple[list[dict[str, Any]], bool]:
    """Up to `limit` lines that use `name` outside comments and strings, and whether there are more."""
    needle = name.encode()
    word = re.compile(rb"(?<![\w$])" + re.escape(needle) + rb"(?![\w$])")
    uses: list[dict[str, Any]] = []
    for path in list_files(root, state):
        language = language_of(path)
        if not language or language.document or not sources.stamp(f"{root}/{path}"):
            continue
        try:
            content = sources.read_text(root, path, sources.LARGEST_PARSED)
        except (RolecastError, OSError):
            continue
        if needle in content and word.search(content) and not sources.unfit(path, content):
            if numbers := _lines_using(language, content, word):
                uses += _uses(root, state, path, name, numbers[: limit + 1])
            if len(uses) > limit:
                return uses[:limit], True
    return uses, False
