"""Load the compiled workflow graph, or stand in for it in a project that has none."""

from __future__ import annotations

import json
import os

from rolecast.base.errors import USAGE, RolecastError, did_you_mean
from rolecast.base.project import RUNTIME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from rolecast.runtime.runs.books import Record

PIPELINE = "pipeline.json"
PIPELINE_VERSION = 1
DEFAULT_LOOP_CAP = 10
SHORT_PATH = ("plan", "execute", "verify", "review")

# In order. Without a compiled graph there are no artifacts or gates to insist on.
_DEFAULTS: dict[str, Record] = {
    "discover": {"role": "researcher", "phase": "init"},
    "clarify": {"role": "clarifier", "phase": "clarifier"},
    "specify": {"role": "specifier", "phase": "clarifier"},
    "spec-challenge": {"role": "reviewer", "phase": "clarifier", "on_reject": "specify", "checks": "specify"},
    "author": {"role": "content-author", "phase": "clarifier", "enabled": False},
    "design": {"role": "designer", "phase": "clarifier"},
    "design-review": {"role": "reviewer", "phase": "clarifier", "on_reject": "design", "checks": "design"},
    "plan": {"role": "planner", "phase": "clarifier"},
    "plan-review": {"role": "reviewer", "phase": "clarifier", "on_reject": "plan", "checks": "plan"},
    "execute": {"role": "executor", "phase": "executor"},
    "verify": {"role": "verifier", "phase": "executor", "on_reject": "execute", "loop_cap": 5},
    "review": {"role": "reviewer", "phase": "final_review", "on_reject": "execute"},
    "learn": {"role": "learner", "phase": "final_review", "loop_cap": 5},
    "prepare-next": {"role": "planner", "phase": "final_review", "loop_cap": 5},
    "run-audit": {"role": "researcher", "phase": "init", "enabled": False, "standalone": True, "after": []},
}


def new_workflow(name: str, given: Record) -> Record:
    """A node of the graph. `checks` names the workflow that this one only reviews, and is waived with."""
    return {
        "name": name,
        **dict.fromkeys(("id", "description", "phase", "role", "on_reject", "review", "checks"), ""),
        **{key: [] for key in ("after", "requires", "produces")},
        **dict.fromkeys(("gate", "standalone"), False),
        "enabled": True,
        "loop_cap": _DEFAULTS.get(name, {}).get("loop_cap", DEFAULT_LOOP_CAP),
        **given,
    }


def default_pipeline() -> dict[str, Record]:
    names = list(_DEFAULTS)
    return {
        name: new_workflow(name, {"after": names[:place][-1:], **_DEFAULTS[name]})
        for place, name in enumerate(names)
    }


def runtime_folders(root: str) -> Iterator[str]:
    """The compiled runtimes: the project's in place, those of its packages and plugins, then the user's."""
    yield os.path.normpath(os.path.join(root, RUNTIME))
    from rolecast.base.generated import SHARED, generated_files

    shared = (path for path, source in generated_files(root, "runtime/").items() if source == SHARED)
    built = {folder: None for folder in map(os.path.dirname, shared) if folder.endswith("/runtime")}
    yield from (os.path.normpath(os.path.join(root, folder)) for folder in built)
    yield os.path.normpath(os.path.join(os.path.expanduser("~"), RUNTIME))


def find_runtime(root: str) -> str | None:
    """The first runtime that has workflows, else the first that exists."""
    others = []
    for folder in runtime_folders(root):
        if os.path.exists(os.path.join(folder, PIPELINE)):
            return folder
        others.append(folder)
    return next(filter(os.path.isdir, others), None)


def load_pipeline(runtime: str | None) -> dict[str, Record] | None:
    if runtime is None:
        return None
    path = os.path.join(runtime, PIPELINE)
    try:
        with open(path, "rb") as file:
            compiled = json.load(file)
        if compiled["version"] == PIPELINE_VERSION:
            return {each["name"]: new_workflow(each["name"], each) for each in compiled["workflows"]}
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        pass
    message = f"{path} is damaged, or comes from another version of Rolecast"
    raise RolecastError("damaged-pipeline", message, "run `rolecast export build --force`")


def match_workflow(typed: str, names: Iterable[str]) -> str | None:
    """The workflow that a person means by `plan_review`, `Plan-Review` or `/rc:plan-review`."""
    wanted = typed.strip().replace(":", "/").rpartition("/")[2].replace("_", "-")
    matches = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in matches else next(iter(matches), None)


def workflow_name(typed: str, names: Iterable[str]) -> str:
    choices = list(names)
    name = match_workflow(typed, choices)
    if name is None:
        fix, listed = did_you_mean(typed, choices), ", ".join(choices)
        raise RolecastError(
            "unknown-workflow",
            f"there is no workflow `{typed}`",
            f"{fix} The workflows are: {listed}" if fix.endswith("?") else f"use one of: {listed}",
            exit_code=USAGE,
            details={"workflows": choices},
        )
    return name
