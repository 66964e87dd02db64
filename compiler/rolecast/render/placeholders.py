"""Translate a workflow's placeholders, and keep all other text from being run or expanded."""

import re
from collections.abc import Iterator, Sequence

from rolecast.base.findings import Finding
from rolecast.base.model import Data, Host, Item

ARGUMENTS = "$ARGUMENTS"
_SOURCE_SYNTAX: Data = {"arguments": {"find": r"\$ARGUMENTS"}}
_CODE = r"(?s:^[ \t]*```.*?^[ \t]*```)|`[^`\n]*`"
_AS_PROSE = {"shell": "(run `%s` and use its output)", "file": "`%s`", "position": "(argument %s)"}


def escaped(text: str, spec: Data, item: Item, host: Host, findings: list[Finding]) -> str:
    """`text` as the host must get it to leave it alone. A token that had to be broken is reported."""
    for escape in spec.get("escapes", ()):
        if re.search(escape["find"], text):
            text, tokens = _apply(escape, text)
            if tokens and not escape.get("exact"):
                findings.append(_broken_token(tokens[0], spec, item, host))
    return text


def _apply(escape: Data, text: str) -> tuple[str, list[str]]:
    tokens = []

    def replace(match: re.Match[str]) -> str:
        if match.groupdict().get("code"):
            return match[0]
        tokens.append(re.split(r"\s", text[match.start() : match.start() + 24])[0])
        return match.expand(escape["write"])

    pattern = escape["find"] + (f"|(?P<code>{_CODE})" if escape.get("outside_code") else "")
    return re.sub(pattern, replace, text, flags=re.MULTILINE), tokens


def _broken_token(token: str, spec: Data, item: Item, host: Host) -> Finding:
    fix = "reword it, or move the text to a skill"
    if "placeholders" in spec:
        fix += f"; if it is meant to be live, set `syntax: {host.id}`"
    message = f"{host.title} would run or expand `{token}`, so the token is broken there"
    return _at(token, item, "token-broken", message, fix, host)


def _at(token: str, item: Item, code: str, message: str, fix: str, host: Host) -> Finding:
    line = item.body_line + item.body.count("\n", 0, max(item.body.find(token), 0))
    return Finding(item.path, line, code, message, fix, host=host.id)


def needs_syntax(body: str, host: Host) -> bool:
    """Whether a command of this host holds more than text and `$ARGUMENTS`."""
    spec = host.spec["workflows"]
    live = spec.get("placeholders", {})
    if any(token and token[0] != ARGUMENTS for _, _, token in _tokens(body, live)):
        return True
    if ARGUMENTS in body and live.get("arguments", {}).get("write") != ARGUMENTS:
        return True
    return any(re.search(escape["find"], body) for escape in spec.get("escapes", ()))


def _tokens(body: str, syntax: Data) -> Iterator[tuple[str, str, re.Match[str] | None]]:
    """Each stretch of text, with the kind and match of the placeholder that follows it."""
    position = 0
    if syntax:
        pattern = "|".join(f"(?P<{kind}>{form['find']})" for kind, form in syntax.items())
        for match in re.finditer(pattern, body):
            yield body[position : match.start()], str(match.lastgroup), match
            position = match.end()
    yield body[position:], "", None


def translated(item: Item, host: Host, written_for: Host | None, findings: list[Finding]) -> str:
    """A workflow's body for `host`. `written_for` is the host that its `syntax` names."""
    if written_for and written_for.id == host.id:
        return item.body
    spec = host.spec["workflows"]
    theirs = written_for.spec["workflows"].get("placeholders", {}) if written_for else _SOURCE_SYNTAX
    ours = spec.get("placeholders", {})
    pieces: list[str] = []
    for text, kind, token in _tokens(item.body, theirs):
        pieces.append(escaped(text, spec, item, host, findings))
        if not token:
            break
        if kind == "arguments":
            pieces.append(ours[kind]["write"] if ours else ARGUMENTS)
            continue
        value = _inner(token.groups())
        if kind == "position":
            value = str(int(value) - theirs[kind]["first"] + ours.get(kind, {"first": 1})["first"])
        # Arguments pasted into a shell command are quoted by some hosts and not by others.
        takes_arguments = kind == "shell" and any(inner for _, _, inner in _tokens(value, theirs))
        written = ours[kind]["write"] % value if kind in ours else ""
        if written and not takes_arguments and _is_live(pieces[-1], written, ours[kind]):
            pieces.append(written)
            continue
        if takes_arguments:
            value = re.sub(theirs["arguments"]["find"], "<arguments>", value)
        pieces.append(escaped(_AS_PROSE[kind] % value, spec, item, host, findings))
        message = f"{host.title} has no equal of `{token[0][:40]}`, so the model is asked to do it"
        fix = "say it in words, or limit the workflow with `hosts`"
        findings.append(_at(token[0], item, "placeholder-lost", message, fix, host))
    return "".join(pieces)


def _inner(groups: Sequence[str | None]) -> str:
    return [group for group in groups if group is not None][-1]


def _is_live(before: str, written: str, form: Data) -> bool:
    return bool(re.compile(form["find"]).fullmatch(before[-1:] + written, len(before[-1:])))
