"""A rulesync source tree as drafts."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from rolecast.base.findings import Finding, FindingError
from rolecast.base.model import Data, Host
from rolecast.base.names import slug
from rolecast.read.importing.credentials import FIX, holds_secret
from rolecast.read.importing.documents import in_source_terms, markdown_draft, skill_drafts
from rolecast.read.importing.drafts import FOLDERS, Draft, Found, Setting
from rolecast.read.importing.hooks import hook_draft
from rolecast.read.importing.peers import Peer
from rolecast.read.importing.places import Place, extras, ranked_hosts
from rolecast.read.importing.servers import server_setting
from rolecast.read.importing.tree import Tree

_TOP = ".rulesync"
_CONFIG = "rulesync.jsonc"
_KINDS = {"rules": "rule", "subagents": "role", "commands": "workflow"}
_PREAMBLE = r"\APlease also reference the following rules.*\n\n(?:.+\n)+\n"
_TOOLS = {"webfetch": "WebFetch", "websearch": "WebSearch", "notebookedit": "NotebookEdit"}
_SERVER: Data = {
    "stdio": {"command": "$command", "args": "$args", "env": "$env", "cwd": "$cwd"},
    "http": {"url": "$url", "headers": "$headers"},
    "sse": {"url": "$url", "headers": "$headers"},
}


def read_rulesync(tree: Tree) -> Peer | None:
    if not tree.below(_TOP):
        return None
    read = [
        draft
        for folder, kind in _KINDS.items()
        for path in tree.matching(f"{_TOP}/{folder}/*.md")
        for draft in tree.attempt(partial(markdown_draft, tree, kind, path.split("/", 2)[2][:-3], path))
    ]
    drafts = [
        draft for one in (*read, *skill_drafts(tree, f"{_TOP}/skills")) for draft in _converted(tree, one)
    ]
    for path in (
        *tree.matching(f"{_TOP}/.aiignore"),
        *tree.matching(".rulesyncignore"),
        *tree.below(f"{_TOP}/checks"),
    ):
        _note(
            tree, path, "Rolecast has no such kind of source", "write `deny: [{read: ...}]` rules, or a rule"
        )
    if tree.has(_CONFIG):
        message = "rulesync and Rolecast would both write the hosts' files"
        fix = f"delete {_CONFIG}; delete and stop ignoring those of its outputs that git ignores"
        tree.findings.append(Finding(_CONFIG, 1, "two-generators", message, fix))
    hosts = _hosts(tree.settings(_CONFIG).get("targets", ()))
    return Peer(
        "rulesync",
        (_TOP,),
        hosts,
        [*drafts, *_hooks(tree)],
        tuple(_servers(tree)),
        tuple(_rules(tree)),
        preamble=_PREAMBLE,
    )


def _note(tree: Tree, path: str, message: str, fix: str) -> None:
    tree.findings.append(Finding(path, 1, "not-imported", f"not imported: {message}", fix))


def _host_of(target: str) -> Host | None:
    return next((host for host in ranked_hosts() if target in extras(host).get("rulesync", ())), None)


def _hosts(targets: Iterable[str]) -> list[str]:
    if "*" in targets:
        return [host.id for host in ranked_hosts()]
    return list(dict.fromkeys(host.id for target in targets if (host := _host_of(target))))


def _converted(tree: Tree, draft: Draft) -> Iterator[Draft]:
    keys = dict(draft.native)
    targets = keys.pop("targets", ["*"])
    hosts = _hosts([targets] if isinstance(targets, str) else targets)
    if keys.pop("localRoot", False):
        return  # one person's own
    if not hosts:
        _note(
            tree,
            draft.path,
            "it is for no host that Rolecast knows",
            "add a target, then run `rolecast import`",
        )
        return
    blocks = {
        host.id: dict(keys.pop(key))
        for key in list(keys)
        if (host := _host_of(key)) and isinstance(keys[key], dict)
    }
    draft = draft._replace(hosts=() if "*" in targets else tuple(hosts), native={}, text="")
    draft = draft._replace(found=tuple(found._replace(stays=True) for found in draft.found))
    fields: dict[str, Any] = {key: keys.pop(key) for key in ("name", "description") if key in keys}
    if keys.pop("root", False):
        yield draft._replace(kind="instructions", name="instructions", body=draft.body.lstrip("\n"))
        return
    if draft.kind == "rule":
        fields |= _scope(keys)
    elif draft.kind == "role":
        draft = draft._replace(name=slug(str(fields.get("name", draft.name))))
        fields |= _shared_limits(draft, blocks)
    elif draft.kind == "workflow":
        fields["syntax"] = _protocol_host().id  # rulesync's commands use that host's placeholders
    for key in keys:
        _note(
            tree, draft.path, f"`{key}` is no key of a host that Rolecast knows", "put it in a host's block"
        )
    yield draft._replace(fields=fields, blocks=blocks)


def _scope(keys: dict[str, Any]) -> Data:
    globs, nested = keys.pop("globs", None), keys.pop("agentsmd", None)
    if isinstance(nested, dict) and nested.get("subprojectPath"):
        return {"directory": nested["subprojectPath"]}
    return {"paths": globs} if globs and globs not in (["**/*"], ["*"]) else {}


def _shared_limits(draft: Draft, blocks: dict[str, dict[str, Any]]) -> Data:
    """rulesync limits an agent for one host at a time. Here a limit holds on every host."""
    for host in (host for host in ranked_hosts() if host.id in blocks):
        place = Place(host, "role", host.spec[FOLDERS["role"]]["folder"])
        fields = in_source_terms(draft._replace(native=blocks[host.id]), place, (), []).fields
        if shared := {key: fields[key] for key in ("tools", "model") if key in fields}:
            blocks[host.id] = {
                key: value for key, value in blocks[host.id].items() if shared.get(key) != value
            }
            return shared
    return {}


def _protocol_host() -> Host:
    return next(host for host in ranked_hosts() if "protocol" in host.parts["hooks"])


def _settings(tree: Tree, stem: str) -> tuple[str, Data]:
    path = next((path for end in ("jsonc", "json") if tree.has(path := f"{_TOP}/{stem}.{end}")), "")
    data = tree.settings(path) if path else {}
    for key, value in data.items():
        if key not in ("hooks", "mcpServers", "permission") and isinstance(value, dict):
            _note(
                tree,
                path,
                f"the overrides under `{key}`",
                "the host's own settings file keeps what rulesync wrote",
            )
    return path, data


def _servers(tree: Tree) -> Iterator[Setting]:
    path, data = _settings(tree, "mcp")
    for name, server in data.get("mcpServers", {}).items():
        native = {"url": server["httpUrl"], **server} if "httpUrl" in server else dict(server)
        if isinstance(command := native.get("command"), list) and command:
            native |= {"command": command[0], "args": [*command[1:], *native.get("args", ())]}
        targets = native.get("targets", ["*"])
        for setting in server_setting(tree, name, Found("", path, "", stays=True), native, _SERVER):
            if setting.value and _hosts(targets):
                hosts = {} if "*" in targets else {"hosts": _hosts(targets)}
                yield setting._replace(value={k: v for k, v in setting.value.items() if v} | hosts)
            elif setting.native:
                _note(tree, path, f"no host could start the server `{name}`", "add it to mcp.yaml")


def _rules(tree: Tree) -> Iterator[Setting]:
    path, data = _settings(tree, "permissions")
    for tool, patterns in data.get("permission", {}).items():
        name = tool if tool.startswith("mcp__") else _TOOLS.get(tool, tool.capitalize())
        for pattern, decision in patterns.items():
            rule = name if pattern == "*" else f"{name}({pattern})"
            if holds_secret(rule):
                tree.skip(FindingError(path, 1, "literal-secret", f"one {decision} rule holds a secret", FIX))
            elif pattern == "*" and decision != "allow" and "allow" in patterns.values():
                message = f"`{tool}: *: {decision}`, which would outrank the allow rules beside it"
                _note(tree, path, message, "set the default in each host's own settings")
            elif decision in ("allow", "ask", "deny") and tool != "*":
                yield Setting(decision, rule, Found("", path, "", stays=True), rule)


def _hooks(tree: Tree) -> Iterator[Draft]:
    """rulesync's hooks speak the protocol that others can emulate, under its own event names."""
    path, data = _settings(tree, "hooks")
    host = _protocol_host()
    for event, handlers in data.get("hooks", {}).items():
        name = (
            host.parts["hooks"]["events"]["prompt"][0]
            if event == "beforeSubmitPrompt"
            else event[:1].upper() + event[1:]
        )
        for handler in ({"type": "command", **handler} for handler in handlers):
            matcher = {"matcher": handler.pop("matcher")} if "matcher" in handler else {}
            if holds_secret(handler):
                tree.skip(FindingError(path, 1, "literal-secret", f"a {event} hook holds a secret", FIX))
                continue
            if str(handler.get("command")).startswith("."):
                variable = host.parts["hooks"]["protocol"]["project_variable"]
                handler["command"] = f'"${variable}"/{handler["command"].removeprefix("./")}'
            draft = hook_draft(tree, host, {"event": name, **matcher, "handler": handler}, path)
            yield draft._replace(found=(Found("", path, "", stays=True),))
