"""Settle which drafts become source files: copies become one, and namesakes are each kept for their hosts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from rolecast.base.findings import Finding, FindingError
from rolecast.base.model import Item, Manifest
from rolecast.base.names import fold
from rolecast.graph.adopting.fidelity import is_copy, item_of, pinned, with_syntax
from rolecast.read.hosts import host_ids
from rolecast.read.importing.drafts import Draft, source_name
from rolecast.read.importing.tree import Tree
from rolecast.read.native_hooks import handlers_of


class Choice(NamedTuple):
    source: str  # below the source folder
    draft: Draft
    item: Item
    is_new: bool = True  # else the source file is there, and `draft` holds only its blocks, hosts and copies


def _key(kind: str, name: str) -> tuple[str, str]:
    """Hosts with flat names, and disks that ignore letter case, see one name here."""
    return kind, fold(name.replace("/", "-"))


def choose(
    tree: Tree, drafts: Iterable[Draft], existing: Sequence[Choice], manifest: Manifest
) -> list[Choice]:
    groups: dict[tuple[str, str], list[Choice]] = defaultdict(list)
    for choice in existing:
        groups[
            _key(choice.item.kind, "instructions" if choice.item.kind == "instructions" else choice.item.id)
        ].append(choice)
    taken = {fold(choice.source) for choice in existing}
    # Skills come last, since one may be a workflow as a host without commands has it.
    for draft in sorted(drafts, key=lambda draft: (draft.kind == "skill", not _is_at_home(draft))):
        try:
            draft = with_syntax(draft)
            group = groups[_key(draft.kind, draft.name)]
            workflows = groups.get(_key("workflow", draft.name), []) if draft.kind == "skill" else []
            if draft.kind == "hook":
                _add_hook(draft, groups, taken)
            elif not _merged(draft, group, manifest) and not _merged(draft, workflows, manifest):
                _add(draft, group, taken, manifest, tree.findings)
        except FindingError as error:
            tree.skip(error)
    return [choice for group in groups.values() for choice in group]


def _is_at_home(draft: Draft) -> bool:
    """Of two roles with one name on one host, the one whose file has that name is in the build's way."""
    return draft.kind != "role" or draft.path.rpartition("/")[2].partition(".")[0] == draft.name


def _reach(draft: Draft) -> tuple[str, ...]:
    return draft.hosts or host_ids()


def _merged(draft: Draft, group: list[Choice], manifest: Manifest) -> bool:
    for index, choice in enumerate(group):
        if is_copy(choice.item, draft, manifest):
            kept = choice.draft._replace(found=(*choice.draft.found, *draft.found))
            if (
                draft.host not in (found.host for found in choice.draft.found)
                and choice.item.kind == draft.kind
            ):
                kept = pinned(kept, draft, choice.item, manifest)
            others = {host for other in group if other is not choice for host in _reach(other.draft)}
            if kept.hosts:
                more = (host for host in (draft.host, *draft.readers) if host and host not in others)
                kept = kept._replace(hosts=tuple(dict.fromkeys((*kept.hosts, *more))))
            group[index] = choice._replace(draft=kept._replace(readers=(*kept.readers, *draft.readers)))
            return True
    return False


def _add(
    draft: Draft, group: list[Choice], taken: set[str], manifest: Manifest, findings: list[Finding]
) -> None:
    item = item_of(draft)
    draft = pinned(draft, draft, item, manifest)
    is_added_text = draft.kind == "instructions" or "directory" in draft.fields
    if group and not is_added_text:
        draft = _kept_apart(draft, group, findings)
    elif group and not draft.hosts and draft.host:
        draft = draft._replace(hosts=tuple(dict.fromkeys(found.host for found in draft.found)))
    if group and is_added_text:
        message = f"this text differs from {group[0].draft.path}, so both are kept, each for its hosts"
        findings.append(
            Finding(draft.path, 1, "kept-apart", message, "move what all hosts need into one of them")
        )
    if "directory" in draft.fields and group:
        draft = draft._replace(
            name=next(
                name
                for name in _numbered(f"{draft.name}-{draft.host}")
                if _is_free(draft._replace(name=name), "", taken)
            )
        )
    variants = ("", *([] if not group else [draft.host]))[bool(group) and "directory" not in draft.fields :]
    variant = next(one for one in _variants(variants, draft) if _is_free(draft, one, taken))
    taken.add(fold(source_name(draft, variant)))
    group.append(Choice(source_name(draft, variant), draft, item))


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def _variants(first: Sequence[str], draft: Draft) -> Iterator[str]:
    yield from first
    yield from _numbered(draft.host or "imported")


