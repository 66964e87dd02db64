"""Know which role makes a call. Where the host does not say, note the delegations that are under way."""

from __future__ import annotations

import os

from rolecast.base.project import create_state_root, state_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rolecast.runtime.hooks.answer import Verdict
    from rolecast.runtime.hooks.payload import Call
    from rolecast.runtime.hooks.table import Table


def role_key(name: str) -> str:
    """A role's name without what hosts change in it: letter case and punctuation."""
    return "-".join(
        "".join(char if char.isalnum() or char == "_" else " " for char in name.casefold()).split()
    )


def role_of(call: Call) -> str | None:
    if "delegate" not in call.dialect["fields"]:
        role: str | None = call.field("role")
        return role
    notes = _notes(call)
    return notes[0].partition(".")[2] if notes else None


def _folder(call: Call) -> str:
    return os.path.join(state_root(call.root), "delegations", role_key(call.session_id or "")[:100] or "-")


def _notes(call: Call) -> list[str]:
    try:
        return sorted(os.listdir(_folder(call)))
    except OSError:
        return []


def delegation(call: Call, hook: dict[str, Any], table: Table) -> Verdict:
    """Note a limited role before it starts, and drop the note when it ends or the next prompt comes."""
    folder, role = _folder(call), role_key(call.field("delegate") or "")
    if call.event == "before_tool":
        if role in hook["roles"]:
            create_state_root(state_root(call.root))
            os.makedirs(folder, exist_ok=True)
            with open(os.path.join(folder, f"{os.getpid()}.{role}"), "w"):
                pass
        return {}
    for note in _notes(call):
        if call.event == "prompt" or note.partition(".")[2] == role:
            try:
                os.unlink(os.path.join(folder, note))
            except FileNotFoundError:
                continue  # a twin that ended at the same moment took this one
            if call.event != "prompt":
                break
    return {}
