"""What the writer and the reader of the expertise index agree on."""

from collections.abc import Iterable

INDEX = "expertise.json"
INDEX_VERSION = 1


def tags(values: Iterable[str]) -> list[str]:
    """Roles, modes, stacks or concerns as they are compared: `Error_Handling, API` is two, in kebab case."""
    words = (word.casefold().replace("_", " ").split() for value in values for word in value.split(","))
    return list(dict.fromkeys("-".join(parts) for parts in words if parts))
