"""Place a rule in a table where the last matching key wins, so that the stricter rule always holds."""

from typing import Any

from rolecast.merge.claims import Keys, value_at

CATCH_ALL = "*"
_STRICTNESS = {"allow": 0, "ask": 1, "deny": 2}


def is_decision(value: object) -> bool:
    return isinstance(value, str) and value in _STRICTNESS


def _may_overlap(one: str, other: str) -> bool:
    """Whether some text could match both patterns, judged by what stands outside their wildcards."""
    parts = [pattern.replace("?", "*").replace(" *", "*").split("*") for pattern in (one, other)]
    (short, long), (end, longer_end) = (sorted((part[i] for part in parts), key=len) for i in (0, -1))
    return long.startswith(short) and longer_end.endswith(end)


def _rivals(table: dict[str, Any], key: str, decision: str) -> list[tuple[str, bool]]:
    """The keys that compete with `key`, in order, each with whether it must come after `key`."""
    names = list(table)
    live = names[names.index(CATCH_ALL) :] if CATCH_ALL in table and key != CATCH_ALL else names
    return [
        (name, name != CATCH_ALL and _STRICTNESS[table[name]] > _STRICTNESS[decision])
        for name in live
        if is_decision(table[name]) and table[name] != decision and name != key and _may_overlap(name, key)
    ]


def successor(table: dict[str, Any], key: str, decision: str) -> str | None:
    """The key before which the rule belongs, or None for the end."""
    return next((name for name, stricter in _rivals(table, key, decision) if stricter), None)


def is_well_placed(table: dict[str, Any], key: str) -> bool:
    """Whether the rule at `key` stands before the stricter rivals, and after the others ahead of those."""
    if not is_decision(table[key]):
        return True
    place = {name: index for index, name in enumerate(table)}
    for name, stricter in _rivals(table, key, table[key]):
        if stricter or place[name] > place[key]:
            return stricter and place[name] > place[key]
    return True


def overrider(data: dict[str, Any], keys: Keys) -> str | None:
    """A later and weaker key, one level up, that overrides the whole table of the rule at `keys`."""
    outer, decision = value_at(data, keys[:-2]), value_at(data, keys)
    if len(keys) < 3 or not is_decision(decision):
        return None
    later = list(outer)[list(outer).index(keys[-2]) + 1 :]
    weaker = (
        name
        for name in later
        if is_decision(outer[name]) and _STRICTNESS[outer[name]] < _STRICTNESS[decision]
    )
    return next((name for name in weaker if _may_overlap(name, keys[-2]) and "*" in name), None)
