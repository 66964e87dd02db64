"""Fold events into the books: all that is known of a run, in a size that does not grow with its log."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Record = dict[str, Any]

VERSION = 1
FINISHED = ("completed", "aborted")
TIMELINE_LENGTH = 40
SUMMARY_EVENTS = ("pre_compact_summary", "stop_handoff_harvest", "summary")
# Too frequent to tell a person anything.
ROUTINE_EVENTS = ("post_tool_capture", "pre_tool_capture_route", "recall", *SUMMARY_EVENTS)


def new_books() -> Record:
    return {
        "run_id": None,
        "status": "starting",
        "phase": None,
        "role": None,
        "created_at": None,
        "updated_at": None,
        "last_event": None,
        "event_count": 0,
        "event_counts": {},
        "damaged_lines": 0,
        "workflows": {},
        "enabled": [],
        "phase_loop_counts": {},
        "loops": {},
        "config": {},
        "config_text": None,
        "depth_chosen": False,
        "runtime": None,
        "compiled": False,
        "notes": "",
        "summarised": [],  # the kinds of summary written since anything else happened
        "last_capture_path": None,
        "tallies": {"tools": {}, "phases": {}, "roles": {}},
        "timeline": [],
    }


def new_tally() -> dict[str, int]:
    return {"events": 0, "raw_bytes": 0, "shown_bytes": 0}


def untouched() -> Record:
    """The progress of a workflow that no event has named."""
    return {"state": "pending", "entered_at": None, "exited_at": None, "approved": False, "rejections": 0}


def _progress(books: Record, name: str) -> Record:
    progress: Record = books["workflows"].setdefault(name, untouched())
    return progress


def _reopen(books: Record, event: Record) -> None:
    # The event names them, so that a later change to the graph does not rewrite the past.
    for name in event.get("reopens", ()):
        _progress(books, name).update(state="reopened", approved=False, exited_at=None)


def _configure(books: Record, event: Record) -> None:
    if "config_text" in event:
        books.update(config=dict(event["config"]), config_text=event["config_text"])


def _start(books: Record, event: Record) -> None:
    if books["created_at"] is None:
        books.update(created_at=event["created_at"], phase=event.get("phase"), runtime=event.get("runtime"))
        books.update(run_id=event.get("run_id"), status=event.get("status") or "starting")
        books.update({key: bool(event.get(key)) for key in ("depth_chosen", "compiled")})
        _configure(books, event)


def _enter(books: Record, event: Record) -> None:
    _reopen(books, event)
    progress = _progress(books, event["phase"])
    if progress["state"] != "in_progress":
        progress.update(state="in_progress", entered_at=event["created_at"], exited_at=None, approved=False)
    books.update(status="in_progress", phase=event["phase"], role=event.get("role"))


def _review_again(books: Record, event: Record) -> None:
    if "reopens" in event:
        _enter(books, event)


def _reject(books: Record, event: Record) -> None:
    progress = _progress(books, event["phase"])
    progress["rejections"] += progress["state"] != "rejected"
    _reopen(books, event)
    progress.update(state="rejected", approved=False, exited_at=event["created_at"])
    progress["reason"] = event.get("message", "")


def _exit(books: Record, event: Record) -> None:
    if event["status"] == "failed":
        _reject(books, event)
    elif event["status"] == "completed":
        _progress(books, event["phase"]).update(state="completed", exited_at=event["created_at"], reason="")
    books.update(status="in_progress", phase=event["phase"], role=None)


def _approve(books: Record, event: Record) -> None:
    _progress(books, event["phase"])["approved"] = True


def _skip(books: Record, event: Record) -> None:
    _progress(books, event["phase"]).update(state="skipped", approved=False, reason=event["message"])


def _enable(books: Record, event: Record) -> None:
    books["enabled"] = sorted({*books["enabled"], event["phase"]})
    progress = _progress(books, event["phase"])
    if progress["state"] == "skipped":
        progress.update(state="pending", reason="")


def _count_loop(books: Record, event: Record) -> None:
    key, counts = event["loop_key"], books["phase_loop_counts"]
    counts[key] = max(counts.get(key, 0), event["loop_count"])
    books["loops"][key.partition("#")[0]] = {"key": key, "once": event.get("once")}


def _keep_capture(books: Record, event: Record) -> None:
    books["last_capture_path"] = event.get("capture_path")


def _keep_notes(books: Record, event: Record) -> None:
    books["notes"] = event.get("notes") or books["notes"]


EFFECTS: dict[str, Callable[[Record, Record], None]] = {
    "session_start": _start,
    "config_changed": _configure,
    "runtime_moved": lambda books, event: books.update(runtime=event["runtime"]),
    "phase_enter": _enter,
    "phase_exit": _exit,
    "phase_skip": _skip,
    "workflow_enabled": _enable,
    "review_started": _review_again,
    "gate_approved": _approve,
    "gate_rejected": _reject,
    "phase_loop": _count_loop,
    "loop_iteration": _count_loop,
    "loop_restart": _count_loop,
    "post_tool_capture": _keep_capture,
    "run_completed": lambda books, _: books.update(status="completed", role=None),
    "run_aborted": lambda books, _: books.update(status="aborted", role=None),
    **dict.fromkeys(SUMMARY_EVENTS, _keep_notes),
}


def _tally(books: Record, event: Record, role: str | None) -> None:
    raw = int(event.get("byte_length", 0)) - int(event.get("logged_before", 0))
    shown = min(raw, int(event.get("shown_bytes", 0)))
    tool = event["event"] if "byte_length" in event else None
    for group, name in (("tools", tool), ("phases", event.get("phase")), ("roles", role)):
        if name:
            tally = books["tallies"][group].setdefault(name, new_tally())
            tally["events"] += 1
            tally["raw_bytes"] += raw
            tally["shown_bytes"] += shown


def timeline_entry(event: Record) -> Record | None:
    if event["event"] in ROUTINE_EVENTS:
        return None
    keys = ("created_at", "event", "phase", "status", "loop_key", "loop_count", "returns_to")
    entry = {key: event[key] for key in keys if event.get(key) is not None}
    return {**entry, "message": str(event["message"])[:200]} if event.get("message") else entry


def apply_event(books: Record, event: Record) -> None:
    name, moment, role = event["event"], event["created_at"], books["role"]
    if not all(isinstance(text, str) for text in (name, moment, event.get("phase") or "")):
        raise TypeError("not an event")
    if name in EFFECTS:
        EFFECTS[name](books, event)
    _tally(books, event, books["role"] or role)
    books["event_count"] += 1
    books["event_counts"][name] = books["event_counts"].get(name, 0) + 1
    summarised = sorted({*books["summarised"], name}) if name in SUMMARY_EVENTS else []
    books.update(last_event=name, updated_at=moment, summarised=summarised)
    if entry := timeline_entry(event):
        books["timeline"].append(entry)
        del books["timeline"][:-TIMELINE_LENGTH]
