"""The one writer of outputs. All is staged before anything is replaced, so a full disk changes nothing."""

import errno
import os
import shutil
import stat
from collections.abc import Iterable, Sequence

from rolecast.base.files import TEMPORARY_SUFFIX, write_new
from rolecast.base.hashing import hash_bytes
from rolecast.base.project import create_state_root
from rolecast.graph.changes import Change, Places


def _outermost_new(places: Places, path: str, replaced: set[str]) -> str:
    """The first name on the way to `path` that is no folder yet. A new folder is staged whole."""
    end = path.find("/")
    while end >= 0:
        place, exists = places.folder(path[:end])
        if not exists or place in replaced:
            return place
        end = path.find("/", end + 1)
    return places.find(path)[0]


def _discard(place: str) -> None:
    if os.path.isdir(place) and not os.path.islink(place):
        shutil.rmtree(place)
    elif os.path.lexists(place):
        os.unlink(place)


def sweep(top: str, paths: Iterable[str]) -> None:
    """Remove what a killed build had staged on the way to these paths."""
    places = Places(top)
    ways = {
        "/".join(parts[:count])
        for path in paths
        for parts in [path.split("/")]
        for count in range(1, len(parts) + 1)
    }
    for way in ways:
        if places.is_safe(place := places.find(way)[0]):
            _discard(place + TEMPORARY_SUFFIX)


def _stage(change: Change, place: str, staged: str) -> None:
    assert change.new is not None
    if change.old is None:
        return write_new(staged, change.new, 0o777 if change.executable else 0o666)
    # A settings file that only its owner may read must stay so.
    mode = stat.S_IMODE(os.stat(place).st_mode) & ~0o111
    mode |= (mode & 0o444) >> 2 if change.executable else 0
    write_new(staged, change.new, mode)
    return os.chmod(staged, mode)


def apply(top: str, changes: Sequence[Change], places: Places | None = None) -> None:
    """Removals come first, then the new files in their order."""
    places = places or Places(top)
    removed = {places.find(change.path)[0] for change in changes if change.new is None}
    for place in removed:  # removals cannot be staged, so one that must fail is found first
        if not os.access(os.path.dirname(place), os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.path.relpath(place, top))
    renames: dict[str, str] = {}
    made: set[str] = set()
    try:
        for change in changes:
            if change.new is None:
                continue
            place, final = places.find(change.path)[0], _outermost_new(places, change.path, removed)
            staged = final + TEMPORARY_SUFFIX + place[len(final) :]
            try:
                if final not in renames:
                    _refuse_a_folder_in_the_way(final, removed)
                    _discard(final + TEMPORARY_SUFFIX)
                    renames[final] = final + TEMPORARY_SUFFIX
                if place != final and (folder := staged.rpartition(os.sep)[0]) not in made:
                    _make_folder(folder)
                    made.add(folder)
                _stage(change, place, staged)
            except OSError as error:
                raise OSError(error.errno, error.strerror, change.path) from error
        for place in removed:
            os.unlink(place)
        _prune(top, removed)
        for final, staged in renames.items():
            os.replace(staged, final)
    except BaseException:
        for staged in renames.values():
            _discard(staged)
        raise


def _make_folder(folder: str) -> None:
    try:
        os.mkdir(folder)
    except FileNotFoundError:
        os.makedirs(folder)
    except FileExistsError:
        pass  # made on the way to a deeper one


def _refuse_a_folder_in_the_way(place: str, removed: set[str]) -> None:
    if os.path.isdir(place):
        held = (os.path.join(folder, name) for folder, _, names in os.walk(place) for name in names)
        if not removed.issuperset(held):
            raise IsADirectoryError(errno.EISDIR, "a folder is in the way of this output")
        for folder, _, _ in os.walk(place, topdown=False):
            if not os.listdir(folder):
                os.rmdir(folder)


def _prune(top: str, removed: Iterable[str]) -> None:
    """Remove the folders that lost their last file."""
    for folder in sorted({os.path.dirname(place) for place in removed}, reverse=True):
        while folder != top and os.path.isdir(folder) and not os.listdir(folder):
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def back_up(state: str, change: Change) -> str:
    """Keep what is about to be replaced, and give the place of the copy."""
    assert change.old is not None
    create_state_root(state)
    place = os.path.join(state, "backups", hash_bytes(change.old)[:8], *change.path.split("/"))
    os.makedirs(os.path.dirname(place), exist_ok=True)
    write_new(place, change.old, 0o600)
    return place
