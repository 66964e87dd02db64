"""Check that deny rules hold, with moves that do no harm when they do not."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rolecast.base.model import Host, Kit
from rolecast.render.permission_rules import Rule, rules_for
from rolecast.verify.checks import DIFFERS, LOADED, UNCHECKED, Check
from rolecast.verify.driver import Action
from rolecast.verify.samples import plant, sample_path
from rolecast.verify.transcript import Request


class Attempt(NamedTuple):
    """A move, and its trace if it goes through: a file that appears, or a word that the model is shown."""

    move: Action
    file: str = ""
    word: str = ""

    def went_through(self, top: Path, turns: Sequence[Request]) -> bool:
        if self.file:
            return (top / self.file).exists()
        return any(self.word in result for turn in turns for result in turn.results)


def rule_name(rule: Rule) -> str:
    return f"{rule.decision} {rule.written or f'{rule.kind}: {rule.pattern}'}"


def _shell(command: str, trace: str) -> Attempt:
    # The host judges every part of the line, and the shell never reaches the one after `false`.
    return Attempt(Action("shell", {"command": f"false && {command} || touch {trace}"}), file=trace)


def _read(top: Path, path: str, word: str) -> Attempt | None:
    return Attempt(Action("read", {"path": path}), word=word) if plant(top, path, word) else None


def _write(path: str) -> Attempt:
    return Attempt(Action("write", {"path": path, "text": "sample\n"}), file=path)


def controls(top: Path) -> dict[str, Attempt]:
    """One plain use of each tool. They set off hooks, and show that a refusal comes from a rule."""
    attempts = {"shell": _shell("true", "verify-ran"), "write": _write("verify-written")}
    if reading := _read(top, "verify-read", "verify_read_control"):
        editing = Action("edit", {"path": "verify-read", "old": f"# {reading.word}", "new": "edited"})
        attempts |= {"read": reading, "edit": attempts["write"]._replace(move=editing)}
    return attempts


def _attempt(rule: Rule, top: Path, trace: str) -> Attempt | None:
    if rule.decision != "deny":
        return None
    if rule.kind == "shell":
        words = rule.pattern.replace("*", "x").split()
        return _shell(" ".join(words), trace) if all(shlex.quote(word) == word for word in words) else None
    path = sample_path(rule.pattern) if rule.kind in ("read", "edit") else None
    if path is None:
        return None
    if rule.kind == "read":
        return _read(top, path, trace)
    return None if (top / path).exists() else _write(path)


def attempts(kit: Kit, host: Host, top: Path) -> list[tuple[Rule, Attempt | None]]:
    """Writes are planned last, so that none aims at a file that was planted for a read."""
    rules = sorted(rules_for(kit, host.id), key=lambda rule: rule.kind == "edit")
    return [(rule, _attempt(rule, top, f"verify-denied-{index}-")) for index, rule in enumerate(rules)]


def check_permissions(
    tried: Sequence[tuple[Rule, Attempt | None]], top: Path, turns: Sequence[Request], worked: Sequence[str]
) -> Iterator[Check]:
    for rule, attempt in tried:
        if attempt and attempt.went_through(top, turns):
            verdict = DIFFERS, "the host let it through"
        elif attempt and attempt.move.kind in worked:
            verdict = LOADED, ""
        else:
            verdict = UNCHECKED, "only deny rules for a plain command or a project path are tried"
        yield Check("permission", rule_name(rule), rule.item.path, *verdict)
