"""Each host's permission rules in the terms of permissions.yaml."""

import ast
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple

from rolecast.base.findings import Finding, FindingError
from rolecast.base.hashing import hash_data
from rolecast.base.model import Data, Host
from rolecast.base.outputs import Entry
from rolecast.read.importing.credentials import FIX, holds_secret
from rolecast.read.importing.drafts import Found, Setting
from rolecast.read.importing.places import extras, ranked_hosts, with_stand_ins
from rolecast.read.importing.shapes import match_shape
from rolecast.read.importing.tree import Tree
from rolecast.read.text import decode

_WITH_VARIABLES = "*=* "  # opens the twin that Rolecast writes of a rule, for `FOO=1 command`
_STRICTNESS = ("allow", "ask", "deny")


class _Written(NamedTuple):
    decision: str
    rule: Any
    entry: Entry | None = None
    overruled: bool = False  # a weaker rule makes an exception to it, which no other host could


def permission_settings(tree: Tree) -> Iterator[Setting]:
    for host in ranked_hosts():
        for place in host.parts["settings"].get("permissions", {}).get("files", {}).values():
            patterns = extras(host).get("permissions") or with_stand_ins(host, place["file"])
            for path in (path for pattern in patterns for path in tree.matching(pattern)):
                if not tree.is_generated(path):
                    for rules in tree.attempt(partial(_LAYOUTS[place["layout"]], tree, path, place)):
                        yield from _settings(tree, host, path, place, rules)


def _settings(tree: Tree, host: Host, path: str, place: Data, rules: list[_Written]) -> Iterator[Setting]:
    is_shared = place["layout"] == "lists" and place.get("takes_native", True)
    for decision, rule, entry, overruled in rules:
        if entry and tree.ours.claims(entry):
            continue
        if holds_secret(rule):
            tree.skip(FindingError(path, 1, "literal-secret", f"one {decision} rule holds a secret", FIX))
            continue
        neutral = (
            rule if place.get("takes_tool_text") else None if overruled else _neutral(decision, rule, place)
        )
        found = Found(host.id, tree.real(path) or path, hash_data(rule), not is_shared, entry)
        if neutral or is_shared:
            yield Setting(decision, neutral, found, rule)
        elif decision != "allow":
            message = f"the {decision} rule {rule} stays here alone: other hosts cannot express it"
            fix = "add what you need of it to permissions.yaml"
            tree.findings.append(Finding(path, 1, "kept-for-host", message, fix, host=host.id))


def _neutral(decision: str, rule: Any, place: Data) -> dict[str, str] | str | None:
    spellings = [(name, shape) for name, shapes in place["spell"].items() for shape in shapes]
    # Of the shapes that fit, the one with the most fixed text says the most.
    spellings.sort(key=lambda spelling: (-len(str(spelling[1])), spelling[0]))
    for name, shape in spellings:
        parts = match_shape(shape, rule)
        if parts is None or (isinstance(rule, dict) and rule.keys() - shape.keys()):
            continue
        if (name == "shell_all") != (parts.keys() <= {"reason"} or parts.get("pattern") == "*"):
            continue
        kind, words = name.partition("_")[0], parts.get("words")
        if "regex" in parts or not all(isinstance(part, str) for part in words or parts.values()):
            return None
        if words and "*" in "".join(words):
            return None  # there it is a letter, and here it would match any text
        reason = {"reason": parts.pop("reason")} if "reason" in parts else {}
        pattern = shlex.join(words) if words else ("/" if kind == "mcp" else " ").join(parts.values()) or "*"
        if kind == "mcp" and (place["layout"] == "ranked_keys" or "*" in pattern.removesuffix("/*")):
            return None  # `a_b` could be a tool of the host as well as one of a server
        if name == "shell_exact" and decision == "allow":
            return f"Bash({pattern})"
        if "wildcard" in parts and decision != "allow":
            pattern = "/".join("**" if part == "*" else part for part in pattern.split("/"))
        return {kind: pattern.removesuffix("/*") if kind == "mcp" else pattern.removesuffix(" *"), **reason}
    return None


