"""`rolecast hook HOST NAME`: what each host's config calls."""

from __future__ import annotations

import json
import os
import sys

from rolecast.base.project import RUNTIME
from rolecast.runtime.hooks.dispatch import answer_call
from rolecast.runtime.hooks.payload import MAX_BYTES
from rolecast.runtime.hooks.table import load_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from rolecast.cli.reply import Parser, Reply

EXAMPLE = (
    """echo '{"tool_name":"Bash","tool_input":{"command":"git push -f"}}' | rolecast hook claude guard"""
)
GLOBAL_RUNTIME = os.path.join("~", RUNTIME)


def configure(parser: Parser) -> None:
    parser.add_argument("host", help="the host whose payload is on standard input")
    parser.add_argument("name", help="the hook's file name, without .yaml")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--runtime", metavar="DIR", help="a plugin's runtime folder")
    where.add_argument(
        "--global", dest="runtime", action="store_const", const=GLOBAL_RUNTIME, help="a user-level hook"
    )


def _answer(host: str, name: str, runtime: str | None) -> str:
    # The table comes first: when it is missing, the host's command falls back on an unread payload.
    table = load_table(host, runtime and os.path.expanduser(runtime))
    hook = table.hook(host, name)
    if os.environ.get("ROLECAST_REVIEWER") and hook["event"] != "before_tool":
        return ""  # a second reviewer is no part of the run, but guards still hold for it
    payload = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_BYTES + 1)
    answer, notice = answer_call(table, host, hook, payload)
    if notice:
        print(notice, file=sys.stderr)
    return answer


def shortcut(argv: list[str]) -> int | None:
    # PowerShell passes on a `#` from the commands that are written for both it and sh.
    names, options = argv[:2], [word for word in argv[2:] if word != "#"]
    if len(names) < 2 or any(word.startswith("-") for word in names):
        return None
    if len(options) == 2 and options[0] == "--runtime":
        runtime: str | None = options[1]
    elif options in ([], ["--global"]):
        runtime = GLOBAL_RUNTIME if options else None
    else:
        return None
    if answer := _answer(names[0], names[1], runtime):
        print(answer)
    return 0


def run(args: Namespace) -> Reply:
    from rolecast.cli.reply import Reply

    answer = _answer(args.host, args.name, args.runtime)
    try:
        return Reply(json.loads(answer or "{}"), answer)
    except ValueError:  # one event of one host takes plain text
        return Reply({"context": answer}, answer)
