"""Put back into a disarmed copy those of the user's settings that keep a host from loading the output.

They are switches, and settings that the host calls invalid.
The host's check sees the file's shape, with no text that could name a program, a path or an address.
"""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rolecast.base.findings import FindingError
from rolecast.base.model import Data
from rolecast.base.outputs import Entry
from rolecast.merge.formats import load, serialize, tree_of
from rolecast.read.hosts import overlay
from rolecast.verify.disarm import saved_like

WITHHELD = "rolecast-withheld"


def shape_of(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: shape_of(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(shape_of, value))
    if isinstance(value, str) and (not re.fullmatch(r"[\w-]*", value) or shutil.which(value)):
        return WITHHELD
    return value


def _at(value: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        if isinstance(value, list):
            value = {str(index): inner for index, inner in enumerate(value)}
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _add(copy: dict[str, Any], shape: Data, keys: Sequence[str]) -> bool:
    key, *rest = keys
    if key in shape and key not in copy:
        copy[key] = shape[key]
        return True
    if rest and isinstance(copy.get(key), dict) and isinstance(shape.get(key), dict):
        return _add(copy[key], shape[key], rest)
    return False


def _loaded(path: Path) -> dict[str, Any]:
    try:
        return load(path.name, path.read_bytes())
    except (FindingError, FileNotFoundError):  # a note tells of a file that was left out
        return {}


def _save(data: dict[str, Any], original: Path, copied: Path) -> None:
    copied.parent.mkdir(parents=True, exist_ok=True)
    copied.write_bytes(saved_like(original.name, original.read_bytes(), data))


def restore_switches(names: Sequence[str], original: Path, copied: Path) -> None:
    present, copy = _loaded(original), _loaded(copied)
    places = (tuple(name.split(".")) for name in names)
    kept = [Entry("", keys, value) for keys in places if (value := _at(present, keys)) is not None]
    if kept:
        _save(overlay(copy, tree_of(kept)), original, copied)


def restore_faults(spec: Data, original: Path, copied: Path, ask: Callable[[str], str]) -> Iterator[str]:
    """Put each faulty setting back into the copy, for the run to judge, and yield the host's words.

    `ask` gives what the host's check prints about a settings file with this text.
    """
    name, present, copy = original.name, _loaded(original), _loaded(copied)
    if not present or present == copy:
        return
    shape = {
        key: type(value)() if key in spec["emptied"] and isinstance(value, dict | list) else shape_of(value)
        for key, value in present.items()
    }
    for fault in re.finditer(spec["fault"], ask(serialize(name, shape)), re.MULTILINE):
        keys, message = fault["key"].split("."), fault["message"]
        is_of_our_making = WITHHELD in f"{_at(shape, keys)} {message}"
        if (not is_of_our_making or re.search(spec["wrong_type"], message)) and _add(copy, shape, keys):
            _save(copy, original, copied)
            yield f"the host calls `{fault['key']}` invalid: {message.replace(WITHHELD, '...')}"
