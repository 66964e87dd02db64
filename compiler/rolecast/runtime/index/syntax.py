"""Parse bytes with a language's grammar, and run its query."""

from __future__ import annotations

import re
from functools import cache

import tree_sitter

from rolecast.runtime.index.languages import Language, query_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    Match = tuple[int, dict[str, list[Node]]]

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    module, _, function = language.grammar.partition(".")
    return tree_sitter.Language(getattr(__import__(f"tree_sitter_{module}"), function or "language")())


@cache
def _query(language: Language) -> tree_sitter.Query:
    return tree_sitter.Query(_grammar(language), query_text(language))


def spaces_for(text: bytes) -> bytes:
    """Spaces in place of `text`, so that offsets and line numbers hold."""
    return text.translate(_SPACES)


def parse(language: Language, content: bytes) -> Node:
    return tree_sitter.Parser(_grammar(language)).parse(content).root_node


def parse_leniently(language: Language, content: bytes) -> Node:
    root = parse(language, content)
    if root.has_error and language.blank:
        return parse(language, re.sub(language.blank, lambda found: spaces_for(found[0]), content))
    return root


def matches(language: Language, root: Node) -> list[Match]:
    return tree_sitter.QueryCursor(_query(language)).matches(root)
