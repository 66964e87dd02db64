"""An agent's tools, in its host's terms, as capabilities. A limit is never widened to all tools."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from rolecast.base.globs import split_commas
from rolecast.base.model import CAPABILITIES, Data, Host
from rolecast.read.importing.places import extras
from rolecast.read.importing.shapes import match_shape
from rolecast.read.tools import capability_of

_WRITING = ("edit", "write", "shell")


def tools_of(keys: Data, host: Host, servers: Collection[str]) -> tuple[Any, list[str]]:
    """The role's `tools` (None: it has all of them), and the names that only this host knows."""
    spec, own = host.spec["roles"]["tools"], extras(host).get("roles", {})
    written = keys.get("tools")
    denied = set(_denied(keys, host))
    if not isinstance(written, str | list):
        return ([name for name in CAPABILITIES if name not in denied] if denied else None), _partial(
            keys, spec
        )
    names = _names(written)
    if own.get("writes_source_tools"):
        kept = [name for name in names if capability_of(name) not in denied]
        return (written if kept == names else kept), []
    if "*" in names:
        return None, []
    meanings = {name: _capabilities(name, host) or _server_tool(name, spec, servers) for name in names}
    granted = dict.fromkeys(capability for meaning in meanings.values() for capability in meaning)
    return list(granted), [name for name, meaning in meanings.items() if not meaning]


def _partial(keys: Data, spec: Data) -> list[str]:
    """The limits that ask first, or cover only some uses of a tool."""
    table = keys.get(spec.get("key", ""))
    settings = (
        (f"{tool} {pattern}".removesuffix(" *"), pattern, decision)
        for tool, setting in (table.items() if isinstance(table, dict) else ())
        for pattern, decision in (setting if isinstance(setting, dict) else {"*": setting}).items()
    )
    return [
        f"{name}: {decision}"
        for name, pattern, decision in settings
        if decision == "ask" or (decision == "deny" and pattern != "*")
    ]


def _names(written: Any) -> list[str]:
    return list(map(str, written)) if isinstance(written, list) else split_commas(str(written or ""))


def _capabilities(name: str, host: Host) -> list[str]:
    """`edit/editFiles` is one tool of the set `edit`."""
    first, aliases = name.partition("/")[0], extras(host).get("roles", {}).get("tools", {})
    if first in aliases:
        return [aliases[first]]
    listed = [capability for capability, names in host.spec["tools"].items() if first in names]
    return listed or [capability for capability in [capability_of(name)] if capability]


def _server_tool(name: str, spec: Data, servers: Collection[str]) -> list[str]:
    """An editor's own tools look like a server's, so only a server that the project declares counts."""
    for server in servers if "mcp_server" in spec else ():
        if name == spec["mcp_server"].format(server=server):
            return [f"mcp:{server}"]
        if parts := match_shape(spec["mcp_tool"].format(server=server, tool="$tool"), name):
            return [f"mcp:{server}/{parts['tool']}"]
    return []


def _denied(keys: Data, host: Host) -> Iterator[str]:
    spec, own = host.spec["roles"]["tools"], extras(host).get("roles", {})
    if (flags := spec.get("read_only") or own.get("read_only")) and flags.items() <= keys.items():
        yield from _WRITING
    names = _names(keys.get(own.get("denied_tools_key", "")))
    for key in (spec.get("key", ""), own.get("tool_switches_key", "")):
        for name, setting in table.items() if isinstance(table := keys.get(key), dict) else ():
            if (setting.get("*") if isinstance(setting, dict) else setting) in ("deny", False):
                names += [tool for tools in host.spec["tools"].values() for tool in tools] * (name == "*")
                names.append(name)
            else:
                names = [other for other in names if other != name]
    for name in names:
        yield from (
            capability for capability in _capabilities(name, host) if re.fullmatch(r"\w+", capability)
        )
