"""Write a set of files so that a failure leaves none of them, and a kill leaves only whole ones."""

import os
import shutil
from collections.abc import Mapping
from functools import cache, partial

from rolecast.base.errors import RolecastError
from rolecast.base.outputs import File
from rolecast.base.project import create_state_root, is_inside, state_root


def write_together(root: str, files: Mapping[str, File]) -> None:
    """Stage every file, then move them into place in their order. A new folder moves in one step."""
    if not files:
        return
    create_state_root(state_root(root))
    stage = os.path.join(state_root(root), "import")
    shutil.rmtree(stage, ignore_errors=True)  # what a killed run left
    try:
        _move_all(_stage(root, stage, files))
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _stage(root: str, stage: str, files: Mapping[str, File]) -> dict[str, str]:
    """Each place to fill, to what goes there."""
    exists = cache(os.path.exists)
    make_folder = cache(partial(os.makedirs, exist_ok=True))
    moves: dict[str, str] = {}
    for path, file in files.items():
        parts = path.split("/")
        depth = next(
            (n for n in range(1, len(parts)) if not exists(os.path.join(root, *parts[:n]))), len(parts)
        )
        place = os.path.join(root, *parts[:depth])
        if place not in moves and not is_inside(root, os.path.realpath(place)):
            message = f"{path}: a symlink leads outside the project"
            raise RolecastError("outside-project", message, "replace the link with a folder or file")
        staged = os.path.join(moves.setdefault(place, os.path.join(stage, str(len(moves)))), *parts[depth:])
        try:
            make_folder(os.path.dirname(staged))
            opener = partial(os.open, mode=0o777 if file.executable else 0o666)
            with open(staged, "wb", opener=opener) as target:
                target.write(file.content)
            if depth == len(parts) and os.path.exists(place):
                shutil.copymode(place, staged)
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from error
    return {os.path.realpath(place): staged for place, staged in moves.items()}


def _move_all(moves: Mapping[str, str]) -> None:
    for place, staged in moves.items():
        if os.path.isfile(place):
            shutil.copy2(place, f"{staged}.old")
    moved = []
    try:
        for place, staged in moves.items():
            os.replace(staged, place)
            moved.append(place)
    except OSError as error:
        for done in reversed(moved):
            old = f"{moves[done]}.old"
            os.replace(*((old, done) if os.path.exists(old) else (done, moves[done])))
        raise OSError(error.errno, error.strerror, place) from error
