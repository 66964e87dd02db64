"""Split names into words, across camelCase and snake_case."""

import re

_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def words_of(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]


def tails_of(name: str) -> str:
    """Each run of words up to the end, so that `queryset` and `set` are both prefixes in `RawQuerySet`."""
    words = words_of(name)[:16]
    return " ".join(["".join(words[start:]) for start in range(len(words))])
