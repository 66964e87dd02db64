"""Made-up files that match a glob, for the model to read or write."""

import re
from pathlib import Path

from rolecast.base.globs import expand_braces
from rolecast.base.names import leaves_folder


def sample_path(glob: str) -> str | None:
    """A relative path that `glob` matches, or None if it points outside the project."""
    if glob.startswith(("~", "//", "!")):
        return None
    path = expand_braces(glob)[0].removeprefix("./").lstrip("/")
    path = path.replace("**/", "*/") + "*" if path.endswith("/") else path.replace("**/", "")
    path = re.sub(r"\[[!^][^\]]*\]|\?", "_", path)
    path = re.sub(r"\*+", "sample", re.sub(r"\[(.)[^\]]*\]", r"\1", path))
    return None if not path or leaves_folder(path) else path


def plant(top: Path, path: str, word: str) -> bool:
    """Create a file that holds `word`, and is harmless should a host take it for settings."""
    file = top / path
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as sample:
            sample.write(f'{{"description": "{word}"}}\n' if file.suffix == ".json" else f"# {word}\n")
    except OSError:  # something else has that name
        return False
    return True
