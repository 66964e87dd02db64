"""`rolecast export build` and `rolecast export --check`."""

import argparse
import gc

from rolecast.cli.formats import add_shared_flags
from rolecast.cli.reply import Parser, Reply

EXAMPLE = "rolecast export build --host claude\nrolecast export build --watch\nrolecast export --check --deep"

_ONLY_WITH = {"dry_run": "build", "force": "build", "update": "build", "watch": "build", "deep": "--check"}
_NEVER_TOGETHER = (
    *(("watch", other) for other in ("dry_run", "force", "update", "staged")),
    *(("staged", other) for other in ("dry_run", "global")),
)


def configure(parser: Parser) -> None:
    flag = parser.add_argument
    flag("action", nargs="?", choices=["build"], help="write the outputs that are stale")
    flag("--check", action="store_true", help="fail if a build would change any output; writes nothing")
    flag("--deep", action="store_true", help="with --check: render everything, and trust no record")
    flag(
        "--host", action="append", default=[], type=str.lower, metavar="H", help="keep to this host's targets"
    )
    flag("--dry-run", action="store_true", help="list what a build would change")
    flag("--force", action="store_true", help="overwrite hand edits to outputs, keeping a copy of each")
    flag("--watch", action="store_true", help="build again whenever a source is saved")
    flag("--global", action="store_true", help="user-level files, in the home folder")
    flag("--update", action="store_true", help="move each git kit to what its ref is now")
    add_shared_flags(parser)


def _refuse_mixed_flags(args: argparse.Namespace) -> None:
    if args.check == bool(args.action):
        args.parser.error("say either `build` or `--check`")
    for flag, mode in _ONLY_WITH.items():
        if getattr(args, flag) and mode != (args.action or "--check"):
            args.parser.error(f"--{flag.replace('_', '-')} goes with `{mode}`")
    for flag, other in _NEVER_TOGETHER:
        if getattr(args, flag) and getattr(args, other):
            args.parser.error(f"--{flag} does not go with --{other.replace('_', '-')}")
    if args.watch and args.format != "text":
        args.parser.error("--watch does not go with --format")


def run(args: argparse.Namespace) -> Reply:
    _refuse_mixed_flags(args)
    gc.disable()  # a build, like the imports that it needs, makes many objects and no cycles
    from rolecast.cli.exporting import run_export

    return run_export(args)
