"""The built-in that blocks changes to `protected_paths` and to generated files."""

from __future__ import annotations

from rolecast.runtime.hooks.payload import relative_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rolecast.runtime.hooks.answer import Verdict
    from rolecast.runtime.hooks.payload import Call
    from rolecast.runtime.hooks.table import Table


def protected_paths(call: Call, hook: dict[str, Any], table: Table) -> Verdict:
    if call.command is not None:
        from rolecast.runtime.hooks.effects import changed_paths
        from rolecast.runtime.hooks.shell import parse

        changed = changed_paths(parse(call.command), call.cwd)
    else:
        changed = [(path, False) for path in call.edited_paths()]
    if not changed:
        return {}
    from rolecast.runtime.hooks.generated import generated_fault
    from rolecast.runtime.hooks.globs import matches

    changed = list(dict.fromkeys(changed))
    for path, whole_tree in changed:
        for glob in hook["paths"]:
            if matches(glob, call.root, path, whole_tree):
                shown = relative_to(call.root, path)
                listed = f"`protected_paths` in rolecast.yaml lists `{glob['pattern']}`"
                return {"block": f"`{shown}` is protected: {listed}. Ask the user to make this change."}
    if fault := generated_fault(call, changed):
        return {"block": f"`{relative_to(call.root, fault[0])}` {fault[1]}"}
    return {}
