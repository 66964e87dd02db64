"""One text that each host was given under another name, or as another kind of file, is one item."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rolecast.base.model import Item
from rolecast.read.importing.drafts import Draft, wording
from rolecast.read.importing.instructions import Loaded
from rolecast.read.items import read_item
from rolecast.read.scan import Source

_TEXTS = ("instructions", "rule")


def _scope(one: Draft | Item) -> dict[str, object]:
    return {key: one.fields[key] for key in ("paths", "directory", "manual") if one.fields.get(key)}


def _text_identity(one: Draft | Item) -> object:
    return (wording(one.body), str(_scope(one))) if one.kind in _TEXTS and one.body.strip() else None


def always_loaded(drafts: Sequence[Draft], sources: Sequence[Source]) -> list[Loaded]:
    """The texts that a build will give hosts anyway: these rules, and what the source has."""
    rules = [draft for draft in drafts if draft.kind == "rule"]
    texts = Counter(name for name, _ in {(draft.name.lower(), wording(draft.body)) for draft in rules})
    found = [draft for draft in rules if texts[draft.name.lower()] == 1]  # namesakes are kept apart
    items = [item for source in sources if source.kind in _TEXTS and (item := read_item(source)[0])]
    ones: list[Draft | Item] = [*found, *items]
    return [Loaded(one.path, one.body.strip("\n"), one.hosts) for one in ones if not _scope(one)]


def under_known_names(drafts: Sequence[Draft], items: Sequence[Item]) -> Iterator[Draft]:
    """Each copy of a text that the source has takes that source's kind and name."""
    known = {_text_identity(item): item for item in items if item.kind in _TEXTS and item.body.strip()}
    names = {(item.kind, item.id, _text_identity(item)) for item in items if item.kind in _TEXTS}
    for draft in drafts:
        item = known.get(identity := _text_identity(draft))
        if item and draft.host and (draft.kind, draft.name, identity) not in names:
            native = draft.native if item.kind == draft.kind else {}
            yield draft._replace(kind=item.kind, name=item.id, body=item.body, native=native, text="")
        else:
            yield draft


def without_copies(drafts: Sequence[Draft]) -> list[Draft]:
    """Otherwise each copy would go to every host, and each host would load the text several times."""
    kept: list[Draft] = []
    first: dict[object, int] = {}
    taken = {(draft.host, draft.name) for draft in drafts if draft.kind == "rule"}
    for draft in drafts:
        index = next((first[key] for key in _identities(draft) if key in first), len(kept))
        for key in _identities(draft):
            first.setdefault(key, index)
        if index == len(kept):
            kept.append(draft)
        elif kept[index].kind == "instructions" and draft.kind == "rule":
            hosts = kept[index].hosts and tuple(sorted({*kept[index].hosts, *draft.readers}))
            kept[index] = _joined(kept[index], draft)._replace(hosts=hosts)
        elif draft.found[0].path == kept[index].found[0].path:
            kept[index] = _joined(kept[index], draft)
        elif draft.kind == "rule" and (draft.host, kept[index].name) not in taken:
            kept.append(draft._replace(name=kept[index].name, body=kept[index].body, text=""))
        else:
            kept.append(draft)
    return kept


def _identities(draft: Draft) -> Iterator[object]:
    if draft.kind in ("instructions", "rule", "role", "workflow") and draft.host:
        yield draft.found[0].path
        if "directory" not in draft.fields and (identity := _text_identity(draft)):
            yield identity


def _joined(draft: Draft, copy: Draft) -> Draft:
    """A symlink to the draft's own file is the user's, and goes on leading there."""
    paths = {found.path for found in draft.found}
    found = (*draft.found, *(found for found in copy.found if found.path not in paths))
    return draft._replace(found=found, readers=tuple(dict.fromkeys((*draft.readers, *copy.readers))))
