"""Run stale tasks through doit, with the lock as its state."""

from collections.abc import Callable, Iterator
from typing import Any

from rolecast.base.project import LOCK
from rolecast.graph.walk import Task, Walk


class LockBackend:
    """doit's own state would miss edited outputs and fresh clones, so verdicts come from the lock."""

    name = LOCK
    desc = "no state of its own: Rolecast's tasks read rolecast.lock"

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def _nothing(self, *_: object) -> None:
        return None

    get = set = in_ = remove = remove_all = dump = _nothing


def compile_tasks(walk: Walk) -> Iterator[tuple[str, list[Task]]]:
    """The graph's tasks by source, under names that doit accepts."""
    by_source: dict[str, list[Task]] = {}
    for task in walk.tasks:
        by_source.setdefault(task.name, []).append(task)
    return ((name.replace("%", "%25").replace("=", "%3D"), tasks) for name, tasks in by_source.items())


def compile_action(walk: Walk, tasks: list[Task]) -> Callable[[], None]:
    def action() -> None:
        for task in tasks:
            if walk.cause(task):
                walk.compile(task)

    return action


def run_stale(walk: Walk) -> None:
    """Compile in memory. doit takes 50 ms to import, so it is left alone when nothing is stale."""
    if not walk.stale():
        return
    from doit.action import BaseAction
    from doit.control import TaskControl
    from doit.dependency import Dependency
    from doit.reporter import ZeroReporter
    from doit.runner import Runner
    from doit.task import Task as DoitTask

    class Call(BaseAction):  # type: ignore[misc]
        """doit's own action inspects its function and swaps the streams, which outweighs a compile."""

        result = out = err = None

        def __init__(self, function: Callable[[], None]) -> None:
            self.function = function
            self.values: dict[str, Any] = {}

        def execute(self, *_: object) -> None:
            self.function()

    stale = [
        DoitTask(f"compile:{name}", [Call(compile_action(walk, tasks))], uptodate=[False])
        for name, tasks in compile_tasks(walk)
        if any(map(walk.cause, tasks))
    ]
    control = TaskControl(stale)
    control.process(None)
    Runner(Dependency(LockBackend, LockBackend.name), ZeroReporter(None, {})).run_all(
        control.task_dispatcher()
    )
