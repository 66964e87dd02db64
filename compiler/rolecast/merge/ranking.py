"""Place a rule in a table where the last matching key wins, so that the stricter rule always holds."""

from bisect import bisect_left
from functools import cache
from typing import Any

from rolecast.base.outputs import Entry
from rolecast.merge.claims import ABSENT, Keys, value_at

CATCH_ALL = "*"
# A tool's name is a pattern too, and one that ends in this matches the bare name.
_ALIAS = " *"
_AFTER_ASSIGNMENT = "*=* "
STRICTNESS = {"allow": 0, "ask": 1, "deny": 2}


def is_decision(value: object) -> bool:
    return isinstance(value, str) and value in STRICTNESS


def housed(entry: Entry, data: dict[str, Any]) -> Entry:
    """A rule joins the user's table for its tool. Where the file has none, it goes under an alias.

    A new table under the tool's own name would replace a lone decision in the user-level file, and
    `"bash": "ask"` there would stop asking.
    """
    if not entry.ranked or len(entry.keys) != 3 or value_at(data, entry.keys[:2]) is not ABSENT:
        return entry
    return entry._replace(keys=(entry.keys[0], entry.keys[1] + _ALIAS, entry.keys[2]))


def must_move(data: dict[str, Any], keys: Keys) -> bool:
    """Whether a rule stands under an alias although its tool now has a table."""
    return len(keys) == 3 and keys[1].endswith(_ALIAS) and keys[1].removesuffix(_ALIAS) in data[keys[0]]


@cache
def _ends(pattern: str) -> tuple[str, str]:
    """The fixed text before the first wildcard and after the last."""
    parts = pattern.replace(_AFTER_ASSIGNMENT, "=").replace("?", "*").replace(" *", "*").split("*")
    return parts[0], parts[-1]


def _may_overlap(one: str, other: str) -> bool:
    (head, tail), (other_head, other_tail) = _ends(one), _ends(other)
    heads_agree = head.startswith(other_head) or other_head.startswith(head)
    return heads_agree and (tail.endswith(other_tail) or other_tail.endswith(tail))


class Ranking:
    """One table's rules, sorted by their fixed beginnings so that a rule meets only its neighbours."""

    def __init__(self, table: dict[str, Any]) -> None:
        self.table = table
        self._place = {name: index for index, name in enumerate(table)}
        self._by_head: dict[str, list[str]] = {}
        for name in filter(lambda name: is_decision(table[name]), table):
            self._by_head.setdefault(_ends(name)[0], []).append(name)
        self._heads = sorted(self._by_head)

    def _rivals(self, key: str) -> list[tuple[str, bool]]:
        """The keys that compete with `key`, in order, each with whether it must come after `key`."""
        head, table = _ends(key)[0], self.table
        longer = self._heads[bisect_left(self._heads, head) : bisect_left(self._heads, head + "\U0010ffff")]
        heads = (*(head[:end] for end in range(len(head))), *longer)
        live = 0 if key == CATCH_ALL else self._place.get(CATCH_ALL, 0)
        names = (name for one in heads for name in self._by_head.get(one, ()) if self._place[name] >= live)
        return [
            (name, name != CATCH_ALL and STRICTNESS[table[name]] > STRICTNESS[table[key]])
            for name in sorted(names, key=self._place.__getitem__)
            if table[name] != table[key] and _may_overlap(name, key)
        ]

    def successor(self, key: str) -> str | None:
        """The key before which the rule belongs, or None for the end."""
        return next((name for name, stricter in self._rivals(key) if stricter), None)

    def is_well_placed(self, key: str) -> bool:
        """Whether the rule stands before its stricter rivals, and after the others ahead of those."""
        for name, stricter in self._rivals(key) if is_decision(self.table[key]) else ():
            is_later = self._place[name] > self._place[key]
            if stricter or is_later:
                return stricter and is_later
        return True


def overrider(data: dict[str, Any], keys: Keys) -> str | None:
    """A later and weaker key, one level up, that overrides the whole table of the rule at `keys`."""
    outer, decision = value_at(data, keys[:-2]), value_at(data, keys)
    if len(keys) < 3 or not is_decision(decision):
        return None
    later = list(outer)[list(outer).index(keys[-2]) + 1 :]
    weaker = (
        name for name in later if is_decision(outer[name]) and STRICTNESS[outer[name]] < STRICTNESS[decision]
    )
    return next((name for name in weaker if _may_overlap(name, keys[-2]) and "*" in name), None)
