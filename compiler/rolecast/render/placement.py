"""Choose folders so that each host loads an item once, from as few copies as can be."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from rolecast.base.findings import Finding
from rolecast.base.model import Host, Item, Target


class Reader(NamedTuple):
    host: str
    folders: tuple[str, ...]  # its own first
    doubles: bool  # it loads every copy that it finds, not one per name
    variant: int | None  # hosts that need the same content share a number; None: the item is not for it


def folders_of(host: Host, kind: str, target: Target) -> tuple[str, ...]:
    spec = host.spec.get(kind) or {}
    folders = [spec["folder"], *spec.get("also_reads", ())] if spec else []
    return tuple(dict.fromkeys(target.links.get(folder, folder) for folder in folders))


class Cost(NamedTuple):
    """What is wrong with a layout, worst first."""

    unserved: int
    wrong: int  # copies that a host loads though they are not meant for it
    doubled: int
    copies: float
    away: int  # hosts that get no copy in their own folder


def cost(readers: Sequence[Reader], layout: Mapping[str, int]) -> Cost:
    seen = [(reader, [layout[folder] for folder in reader.folders if folder in layout]) for reader in readers]
    return Cost(
        sum(reader.variant is not None and reader.variant not in found for reader, found in seen),
        sum(variant != reader.variant for reader, found in seen for variant in found),
        sum(len(found) - 1 for reader, found in seen if reader.doubles and found),
        len(layout),
        sum(reader.variant is not None and reader.folders[0] not in layout for reader in readers),
    )


@cache
def cover(readers: tuple[Reader, ...]) -> Mapping[str, int]:
    """The cheapest layout: each folder that gets a copy, to the variant that it gets."""
    wanting = [reader for reader in readers if reader.variant is not None]
    folders = list(dict.fromkeys(folder for reader in wanting for folder in reader.folders))
    offers = {
        f: sorted({r.variant for r in wanting if f in r.folders and r.variant is not None}) for f in folders
    }
    layouts = (
        dict(zip(chosen, variants, strict=True))
        for count in range(len(wanting) + 1)
        for chosen in combinations(folders, count)
        for variants in product(*(offers[folder] for folder in chosen))
    )
    return min(layouts, key=lambda layout: cost(readers, layout))


def misdelivered(
    item: Item, readers: Sequence[Reader], layout: Mapping[str, int], target: Target
) -> Iterator[Finding]:
    """Where even the cheapest layout has a host load a copy that is not meant for it."""
    for reader in readers:
        if wrong := [
            folder for folder in reader.folders if layout.get(folder, reader.variant) != reader.variant
        ]:
            yield also_loaded(item, _host(reader, target), wrong[0])


def loaded_twice(
    item: Item, readers: Sequence[Reader], layout: Mapping[str, int], target: Target
) -> Iterator[Finding]:
    for reader in readers:
        found = [folder for folder in reader.folders if folder in layout and layout[folder] == reader.variant]
        if reader.doubles and len(found) > 1:
            message = (
                f"{_host(reader, target).title} reads both {found[0]} and {found[1]}, which other hosts need"
            )
            fix = "turn off its reading of other hosts' files, or accept this under `ignore` in the manifest"
            yield item.finding("", "loaded-twice", message, fix, host=reader.host)


def _host(reader: Reader, target: Target) -> Host:
    return next(host for host in target.hosts if host.id == reader.host)


def also_loaded(item: Item, host: Host, path: str) -> Finding:
    message = f"{host.title} reads {path} too, so it also gets what is written there for another host"
    fix = "make the item the same for both hosts, or accept this under `ignore` in the manifest"
    return item.finding("hosts", "also-loaded", message, fix, host=host.id)