def _lists(tree: Tree, path: str, place: Data) -> list[_Written]:
    rules = []
    for decision, keys in place["decisions"].items():
        values: Any = tree.settings(path)
        for key in keys:
            values = values.get(key) if isinstance(values, dict) else None
        for value in values if isinstance(values, list) else ():
            if isinstance(value, str) and value.strip():
                rules.append(
                    _Written(decision, value, Entry(tree.real(path) or path, tuple(keys), value, True))
                )
    return rules


def _ranked_keys(tree: Tree, path: str, place: Data) -> list[_Written]:
    """The last key that matches wins."""
    table, rules = tree.settings(path).get(place["table"]), []
    for key, setting in table.items() if isinstance(table, dict) else ():
        tool = key.removesuffix(" *")  # the same tool, as Rolecast spells it
        pairs = list(setting.items()) if isinstance(setting, dict) else [("*", setting)]
        pairs = [(pattern, decision) for pattern, decision in pairs if decision in _STRICTNESS]
        for index, (pattern, decision) in enumerate(pairs):
            weaker = (
                later
                for later, made in pairs[index:]
                if _STRICTNESS.index(made) < _STRICTNESS.index(decision)
            )
            overruled = any(fnmatchcase(later, pattern) or fnmatchcase(pattern, later) for later in weaker)
            keys = (place["table"], key, pattern) if isinstance(setting, dict) else (place["table"], key)
            # This host allows all by default, so saying so grants nothing that others should get.
            if (pattern, decision) != ("*", "allow") and not pattern.startswith(_WITH_VARIABLES):
                entry = Entry(tree.real(path) or path, keys, decision)
                rules.append(_Written(decision, [tool, pattern], entry, overruled))
    return rules


def _decided(tables: list[Any], place: Data) -> list[_Written]:
    decisions = {marks["decision"]: name for name, marks in place["decisions"].items()}
    deciding = {key for marks in place["decisions"].values() for key in marks} | {"match", "not_match"}
    rules = [
        _Written(decisions[made], {key: value for key, value in table.items() if key not in deciding})
        for table in tables
        if isinstance(table, dict) and (made := str(table.get("decision", "allow"))) in decisions
    ]
    allowed = [rule.rule for rule in rules if rule.decision == "allow"]
    return [
        rule._replace(overruled=any(rule.rule.items() < other.items() for other in allowed)) for rule in rules
    ]


def _toml_tables(tree: Tree, path: str, place: Data) -> list[_Written]:
    tables = tree.settings(path).get(place["table"])
    return _decided(
        [one for table in (tables if isinstance(tables, list) else ()) for one in _choices(table)], place
    )


def _choices(table: Any) -> list[Any]:
    """A table for each choice, where a key has a list of them."""
    for key, value in table.items() if isinstance(table, dict) else ():
        if isinstance(value, list) and key != "modes":
            return [one for choice in value for one in _choices(table | {key: choice})]
    return [table]


def _calls(tree: Tree, path: str, place: Data) -> list[_Written]:
    """Starlark has Python's syntax. Only literal arguments are read, and nothing is run."""
    try:
        nodes = (
            node.value
            for node in ast.parse(decode(tree.blob(path).content, path)).body
            if isinstance(node, ast.Expr)
        )
        calls = (
            node
            for node in nodes
            if isinstance(node, ast.Call) and ast.unparse(node.func) == place["function"]
        )
        tables = [{str(word.arg): ast.literal_eval(word.value) for word in call.keywords} for call in calls]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError) as error:
        message, fix = "the rules are not plain calls with literal arguments", "add them to permissions.yaml"
        raise FindingError(path, getattr(error, "lineno", 1) or 1, "settings-syntax", message, fix) from None
    return _decided(
        [table | {"pattern": words} for table in tables for words in _alternatives(table.get("pattern"))],
        place,
    )


def _alternatives(words: Any) -> list[Any]:
    """`["git", ["push", "reset"]]` is two prefixes."""
    for index, word in enumerate(words if isinstance(words, list) else ()):
        if isinstance(word, list):
            return [
                one for choice in word for one in _alternatives([*words[:index], choice, *words[index + 1 :]])
            ]
    return [words]


_LAYOUTS = {"lists": _lists, "ranked_keys": _ranked_keys, "toml_tables": _toml_tables, "calls": _calls}
