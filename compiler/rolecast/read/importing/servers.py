"""Each host's MCP servers in the terms of mcp.yaml."""

import re
from collections.abc import Iterator
from typing import Any

from rolecast.base.findings import Finding, FindingError
from rolecast.base.hashing import hash_data
from rolecast.base.model import Data, Host
from rolecast.base.outputs import Entry
from rolecast.merge.claims import value_at
from rolecast.read.importing.credentials import holds_secret
from rolecast.read.importing.drafts import Found, Setting
from rolecast.read.importing.places import extras, ranked_hosts, with_stand_ins
from rolecast.read.importing.shapes import match_shape
from rolecast.read.importing.tree import Tree

_TRANSPORTS = ("stdio", "http", "sse")
_PART_TYPES = dict.fromkeys(("args", "argv", "passed_variables"), list) | dict.fromkeys(
    ("env", "headers", "header_variables"), dict
)
_LIMITING_KEY = re.compile(r"(include|exclude|enabled|disabled)?_?tools|envFile", re.IGNORECASE)
_HOSTS_VALUE = re.compile(r"\$\{(?:input:|config:|command:|workspaceFolder|userHome)|\{file:")


def server_settings(tree: Tree) -> Iterator[Setting]:
    seen: set[str] = set()
    # A file that two hosts share through a symlink is in the words of the one whose file it is.
    for host, place in sorted(_places(), key=lambda pair: tree.real(pair[1]["file"]) != pair[1]["file"]):
        path = tree.real(place["file"]) or ""
        if path in seen:
            continue
        seen.add(path)
        table = tree.settings(place["file"]).get(place["table"])
        for name, native in table.items() if isinstance(table, dict) else ():
            entry = Entry(path, (place["table"], name), native)
            found = Found(host.id, path, hash_data(native), place.get("stays", False), entry)
            if isinstance(native, dict) and not tree.ours.claims(entry):
                yield from server_setting(tree, name, found, native, place, _is_off(tree, host, name))


def _places() -> Iterator[tuple[Host, Data]]:
    for host in ranked_hosts():
        spec = host.parts["settings"]["mcp"]
        own = [{"file": path} for path in with_stand_ins(host, spec["file"])]
        yield from ((host, spec | changes) for changes in (*own, *extras(host).get("servers", ())))


def _is_off(tree: Tree, host: Host, name: str) -> bool:
    place = extras(host).get("servers_off")
    names = place and value_at(tree.settings(place["file"]), tuple(place["keys"]))
    return isinstance(names, list) and name in names


def server_setting(
    tree: Tree, name: str, found: Found, native: Data, spec: Data, is_off: bool = False
) -> Iterator[Setting]:
    fields = None if is_off else neutral_server(native, spec)
    if not holds_secret(native):
        if not fields and found.host:
            message = (
                f"other hosts could not start the server `{name}` as it is set up, so it stays with its host"
            )
            fix = "to share it, write it under `servers` in mcp.yaml"
            line = tree.line_of(found.path, name)
            tree.findings.append(Finding(found.path, line, "kept-for-host", message, fix, host=found.host))
        yield Setting(name, fields, found, native)
        return
    fields = fields and {key: _by_reference(name, key, value) for key, value in fields.items()}
    fix = "put the secret in an environment variable, name that here, then run `rolecast import`"
    if fields and not holds_secret(fields):
        names = ", ".join(dict.fromkeys(re.findall(r"\$\{(\w+)", str(fields))))
        message = f"the secret of `{name}` stays here, and other hosts read it from {names}"
    else:
        fields, message = None, f"the server `{name}` holds a secret"
    yield Setting(name, fields, found._replace(stays=True, hash="", entry=None), None)
    tree.skip(FindingError(found.path, tree.line_of(found.path, name), "literal-secret", message, fix))


def _by_reference(server: str, key: str, value: Any) -> Any:
    """`env` or `headers`, with a variable in place of each secret."""

    def reference(name: str, text: str) -> str:
        if key == "env":
            return f"${{{name}}}"
        scheme = re.match(r"(?:Bearer|Basic|Token) |", text, re.IGNORECASE)
        variable = re.sub(r"\W", "_", f"{server}_{'token' if name.lower() == 'authorization' else name}")
        return f"{scheme[0] if scheme else ''}${{{variable.upper()}}}"

    if not isinstance(value, dict):
        return value
    return {name: reference(name, text) if holds_secret(text, name) else text for name, text in value.items()}


def neutral_server(native: Data, spec: Data) -> dict[str, Any] | None:
    """None for a server that only its own host could start as its author meant."""
    stated = native.get("type") if native.get("type") in _TRANSPORTS else None
    for transport in filter(spec.__contains__, [stated] if stated else _TRANSPORTS):
        # A constant such as `type` tells transports apart where it is given, and may be left out.
        parts = match_shape({key: part for key, part in spec[transport].items() if "$" in part}, native) or {}
        if not all(isinstance(value, _PART_TYPES.get(name, str)) for name, value in parts.items()):
            return None
        if argv := parts.pop("argv", None):
            parts = {"command": argv[0], **({"args": argv[1:]} if argv[1:] else {}), **parts}
        if parts.get("command") or parts.get("url"):
            fields = _with_named_variables(parts) | ({"transport": "sse"} if transport == "sse" else {})
            return None if _is_hosts_own(native) else dict(_respelled(fields, spec))
    return None


def _with_named_variables(parts: dict[str, Any]) -> dict[str, Any]:
    if names := parts.pop("passed_variables", None):
        parts["env"] = {name: f"${{{name}}}" for name in names if isinstance(name, str)} | parts.get(
            "env", {}
        )
    headers = {header: f"${{{name}}}" for header, name in parts.pop("header_variables", {}).items()}
    if bearer := parts.pop("bearer", None):
        headers["Authorization"] = f"Bearer ${{{bearer}}}"
    return parts | ({"headers": {**parts.get("headers", {}), **headers}} if headers else {})


def _is_hosts_own(native: Data) -> bool:
    """Whether it is switched off, has some of its tools hidden, or needs what only its host supplies."""
    is_off = native.get("enabled") is False or native.get("disabled") is True
    is_limited = any(
        _LIMITING_KEY.fullmatch(key) and value and value != ["*"] for key, value in native.items()
    )
    return is_off or is_limited or native.get("type") == "ws" or bool(_HOSTS_VALUE.search(str(native)))


def _respelled(value: Any, spec: Data) -> Any:
    if isinstance(value, dict):
        return {key: _respelled(child, spec) for key, child in value.items()}
    if isinstance(value, list):
        return [_respelled(child, spec) for child in value]
    reference = re.escape(spec.get("variables", {}).get("reference", "${NAME}")).replace("NAME", r"(\w+)")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return re.sub(reference, r"${\1}", text)
