"""`rolecast export build` and `rolecast export --check`."""

import argparse
import gc

from rolecast.base.errors import FAILURE
from rolecast.cli.formats import add_shared_flags, formatted, project_root
from rolecast.cli.reply import Parser, Reply
from rolecast.graph import summary
from rolecast.graph.build import Options, Outcome, build, check
from rolecast.graph.style import style_for

EXAMPLE = "rolecast export build --host claude\nrolecast export build --watch\nrolecast export --check --deep"

_ONLY_WITH = {"dry_run": "build", "force": "build", "update": "build", "watch": "build", "deep": "--check"}
_NEVER_TOGETHER = (
    *(("watch", other) for other in ("dry_run", "force", "update", "staged")),
    *(("staged", other) for other in ("dry_run", "global")),
)
_STAGE = (
    "Then `git add` the outputs and rolecast.lock: only what is staged counts, so git must not ignore them."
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
    root = project_root(args)
    options = Options(
        args.host, getattr(args, "global"), args.strict, args.deep, args.force, args.dry_run, args.update
    )
    gc.disable()  # a build makes many objects and no cycles
    if args.watch:
        from rolecast.cli.watching import print_builds

        return print_builds(root, options, args.json, args.verbose)
    if not args.check:
        built = build(root, options)
        if not args.staged or not built.ok:
            text = summary.build_text(built, args.verbose, args.dry_run, style_for(root))
            return _answer(built, args, root, text, is_check=False)
    if args.staged:
        return _check_staged(root, options._replace(force=False, update=False), args)
    checked = check(root, options)
    return _answer(checked, args, root, summary.check_text(checked, args.verbose, style_for(root)))


def _check_staged(root: str, options: Options, args: argparse.Namespace) -> Reply:
    from rolecast.graph.validation.staged import staged

    with staged(root, all_files_count=False) as copy:
        outcome = check(copy, options)
        remedy = summary.REBUILD if args.check else "The outputs are rebuilt."
        text = summary.check_text(outcome, args.verbose, style_for(copy), f"{remedy} {_STAGE}")
    return _answer(outcome, args, root, text)


def _answer(outcome: Outcome, args: argparse.Namespace, root: str, text: str, is_check: bool = True) -> Reply:
    exit_code = 0 if outcome.ok else FAILURE
    if args.json:
        return Reply(summary.as_data(outcome, is_check), "", exit_code)
    return Reply(None, formatted(args.format, summary.drift_findings(outcome), root, text), exit_code)
