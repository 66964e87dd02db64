"""`rolecast export build` and `rolecast export --check`."""

import argparse
import gc

from rolecast.base.errors import FAILURE
from rolecast.cli.reply import Parser, Reply

EXAMPLE = "rolecast export build --host claude\nrolecast export --check --deep"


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
    flag("--strict", action="store_true", help="treat warnings as errors")
    flag("--global", action="store_true", dest="user_level", help="user-level files, in the home folder")
    flag("--update", action="store_true", help="move each git kit to what its ref is now")
    flag("--verbose", action="store_true", help="list every warning, change and diff")
    parser.set_defaults(parser=parser)


def run(args: argparse.Namespace) -> Reply:
    if args.check == bool(args.action):
        args.parser.error("say either `build` or `--check`")
    for flag in ("dry_run", "force", "update") if args.check else ("deep",):
        if getattr(args, flag):
            args.parser.error(
                f"--{flag.replace('_', '-')} goes with `{'build' if args.check else '--check'}`"
            )
    gc.disable()  # a build makes many objects and no cycles
    from rolecast.graph import summary
    from rolecast.graph.build import Options, build, check
    from rolecast.read.manifest import manifest_root

    options = Options(
        args.host, args.user_level, args.strict, args.deep, args.force, args.dry_run, args.update
    )
    outcome = (check if args.check else build)(manifest_root(), options)
    exit_code = 0 if outcome.ok else FAILURE
    if args.json:
        return Reply(summary.as_data(outcome, args.check), "", exit_code)
    if args.check:
        return Reply(None, summary.check_text(outcome, args.verbose), exit_code)
    return Reply(None, summary.build_text(outcome, args.verbose, args.dry_run), exit_code)
