"""Bring the index up to date with the files on disk."""

from __future__ import annotations

import json
import os
import time

from rolecast.runtime.index import sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rolecast.runtime.index.store import Store

# Up to this many files, a refresh costs about as much as starting Python.
SMALL_PROJECT = 200
WATCHED_FILES = 1000
_TICK_NS = 20_000_000  # file times lag the clock


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def _git_index(root: str) -> str:
    """The file that git rewrites when it switches branches, pulls or stages."""
    git = os.path.join(root, ".git")
    if os.path.isfile(git):  # a worktree or submodule
        with open(git, encoding="utf-8", errors="replace") as file:
            git = os.path.join(root, file.read().removeprefix("gitdir:").strip())
    return os.path.join(git, "index")


def refresh_is_due(store: Store) -> bool:
    """Whether a query should start with a refresh. This takes the same time on a project of any size.

    It looks at git's index, and at the most recently indexed files and their folders: work goes on
    where it last did.
    """
    sql = "SELECT path, stamp FROM files ORDER BY id DESC LIMIT ?"
    recent = store.db.execute(sql, (WATCHED_FILES,)).fetchall()
    if len(recent) <= SMALL_PROJECT or any(
        sources.stamp(f"{store.root}/{path}") != old for path, old in recent
    ):
        return True
    folders = {""}
    for path, _ in recent:
        while (path := path.rpartition("/")[0]) not in folders:
            folders.add(path)
    listed_at = int(store.noted("listed_at") or 0)
    watched = [_git_index(store.root), *(f"{store.root}/{folder}" for folder in folders)]
    return any(sources.changed_since(path, listed_at) for path in watched)


def _differences(store: Store, stamps: dict[str, str]) -> tuple[list[tuple[str, str]], list[str]]:
    """The files to read, each with its stored hash, and the files to drop."""
    known = {row[0]: row[1:] for row in store.db.execute("SELECT path, stamp, hash FROM files")}
    stored = ((path, stamp, *known.get(path, ("", ""))) for path, stamp in stamps.items())
    changed = [(path, digest) for path, stamp, old, digest in stored if stamp != old]
    return changed, [path for path in known if path not in stamps]


def refresh(store: Store, mode: str = "") -> dict[str, Any]:
    """Index what changed, or everything if `mode` is `build`. With no `mode`, write only if there is need."""
    from rolecast.runtime.index.listing import list_files

    listed_at = time.time_ns() - _TICK_NS
    paths = list_files(store.root, store.state)
    stamps = {path: stamp for path in paths if (stamp := sources.stamp(f"{store.root}/{path}"))}

    def update() -> dict[str, Any]:
        from rolecast.runtime.index.scan import scan_files

        changed, gone = _differences(store, stamps)  # under the lock: another refresh may have done the work
        if mode == "build":
            store.clear()
            changed = [(path, "") for path in stamps]
        for path in gone:
            store.remove(path)
        updated = store.put(scan_files(store.root, changed))
        run = {
            "run_id": json.loads(store.noted("last_run") or "{}").get("run_id", 0) + 1,
            "mode": mode or "refresh",
        }
        store.note("last_run", json.dumps({**run, "completed_at": now()}))
        store.note("listed_at", str(listed_at))
        return {**run, "updated_file_count": updated, "removed_file_count": len(gone)}

    if mode or any(_differences(store, stamps)):
        return store.write(update)
    if len(stamps) > SMALL_PROJECT:
        store.write(lambda: store.note("listed_at", str(listed_at)))
    return {}


def reindex(store: Store, paths: list[str]) -> None:
    from rolecast.runtime.index.scan import scan_files

    def update() -> None:
        present = [path for path in paths if sources.stamp(f"{store.root}/{path}")]
        for path in paths:
            store.remove(path)
        store.put(scan_files(store.root, [(path, "") for path in present]))

    store.write(update)


def counts(store: Store) -> dict[str, Any]:
    files, symbols, outlines = store.db.execute(
        "SELECT count(*), total(symbol_count), total(outline_count) FROM files WHERE skipped = ''"
    ).fetchone()
    skipped = store.db.execute("SELECT skipped, count(*) FROM files WHERE skipped != '' GROUP BY 1")
    return {
        "file_count": files,
        "symbol_count": int(symbols),
        "outline_count": int(outlines),
        "skipped": dict(skipped.fetchall()),
        "database_path": store.path,
    }
