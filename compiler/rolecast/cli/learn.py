"""`rolecast learn`: propose rules from recurring review findings, and write the ones a person accepts."""

import os
from argparse import Namespace

from rolecast.base.errors import USAGE, RolecastError
from rolecast.base.files import FileLock, write_atomic
from rolecast.base.names import shorten_name, slug
from rolecast.base.project import find_root, is_inside, state_root
from rolecast.cli.reply import Parser, Reply
from rolecast.runtime.review import learnings
from rolecast.runtime.review.learnings import Proposal
from rolecast.runtime.review.logs import flat
from rolecast.runtime.runs.timeline import one_line

EXAMPLE = "rolecast learn\nrolecast learn accept 3f9a12c0 --text 'Give every network call a timeout.'"
EXAMPLES_SHOWN = 3
NAME_LENGTH = 48


def configure(parser: Parser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=("list", "accept", "reject"))
    parser.add_argument("id", nargs="?", help="the proposal to accept or reject")
    parser.add_argument(
        "--min-runs", type=int, default=2, metavar="N", help="list: runs it takes (default: 2)"
    )
    parser.add_argument("--text", metavar="RULE", help="accept: the rule in your own words")
    parser.add_argument("--name", help="accept: the rule's file name")
    parser.add_argument(
        "--path", action="append", metavar="GLOB", help="accept: load it only for these files"
    )
    parser.add_argument("--state-root", metavar="DIR", help="where run state is (default: .rolecast/state)")


def run(args: Namespace) -> Reply:
    if (args.action == "list") != (args.id is None) or args.min_runs < 1:
        message = "`accept` and `reject` take one id, and `list` none; --min-runs is at least 1"
        raise RolecastError("usage", message, "see `rolecast learn --help`", exit_code=USAGE)
    root = find_root()
    state = state_root(root, args.state_root)
    found = learnings.occurrences(root, state)
    if args.action == "list":
        decided = learnings.read_decisions(state)
        return _listing(
            [each for each in learnings.proposals(found, args.min_runs) if each.id not in decided], args
        )
    by_id = {proposal.id: proposal for proposal in learnings.proposals(found, 1)}
    if not (proposal := by_id.get(args.id.lower())):
        raise RolecastError("unknown-proposal", f"no proposal `{args.id}`", "`rolecast learn` lists them")
    with FileLock(os.path.join(state, "learnings.lock")):
        earlier = learnings.read_decisions(state).get(proposal.id, {}).get("rule")
        if earlier and os.path.exists(os.path.join(root, earlier)):
            raise RolecastError(
                "already-accepted", f"{proposal.id} is already a rule", f"edit or delete {earlier}"
            )
        decision = {"status": "rejected"}
        text = f"rejected {proposal.id}: it will not be proposed again"
        if args.action == "accept":
            decision = {"status": "accepted", "rule": _write_rule(root, proposal, args)}
            text = f"wrote {decision['rule']}\nnext: rolecast export build"
        learnings.save_decision(state, proposal, decision)
    return Reply({"id": proposal.id, **decision}, text)


def _listing(proposals: list[Proposal], args: Namespace) -> Reply:
    lines, described = [], []
    for proposal in proposals:
        cases = [
            {
                "run": run,
                "where": found["where"],
                "message": found["message"],
                "dimension": found["dimension"],
            }
            for run, found in proposal.occurrences
        ]
        described.append({**proposal._asdict(), "occurrences": cases})
        lines.append(
            f"{proposal.id}  {proposal.severity}, {len(cases)} findings in {len(proposal.runs)} runs"
        )
        lines.append(f"  rule: {proposal.text}")
        lines += [
            "  seen: " + one_line("{run}: {where}: {message}".format(**case))
            for case in cases[:EXAMPLES_SHOWN]
        ]
    lines.append(
        "\nThe user decides: `rolecast learn accept ID [--text RULE]` or `rolecast learn reject ID`."
        if proposals
        else f"no undecided finding recurs in {args.min_runs} or more runs"
    )
    return Reply({"proposals": described}, "\n".join(lines))


def _write_rule(root: str, proposal: Proposal, args: Namespace) -> str:
    from rolecast.read.manifest import manifest_root, require_manifest
    from rolecast.render.serialize import yaml_text

    root = manifest_root(root)
    text = (proposal.text if args.text is None else args.text).strip()
    if not text:
        raise RolecastError("usage", "--text is empty", "word the rule, or leave --text out", exit_code=USAGE)
    folder = f"{require_manifest(root).source}/rules/learned"
    if not is_inside(root, os.path.realpath(os.path.join(root, folder))):
        raise RolecastError("outside-project", f"{folder} leads outside the project", "replace the link")
    topic = flat(args.text or proposal.occurrences[0].finding["message"])
    stem = shorten_name(slug(args.name or " ".join(topic.split()[:6])), NAME_LENGTH)
    os.makedirs(os.path.join(root, folder), exist_ok=True)
    # A rule's id is its name without `.md` or `.md.j2`, in any letter case.
    taken = {name.casefold().partition(".")[0] for name in os.listdir(os.path.join(root, folder))}
    name = next(
        name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if name not in taken
    )
    fields = {
        "description": one_line(f"Learned from reviews: {topic}"),
        **({"paths": args.path} if args.path else {}),
    }
    content = f"---\n{yaml_text(fields)}---\n\n{text}\n"
    write_atomic(os.path.join(root, folder, f"{name}.md"), content.encode(errors="replace"))
    return f"{folder}/{name}.md"
