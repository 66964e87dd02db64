"""What a hook decided, and how to say it in a host's dialect."""

from __future__ import annotations

import json

from rolecast.runtime.hooks.shapes import fill, first, merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    # Any of: block, ask (each with a reason), context, output, and notice (for the person). Empty allows.
    Verdict = dict[str, str]

LOSSES = {"block": "block", "context": "add context", "output": "replace the output"}
NO_WAY_TO_ASK = " A person must approve this, and the host cannot ask here: have the user do it."


def native_event(dialect: Mapping[str, Any], event: str, raw: object) -> str:
    """The host's own name for this call's event."""
    names = dialect["events"].get(event, [""])
    named = first(raw, dialect["fields"].get("event", ()))
    return str(named if named in names else names[0])


def forms_for(dialect: Mapping[str, Any], event: str, native: str | None = None) -> dict[str, Any]:
    """The templates of the answers that a host takes on `event`."""
    answers = dialect["answers"]
    return {**answers.get("all", {}), **answers.get(native, answers.get(event, {}))}


def say(verdict: Verdict, forms: Mapping[str, Any], native: str, name: str) -> tuple[str, str]:
    """The answer for standard output, and a notice for standard error."""
    verdict = dict(verdict)
    if "ask" in verdict and "ask" not in forms:
        verdict["block"] = verdict.pop("ask") + NO_WAY_TO_ASK
    notices = [verdict.pop("notice")] if "notice" in verdict else []
    notices += [
        f"hook `{name}` tried to {LOSSES[kind]}, which this host cannot do here: {text[:500]}"
        for kind, text in verdict.items()
        if kind not in forms
    ]
    notice = "\n".join(f"rolecast: {line}" for line in notices)
    answer = None if "block" in verdict.keys() & forms or "ask" in verdict else forms.get("allow")
    for kind, text in {**({"notice": notice} if notice else {}), **verdict}.items():
        if kind in forms:
            answer = merge(answer, fill(forms[kind], {"text": text, "event": native}))
    return answer if isinstance(answer, str) else "" if answer is None else json.dumps(answer), notice
