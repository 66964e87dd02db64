"""Read and build JSON by the paths and templates of a dialect."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any


def lookup(value: Any, path: str) -> Any:
    """The value at a dotted path, or None. Some hosts nest JSON inside a string."""
    for key in path.split("."):
        if isinstance(value, str) and value.startswith("{"):
            try:
                value = json.loads(value)
            except (ValueError, RecursionError):
                return None
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.isdigit() and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value


def first(value: Any, paths: Iterable[str], kind: type | tuple[type, ...] = str) -> Any:
    """The first value of type `kind` at one of `paths`, or None."""
    for path in paths:
        found = lookup(value, path)
        if isinstance(found, kind) and found != "":
            return found
    return None


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """`template` with each string `$name` replaced whole, so that no value is read as a template."""
    if isinstance(template, dict):
        return {key: fill(part, values) for key, part in template.items()}
    if isinstance(template, list):
        return [fill(part, values) for part in template]
    if isinstance(template, str) and template.startswith("$"):
        return values.get(template[1:])
    return template


def merge(base: Any, extra: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(extra, dict)):
        return extra
    return {**base, **{key: merge(base.get(key), part) for key, part in extra.items()}}
