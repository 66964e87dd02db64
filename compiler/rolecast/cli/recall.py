"""`rolecast recall`: read a file or symbol at a chosen level of detail."""

from __future__ import annotations

from rolecast.base.errors import USAGE, RolecastError
from rolecast.cli.index_common import at_least, perform, tell_run
from rolecast.cli.reply import Parser, Reply
from rolecast.cli.run_flags import add_run_flags
from rolecast.runtime.index import lookup, sources, summaries
from rolecast.runtime.index.refresh import now

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

EXAMPLE = "rolecast recall file src/app.py --tier L1\nrolecast recall symbol Model.save"


def configure(parser: Parser) -> None:
    file = parser.add_command(
        "file",
        "summarize a file (L1 by default), or read some of its lines",
        "rolecast recall file src/app.py --start-line 40 --end-line 60",
    )
    file.add_argument("path", help="a file in the project")
    file.add_argument("--start-line", type=at_least(1), metavar="N", help="first line (default: 1)")
    file.add_argument(
        "--end-line", type=at_least(1), metavar="N", help="last line (default: the file's last)"
    )
    symbol = parser.add_command(
        "symbol", "read a symbol's source, or summarize it", "rolecast recall symbol Model.save --context 3"
    )
    symbol.add_argument("name", help="a name, a qualified name or an id (PATH:NAME)")
    symbol.set_defaults(start_line=None, end_line=None)
    for command in (file, symbol):
        command.add_argument(
            "--tier", type=str.upper, choices=("L0", "L1"), help="L0: one line; L1: imports and signatures"
        )
        command.add_argument("--context", type=at_least(0), metavar="N", help="lines to add before and after")
        add_run_flags(command)


def _usage(message: str, fix: str) -> RolecastError:
    return RolecastError("usage", message, fix, exit_code=USAGE)


def _summary(path: str, tier: str, text: str, fields: dict[str, object]) -> Reply:
    data = {"relative_path": path, "tier": tier, "slice": text, "generator": summaries.GENERATOR}
    return Reply({**fields, **data, "generated_at": now(), "fresh": True}, text)


def _slice(
    path: str, content: bytes, start: int, end: int | None, context: int, fields: dict[str, object]
) -> Reply:
    lines = sources.lines_of(content)
    if start > len(lines):
        raise RolecastError(
            "line-out-of-range", f"{path} has {len(lines)} lines, so no line {start}", "ask for earlier lines"
        )
    end = min(end or len(lines), len(lines))
    first, last = max(start - context, 1), min(end + context, len(lines))
    data = {
        **fields,
        "relative_path": path,
        "line_start": start,
        "line_end": end,
        "slice": "\n".join(lines[start - 1 : end]),
        "context_before": "\n".join(lines[first - 1 : start - 1]),
        "context_after": "\n".join(lines[end:last]),
        "fresh": True,
    }
    return Reply(data, "\n".join([f"{path}:{first}-{last}", *lines[first - 1 : last], ""]))


def _file(args: Namespace, root: str, state: str) -> tuple[Reply, bytes]:
    if args.start_line and args.end_line and args.end_line < args.start_line:
        raise _usage("--end-line is before --start-line", "swap them")
    if args.context is not None and not (args.start_line or args.end_line):
        raise _usage("--context needs lines to go around", "add --start-line and --end-line")
    path = sources.locate(root, args.path)
    if args.start_line or args.end_line:
        content = sources.read_text(root, path)
        return _slice(path, content, args.start_line or 1, args.end_line, args.context or 0, {}), content
    file = lookup.load_file(root, state, path)
    text = summaries.file_l0(file) if args.tier == "L0" else summaries.file_l1(file)
    return _summary(path, args.tier or "L1", text, {}), file.content


def _symbol(args: Namespace, root: str, state: str) -> tuple[Reply, bytes]:
    file, entry = lookup.resolve(root, state, lookup.clean_query(args.name))
    if not args.tier:
        return _slice(
            file.path, file.content, entry.start, entry.end, args.context or 0, entry.as_json()
        ), file.content
    text = summaries.symbol_l0(entry) if args.tier == "L0" else summaries.symbol_l1(file, entry)
    return _summary(file.path, args.tier, text, entry.as_json()), file.content


def _recall(args: Namespace, root: str, state: str) -> Reply:
    from rolecast.runtime.runs.usage import record_recall

    reply, whole = (_file if args.action == "file" else _symbol)(args, root, state)
    shown = len(reply.text.encode(errors="replace"))
    tell_run(args, lambda run: record_recall(run, len(whole), shown, tool=f"recall {args.action}"))
    return reply


def run(args: Namespace) -> Reply:
    if args.tier and (args.start_line or args.end_line or args.context is not None):
        raise _usage(
            "--tier gives a summary, so it takes no line range or --context", "drop one or the other"
        )
    return perform(_recall, args, "index_query_failed")
