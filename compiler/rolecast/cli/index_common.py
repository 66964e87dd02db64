"""What `index` and `recall` share: their flags, their project, and their reports to the active run."""

from __future__ import annotations

import argparse
import os

from rolecast.base.errors import RolecastError
from rolecast.base.project import find_root, state_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from rolecast.cli.reply import Reply
    from rolecast.runtime.runs.locate import Run

    Action = Callable[[argparse.Namespace, str, str], Reply]


def at_least(minimum: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not minimum <= int(text) <= 10**9:
            raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from {minimum} to a billion")
        return int(text)

    return number


def tell_run(args: argparse.Namespace, tell: Callable[[Run], object]) -> None:
    """Call `tell` on the active run, if any. Bookkeeping that fails must not cost the answer."""
    from rolecast.runtime.runs.log import active_run

    try:
        if run := active_run(args.run, args.state_root):
            tell(run)
    except (OSError, RolecastError) as error:
        if args.run and isinstance(error, RolecastError):
            raise


def perform(action: Action, args: argparse.Namespace, failure_event: str) -> Reply:
    """Run `action(args, root, state)`. A failure of the index, as opposed to bad input, becomes an event."""
    root = os.path.realpath(find_root())
    try:
        return action(args, root, state_root(root, args.state_root))
    except Exception as error:
        if not isinstance(error, RolecastError | BrokenPipeError) or getattr(error, "code", "") in (
            "index-unavailable",
            "files-changing",
        ):
            from rolecast.runtime.runs.log import append_event

            message = str(error)
            tell_run(args, lambda run: append_event(run, failure_event, message=message))
        raise
