"""Find the name inside a C or C++ declarator, where it may be nested to any depth."""

from __future__ import annotations

from rolecast.runtime.index.describe import text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node


def declared_name(node: Node, content: bytes) -> tuple[str, str, bool]:
    """The owner (`A` in `A::f`), the name, and whether it names a function rather than a pointer to one."""
    owners: list[str] = []
    is_function = False
    while True:
        kind = node.type
        if kind == "operator_cast":
            return ".".join(owners), text_of(node, content).partition("(")[0].strip(), True
        if kind == "qualified_identifier" and (scope := node.child_by_field_name("scope")):
            owners.append(text_of(scope, content).partition("<")[0])
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        if kind.endswith("_declarator"):
            inner = inner or next((part for part in node.named_children if "modifier" not in part.type), None)
            if kind not in ("parenthesized_declarator", "attributed_declarator"):
                is_function = kind == "function_declarator"
        if inner is None:
            return ".".join(owners), text_of(node, content), is_function
        node = inner