def _is_free(draft: Draft, variant: str, taken: set[str]) -> bool:
    return fold(source_name(draft, variant)) not in taken


def _kept_apart(draft: Draft, group: list[Choice], findings: list[Finding]) -> Draft:
    """Share out the hosts: each item keeps those that have it in a folder of their own."""
    rival = next((choice.draft for choice in group if _is_rival(choice, draft)), None)
    if rival:
        message = f"{rival.path} has the name `{draft.name}` too, for the same host"
        raise FindingError(draft.path, 1, "duplicate-id", message, "rename one, then run `rolecast import`")
    owners = {found.host for choice in group for found in choice.draft.found}
    readers = {host for choice in group for host in choice.draft.readers}
    mine = tuple(host for host in draft.readers if host == draft.host or host not in owners | readers)
    for index, choice in enumerate(group):
        was_imported = choice.is_new and choice.draft.host and not choice.draft.hosts
        before = dict.fromkeys(choice.draft.readers) if was_imported else _reach(choice.draft)
        group[index] = choice._replace(
            draft=choice.draft._replace(hosts=tuple(h for h in before if h not in mine))
        )
    message = f"{group[0].draft.path} is another {draft.kind} named `{draft.name}`, so each is kept for its own host"
    findings.append(
        Finding(draft.path, 1, "kept-apart", message, "merge the two in the source, and remove `hosts`")
    )
    return draft._replace(hosts=mine)


def _is_rival(choice: Choice, draft: Draft) -> bool:
    """Whether keeping both would leave one of them without a host."""
    hosts = {found.host for found in choice.draft.found}
    return not draft.host or draft.host in hosts or _reach(choice.draft) == (draft.host,)


def _add_hook(draft: Draft, groups: dict[tuple[str, str], list[Choice]], taken: set[str]) -> None:
    """A hook's name is made up, so its content alone tells a copy."""
    item = item_of(draft)
    for (kind, _), group in groups.items():
        for index, choice in enumerate(group if kind == "hook" else ()):
            is_same = (
                choice.item.blocks.items() >= item.blocks.items()
                if item.blocks
                else choice.item.fields.get("builtin") == item.fields.get("builtin")
            )
            if is_same:
                group[index] = choice._replace(
                    draft=choice.draft._replace(found=(*choice.draft.found, *draft.found))
                )
                return
    # A hook that several hosts were given by hand must not reach them a second time.
    for (kind, _), group in groups.items():
        for index, choice in enumerate(group if kind == "hook" else ()):
            if (
                choice.is_new
                and choice.draft.host != draft.host
                and _commands(choice.draft) & _commands(draft)
            ):
                hosts = tuple(host for host in _reach(choice.draft) if host != draft.host)
                group[index] = choice._replace(draft=choice.draft._replace(hosts=hosts))
    draft = next(
        one for name in _numbered(draft.name) if _is_free(one := draft._replace(name=name), "", taken)
    )
    taken.add(fold(source_name(draft)))
    groups[_key("hook", draft.name)].append(Choice(source_name(draft), draft, item))


def _commands(draft: Draft) -> set[str]:
    """The last part of each command, in which hosts differ least."""
    handlers = (
        handler
        for block in draft.blocks.values()
        for handler in handlers_of(block)
        if isinstance(handler, dict)
    )
    return {str(one.get("command") or one.get("bash")).rpartition("/")[2].strip("\"'") for one in handlers}
