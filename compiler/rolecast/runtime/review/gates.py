"""Say why a workflow's review does not let it exit, or its gate be approved, yet."""

from __future__ import annotations

from rolecast.base.errors import RolecastError
from rolecast.runtime.review import rules
from rolecast.runtime.review.store import store_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rolecast.runtime.review.shapes import Loop
    from rolecast.runtime.review.store import Store
    from rolecast.runtime.runs.locate import Run


def review_blocker(run: Run, workflow: str, mode: str) -> str:
    """The reason, with what to do about it, or "" when nothing stands in the way."""
    store = store_of(run)
    loops = [loop for loop in store.loops() if loop["workflow"] == workflow]
    # A review that the workflow does not ask for may be given up.
    loops = [
        loop for loop in loops if loop["state"] != "aborted" or loop["mode"]["name"] == mode or _is_task(loop)
    ]
    try:
        reasons = [_loop_blocker(store, loop) for loop in loops]
        if any(reasons):
            return "; ".join(filter(None, reasons))
        approved = {loop["mode"]["name"] for loop in loops if loop["state"] in rules.APPROVED}
        if mode and mode not in approved:
            return f"its {mode} review has not been done: run `rolecast review start --mode {mode} ...`"
        return _unreviewed_changes(store, workflow) if any(map(_is_task, loops)) else ""
    except RolecastError as error:
        return error.message


def _is_task(loop: Loop) -> bool:
    return loop["mode"]["per_task"] and not loop["subject"]["artifact"]


def _loop_blocker(store: Store, loop: Loop) -> str:
    from rolecast.runtime.review.subject import changed_since_review, listed, snapshot

    name, state = f"the loop `{loop['id']}`", loop["state"]
    again = f"run `rolecast review start --mode {loop['mode']['name']} ...` again"
    if state == "in-progress":
        return f"{name} has had {rules.progress(loop)}: run `rolecast review next --loop {loop['id']}`"
    if state in rules.WAITING:
        why = f"ended in {loop['verdict']}" if loop["verdict"] else f"is {state}"
        return f"{name} {why}: `rolecast review status --loop {loop['id']}` gives the choices"
    if state == "aborted":
        undone = _is_task(loop) and not snapshot(store, loop["subject"]).keys() & loop["seen"].keys()
        return "" if undone else f"{name} was aborted: {again}"
    # Later tasks edit what earlier ones wrote, so tasks are judged together.
    if not _is_task(loop) and (changed := changed_since_review(store, loop)):
        return f"{name} is void, since {listed(changed)} changed after its last pass: {again}"
    return ""


def _unreviewed_changes(store: Store, workflow: str) -> str:
    """Every file that changed since the first task must be as an approved review last saw it."""
    from rolecast.runtime.review.subject import listed, snapshot, versions_seen

    rounds = [
        loop
        for loop in store.rounds()
        if loop["workflow"] == workflow and loop["state"] in rules.APPROVED and _is_task(loop)
    ]
    if not rounds:
        return ""
    first = min(rounds, key=lambda loop: loop["started"])
    base, scopes = first["subject"]["base"], [loop["subject"]["paths"] for loop in rounds]
    paths = sorted({path for scope in scopes for path in scope}) if all(scopes) else []
    current = snapshot(store, {"artifact": "", "base": base, "paths": paths})
    unseen = sorted(path for path, _ in current.items() - versions_seen(rounds))
    if not unseen:
        return ""
    start = f"rolecast review start --mode {first['mode']['name']} --producer {first['producer']} --task-id N"
    return (
        f"no approved task review has seen the current {listed(unseen)}: "
        f"run `{start} --uncommitted`, or with `--base {base[:12]}` if the change is committed"
    )
