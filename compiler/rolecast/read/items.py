"""Parse one source into an Item, and mend what real content leaves untidy."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from rolecast.base.findings import ERROR, Finding, FindingError, has_errors
from rolecast.base.globs import expand_braces, split_commas
from rolecast.base.model import Asset, Item
from rolecast.base.names import leaves_folder, slug
from rolecast.read.frontmatter import Document, parse_document
from rolecast.read.hosts import host_ids
from rolecast.read.manifest import unknown_hosts
from rolecast.read.scan import COPIED_KINDS, Source
from rolecast.read.schema import respelled, schema_errors, schema_of, spelling, tidy, unknown_keys
from rolecast.read.text import decode
from rolecast.read.tools import capability_of
from rolecast.read.yaml_data import parse_yaml

_YAML_KINDS = ("hook", "mcp", "permissions", "review")
Mended = Iterator[Finding | Item]


def id_from_path(source: Source) -> str:
    if source.kind in ("instructions", "mcp", "permissions"):
        return source.name.lower()
    if source.kind in ("role", "skill"):
        last = source.name.rpartition("/")[2]
        return slug(last) if source.kind == "role" else last
    # `deploy.md` and `deploy.gemini.md` are one name, each for its own hosts.
    stem, _, last = source.name.rpartition(".")
    return stem if stem and last in host_ids() and source.kind in ("workflow", "rule") else source.name


def read_item(source: Source) -> tuple[Item | None, list[Finding]]:
    """The item is None when a finding is an error."""
    item = Item(source.kind, id_from_path(source), source.path)
    if source.kind in COPIED_KINDS:
        return item._replace(assets=(Asset(source.name, source.path, source.content, source.executable),)), []
    try:
        document = _document(source)
    except FindingError as error:
        return None, [error.finding]
    schema = schema_of(source.kind)
    fields = tidy(document.data, schema)
    blocks = {spelling(key): fields.pop(key) or {} for key in list(fields) if spelling(key) in host_ids()}
    item = item._replace(
        fields=fields,
        body=document.body,
        blocks=blocks,
        lines=respelled(document.lines, schema),
        body_line=document.body_line,
        assets=tuple(Asset(name, source.asset_path(name), *blob[:2]) for name, blob in source.assets.items()),
    )
    findings = [*_block_errors(item), *schema_errors(source.kind, fields, item)]
    findings += unknown_keys(source.kind, fields, item, host_ids())
    if has_errors(findings):
        return None, findings
    if (hosts := fields.pop("hosts", None)) is not None:
        item = item._replace(
            hosts=tuple(map(spelling, split_commas(hosts) if isinstance(hosts, str) else hosts))
        )
        findings += unknown_hosts(item.hosts, "hosts", item)
    if source.kind == "role" and "tools" not in fields and "tools" in item.lines:
        message = "`tools` is empty, which could mean no tools or all of them, so the role gets none"
        findings.append(item.finding("tools", "empty-tools", message, "write `tools: []`, or remove the key"))
        fields["tools"] = []
    for mended in _MENDERS.get(source.kind, _unchanged)(item, fields):
        if isinstance(mended, Item):
            item = mended
        else:
            findings.append(mended)
    return (None if has_errors(findings) else item), findings


def _document(source: Source) -> Document:
    text = decode(source.content, source.path)
    if "\n<<<<<<< " in "\n" + text and (conflict := _merge_conflict(text)):
        line = text.count("\n", 0, conflict.start()) + 1
        raise FindingError(
            source.path, line, "merge-conflict", "a merge conflict is unresolved", "resolve it"
        )
    if source.kind in _YAML_KINDS:
        return Document(*parse_yaml(text, source.path), "", 1)
    # Instructions are all text, unless they open with the one key that they may have.
    if source.kind == "instructions" and not re.match(r"\s*--- *\n(?:#.*\n)*hosts *:", text, re.IGNORECASE):
        return Document({}, {}, text, 1)
    return parse_document(text, source.path)


def _merge_conflict(text: str) -> re.Match[str] | None:
    """The first conflict marker outside a code fence, where one would be an example."""
    markers = re.finditer(r"^<<<<<<< ", text, re.MULTILINE) if "\n>>>>>>> " in text else iter(())
    first = next(markers, None)
    fences = len(re.findall(r"^ *(?:```|~~~)", text[: first.start()], re.MULTILINE)) if first else 0
    return None if fences % 2 else first


def _block_errors(item: Item) -> Iterator[Finding]:
    for host, block in item.blocks.items():
        if not isinstance(block, dict):
            fix = f"write `{host}: {{key: value}}`, or `hosts: [{host}]` to limit the item"
            yield item.finding(host, "wrong-type", f"the `{host}` block is not a mapping", fix, ERROR)


def _unchanged(item: Item, fields: dict[str, Any]) -> Mended:
    yield item


def _mend_role(item: Item, fields: dict[str, Any]) -> Mended:
    name = fields.pop("name", "").strip()
    if "/" in name or "\\" in name or name in (".", ".."):
        fix = "use lower-case letters, digits and hyphens"
        yield item.finding("name", "invalid-name", f"the name `{name}` is a path", fix, ERROR)
    elif name:
        yield item._replace(id=slug(name))
        if slug(name) != name:
            message = f"hosts refuse the name `{name}`, so the role is `{slug(name)}`"
            yield item.finding("name", "name-changed", message, f"write `name: {slug(name)}`")
    if "tools" in fields:
        fields["tool_names"] = [name for tool in fields["tools"] for name in split_commas(tool)]
        fields["tools"] = list(dict.fromkeys(filter(None, map(capability_of, fields["tool_names"]))))


def _mend_skill(item: Item, fields: dict[str, Any]) -> Mended:
    if (name := fields.pop("name", item.id)) != item.id:
        message = f"the name `{name}` differs from the folder `{item.id}`, which wins"
        yield item.finding("name", "name-differs", message, f"write `name: {item.id}`, or rename the folder")


def _mend_workflow(item: Item, fields: dict[str, Any]) -> Mended:
    if isinstance(hint := fields.get("argument-hint"), list):
        fields["argument-hint"] = " ".join(f"[{word}]" for word in hint)
    if "syntax" in fields:
        fields["syntax"] = spelling(fields["syntax"])
        yield from unknown_hosts([fields["syntax"]], "syntax", item)
    for key in ("requires", "produces"):
        for path in filter(leaves_folder, fields.get(key, ())):
            fix = "name a path inside the run's folder"
            yield item.finding(key, "outside-project", f"`{path}` leads out of the run's folder", fix, ERROR)


def _mend_rule(item: Item, fields: dict[str, Any]) -> Mended:
    # A scope under another host's key must not make the rule load always.
    for key in [key for key in fields if spelling(key) in ("globs", "applyto") and "paths" not in fields]:
        globs = fields.pop(key) or []
        fields["paths"] = [str(glob) for glob in globs] if isinstance(globs, list) else [str(globs)]
    if "paths" in fields:
        fields["paths"] = [glob.removeprefix("./") for text in fields["paths"] for glob in split_commas(text)]
        try:
            for glob in fields["paths"]:
                expand_braces(glob)
        except ValueError as error:
            yield item.finding("paths", "too-large", str(error), "use `*` in place of long lists", ERROR)
    if directory := fields.pop("directory", "").strip():
        if leaves_folder(directory):
            message = f"`{directory}` leads outside the project"
            yield item.finding("directory", "outside-project", message, "name a folder inside it", ERROR)
        if (directory := posixpath.normpath(directory.replace("\\", "/"))) != ".":
            fields["directory"] = directory
    scopes = [key for key in ("paths", "directory", "manual") if fields.get(key)]
    if len(scopes) > 1:
        message = f"`{scopes[0]}` and `{scopes[1]}` are two scopes"
        yield item.finding(scopes[1], "two-scopes", message, "keep one of them", ERROR)


_MENDERS: dict[str, Callable[[Item, dict[str, Any]], Mended]] = {
    "role": _mend_role,
    "skill": _mend_skill,
    "workflow": _mend_workflow,
    "rule": _mend_rule,
}
