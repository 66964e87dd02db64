"""Files that a host would load as Rolecast's, though the lock has lost them or never had them."""

import os
from collections.abc import Collection, Iterator

from rolecast.base.disk import read_blob
from rolecast.base.names import fold
from rolecast.graph.changes import Change
from rolecast.graph.project import FOLDER_KINDS
from rolecast.graph.walk import Walk
from rolecast.read.scan import LITTER


def strays(walk: Walk, known: Collection[str]) -> Iterator[Change]:
    """`known` has the folded path of every output, present or past. A stray is reported, never removed."""
    top = walk.project.top
    for target in walk.targets:
        specs = (spec for host in target.hosts for kind in FOLDER_KINDS if (spec := host.spec.get(kind)))
        folders = {name for spec in specs for name in (spec["folder"], *spec.get("also_reads", ()))}
        for folder in sorted(folders - target.links.keys()):
            for path in _unknown(top, target.folder + folder, known, target.in_place):
                blob = read_blob(f"{top}/{path}")
                if blob and (detail := _why(blob.content, target.in_place, walk)):
                    yield Change(path, blob.content, None, False, "orphaned", detail, held="stray")


def _unknown(top: str, folder: str, known: Collection[str], in_place: bool) -> Iterator[str]:
    try:
        entries = list(os.scandir(f"{top}/{folder}"))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        path = f"{folder}/{entry.name}"
        if fold(path) in known or LITTER.fullmatch(entry.name):
            continue
        if not entry.is_dir(follow_symlinks=False):
            if not in_place or path.endswith((".md", ".mdc", ".toml")):
                yield path
        # In place only a note marks a stray, and a skill's other files carry none.
        elif not in_place or fold(f"{path}/SKILL.md") not in known:
            yield from _unknown(top, path, known, in_place)


def _why(content: bytes, in_place: bool, walk: Walk) -> str:
    if not in_place:
        return "no source gives this file, and the lock does not record it"
    from rolecast.render.notes import noted_source

    # A copy that the user took of a living output is the user's, and so is another project's user-level file.
    source = noted_source(content.decode(errors="replace")) if walk.project.top == walk.project.root else None
    is_gone = source and all(one.path != source for one in walk.library.sources)
    return (
        f"it was generated from {source}, which is gone, and the lock does not record it" if is_gone else ""
    )
