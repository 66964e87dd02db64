"""One text that each host was given under another name, or as another kind of file, is one item."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rolecast.read.importing.drafts import Draft, wording


def _is_always_loaded(draft: Draft) -> bool:
    return draft.kind in ("instructions", "rule") and not draft.fields.keys() - {"description"}


def rules_for_all(drafts: Sequence[Draft]) -> set[str]:
    """The files of the rules that every host will always load."""
    rules = [draft for draft in drafts if draft.kind == "rule"]
    texts = Counter(name for name, _ in {(draft.name.lower(), wording(draft.body)) for draft in rules})
    return {draft.path for draft in rules if _is_always_loaded(draft) and texts[draft.name.lower()] == 1}


def without_copies(drafts: Sequence[Draft]) -> list[Draft]:
    """Otherwise each copy would go to every host, and each host would load the text several times."""
    kept: list[Draft] = []
    first: dict[object, int] = {}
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
        elif draft.kind == "rule" and draft.host != kept[index].host:
            kept.append(draft._replace(name=kept[index].name, body=kept[index].body, text=""))
        else:
            kept.append(draft)
    return kept


def _identities(draft: Draft) -> Iterator[object]:
    if draft.kind in ("instructions", "rule", "role", "workflow") and draft.host:
        yield draft.found[0].path
        if _is_always_loaded(draft):
            yield wording(draft.body)
        elif draft.kind == "rule":
            scope = {key: value for key, value in draft.fields.items() if key != "description"}
            yield wording(draft.body), str(scope)


def _joined(draft: Draft, copy: Draft) -> Draft:
    """A symlink to the draft's own file is the user's, and goes on leading there."""
    paths = {found.path for found in draft.found}
    found = (*draft.found, *(found for found in copy.found if found.path not in paths))
    return draft._replace(found=found, readers=tuple(dict.fromkeys((*draft.readers, *copy.readers))))
