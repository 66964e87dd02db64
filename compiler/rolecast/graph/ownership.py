"""What Rolecast may overwrite or remove: what is locked, imported, or left by a build that was cut off."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from rolecast.base.disk import read_blob
from rolecast.base.generated import SHARED
from rolecast.base.hashing import hash_file
from rolecast.base.model import EMPTY, Data
from rolecast.base.project import state_root
from rolecast.graph.packages import package_manifests
from rolecast.read.lock import Lock, Record, read_lock

IMPORTED = "(imported)"
JOURNAL_FORMAT = 1


class Owned(NamedTuple):
    hashes: dict[str, set[str]]  # a whole file, to the contents that are Rolecast's
    claims: dict[str, list[str]]
    sources: dict[str, str]


def journal_path(top: str, lock_path: str) -> str:
    return os.path.join(state_root(top), os.path.basename(lock_path) + ".journal")


def read_journal(path: str) -> dict[str, Data]:
    """Per target, the `files` and `claims` that builds set out to write and did not lock."""
    blob = read_blob(path)
    try:
        targets: dict[str, Data] = json.loads(blob.content)["targets"] if blob else {}
    except (ValueError, KeyError):
        return {}  # cut short by a power failure, before any output was touched
    return targets


def journal_bytes(targets: Mapping[str, Data]) -> bytes:
    return json.dumps({"format": JOURNAL_FORMAT, "targets": targets}).encode()


def applied_path(top: str, lock_path: str) -> str:
    """A copy of the lock as the last build here left it."""
    return os.path.join(state_root(top), os.path.basename(lock_path) + ".applied")


def with_last_build(top: str, lock_path: str, lock: Lock) -> Lock:
    """After a pull, outputs that git ignores are still those of the last build here, and no hand edits."""
    applied = read_blob(applied_path(top, lock_path))
    if applied is None or lock.content is None or applied.hash == hash_file(lock.content):
        return lock

    def is_intact(record: Record) -> bool:
        blobs = ((read_blob(f"{top}/{path}"), stamp) for path, stamp in record.files.items())
        return all(blob and blob.hash == stamp[:32] for blob, stamp in blobs)

    # On another branch an equal file or entry may be the user's own. So a record counts only as a whole,
    # which includes a file with a note, and only a marked section counts among its claims.
    lines = {record.line for record in lock.records}
    earlier = read_lock(applied_path(top, lock_path)).records
    sections = (
        record._replace(
            data={**record.data, "claims": {p: c for p, c in record.claims.items() if p.endswith(".md")}}
        )
        for record in earlier
        if record.line not in lines and is_intact(record)
    )
    return lock._replace(records=(*sections, *lock.records))


def owned(lock: Lock, journal: Mapping[str, Data], selects: Callable[[str], bool]) -> Owned:
    """`selects` picks targets by name."""
    found = Owned(defaultdict(set), defaultdict(list), {})
    records = [record for record in lock.records if selects(record.target)]
    for record in records:
        for path, stamp in record.files.items():
            found.hashes[path].add(stamp[:32])
            found.sources[path] = record.copies.get(path, record.source)
        for path, claims in record.claims.items():
            found.claims[path] += claims
    for file in package_manifests(records).values():
        found.hashes[file.path].add(hash_file(file.content))
        found.sources[file.path] = SHARED
    for entry in lock.adopted:
        found.sources.setdefault(entry["adopted"], IMPORTED)
        for path, file_hash in entry.get("files", EMPTY).items():
            found.hashes[path].add(file_hash)
        for path, claims in entry.get("claims", EMPTY).items():
            found.claims[path] += claims
    for begun in (entry for name, entry in journal.items() if selects(name)):
        for path, hashes in begun["files"].items():
            found.hashes[path].update(hashes)
        for path, claims in begun["claims"].items():
            found.claims[path] += claims
    return Owned(dict(found.hashes), dict(found.claims), found.sources)
