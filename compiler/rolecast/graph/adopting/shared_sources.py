"""Add imported MCP servers and permission rules to the data of mcp.yaml and permissions.yaml."""

import copy
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from rolecast.base.findings import Finding
from rolecast.base.hashing import hash_data
from rolecast.base.model import Data, Item, Kit, Manifest, Target
from rolecast.base.outputs import Entry
from rolecast.base.project import RUNTIME
from rolecast.read.hosts import host_ids, load_host
from rolecast.read.importing.drafts import Found, Setting
from rolecast.read.importing.places import with_stand_ins
from rolecast.render.mcp import native_server
from rolecast.render.permission_rules import FOREIGN, Rule, rules_for
from rolecast.render.permissions import render_permissions


def block_between(ours: Data, theirs: Data) -> dict[str, Any]:
    """The block that, laid over `ours`, gives `theirs`."""
    block: dict[str, Any] = {key: None for key in ours if key not in theirs}
    for key, value in theirs.items():
        if ours.get(key) != value:
            both = isinstance(value, dict) and isinstance(ours.get(key), dict)
            block[key] = block_between(ours[key], value) if both else value
    return block


def _essence(fields: Data) -> Data:
    return {key: fields[key] for key in ("command", "args", "env", "url", "headers") if fields.get(key)}


def with_servers(data: Data, settings: Iterable[Setting], findings: list[Finding]) -> dict[str, Any]:
    data = copy.deepcopy(dict(data))
    servers = data.setdefault("mcpServers" if "mcpServers" in data else "servers", {})
    for name, fields, found, native in settings:
        namesakes = {key: server for key, server in servers.items() if server.get("name", key) == name}
        if fields is None:
            data.setdefault(found.host, {}).setdefault("servers", {})[name] = native
            continue
        key = next(
            (key for key, server in namesakes.items() if _is_same(server, fields, found, native)), None
        )
        if key is None and namesakes and (not found.host or found.stays):
            continue
        if key is None:
            key = f"{name}-{found.host}" if namesakes else name
            servers[key] = {"name": name, **fields, "hosts": [found.host]} if namesakes else dict(fields)
            if namesakes:
                message = f"another host has another server named `{name}`, so each is kept for its own host"
                findings.append(Finding(found.path, 1, "kept-apart", message, "merge the two in mcp.yaml"))
        _share_hosts(servers, key, namesakes, found, is_secret=native is None)
        if found.host and not found.stays:
            plain = {part: value for part, value in servers[key].items() if part != found.host}
            if block := block_between(native_server(plain, load_host(found.host)) or {}, native):
                servers[key][found.host] = block
    return {key: value for key, value in data.items() if value != {}}


def _is_same(server: Data, fields: Data, found: Found, native: Any) -> bool:
    return _essence(server) == _essence(fields) or bool(
        found.host and native_server(server, load_host(found.host)) == native
    )


def _share_hosts(servers: dict[str, Any], key: str, namesakes: Data, found: Found, is_secret: bool) -> None:
    """A file that holds a secret keeps its own entry, so the source's must not be written there."""
    leaving = [found.host] if found.host else []
    if is_secret:
        hosts = (load_host(host) for host in host_ids())
        leaving = [
            host.id
            for host in hosts
            if found.path in with_stand_ins(host, host.parts["settings"]["mcp"]["file"])
        ]
    elif found.host and "hosts" in servers[key] and not found.stays:
        servers[key]["hosts"] = list(dict.fromkeys([*servers[key]["hosts"], found.host]))
    for other in {*namesakes, key} if is_secret else namesakes.keys() - {key}:
        if leaving and (is_secret or not found.stays):
            kept = [host for host in servers[other].get("hosts", host_ids()) if host not in leaving]
            servers[other]["hosts"] = kept
            if not kept:
                del servers[other]


def _kit(data: Data, manifest: Manifest) -> Kit:
    fields = {key: value for key, value in data.items() if key not in host_ids()}
    blocks = {key: value for key, value in data.items() if key in host_ids()}
    return Kit(manifest, (Item("permissions", "permissions", "permissions.yaml", fields, blocks=blocks),))


def permission_entries(data: Data, host_id: str, manifest: Manifest) -> set[str]:
    target = Target("package", (load_host(host_id),), "package/", RUNTIME)
    outputs = render_permissions(_kit(data, manifest), target)
    return {entry_hash(output) for output in outputs if isinstance(output, Entry) and not output.default}


def entry_hash(entry: Entry) -> str:
    return hash_data([entry.keys, entry.value])


def _meanings(data: Data, manifest: Manifest, host_id: str = "") -> list[tuple[str, str, str, bool]]:
    rules: list[Rule] = rules_for(_kit(data, manifest), host_id)
    return [(rule.decision, rule.kind, rule.pattern, rule.exact) for rule in rules if rule.kind != FOREIGN]


def with_rules(data: Data, settings: Sequence[Setting], manifest: Manifest) -> dict[str, Any]:
    data = copy.deepcopy(dict(data))
    for host_id, group in groupby(settings, lambda setting: setting.found.host):
        mine = list(group)
        present = {entry_hash(setting.found.entry) for setting in mine if setting.found.entry}
        given = permission_entries(data, host_id, manifest) if host_id else set()
        known = set(_meanings(data, manifest, host_id))
        for decision, rule, found, native in mine:
            if found.entry and entry_hash(found.entry) in given:
                continue
            meanings = _meanings({decision: [rule]}, manifest) if rule else []
            is_known = bool(meanings) and known.issuperset(meanings)
            known.update(meanings)
            fits = (
                found.stays
                or (
                    meanings
                    and entry_hash(found.entry)
                    in permission_entries({decision: [rule]}, host_id, manifest)
                    <= present
                )
                if found.entry
                else True
            )
            if not is_known and (meanings or not host_id) and (fits or decision != "allow"):
                _append(
                    data,
                    decision,
                    rule if fits else {**rule, "hosts": [h for h in host_ids() if h != host_id]},
                )
            if not found.stays and (is_known or not fits):
                _append(
                    data.setdefault(host_id, {}), decision, native if rule == native else {"native": native}
                )
    return data


def _append(lists: dict[str, Any], decision: str, rule: Any) -> None:
    if rule not in (rules := lists.get(decision) or []):
        lists[decision] = [*(rules if isinstance(rules, list) else [rules]), rule]
