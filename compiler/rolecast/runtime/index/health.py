"""Tell `doctor` whether the index can be used. This changes nothing."""

import os
import sqlite3
from importlib.util import find_spec
from pathlib import Path

from rolecast.runtime.index.languages import LANGUAGES
from rolecast.runtime.index.store import VERSION, database_path


def index_health(root: str, state: str) -> tuple[bool, str, str]:
    """Whether the index is sound, a line about it, and the fix if it is not."""
    modules = {f"tree_sitter_{language.grammar.partition('.')[0]}" for language in LANGUAGES}
    if missing := sorted(module for module in modules if not find_spec(module)):
        return False, f"grammars are missing: {', '.join(missing)}", "reinstall rolecast"
    path = database_path(state)
    if not os.path.exists(path):
        return True, "no index yet; the first query builds it", ""
    fix = "run `rolecast index build`"
    try:
        db = sqlite3.connect(Path(path).absolute().as_uri() + "?mode=ro", uri=True, timeout=30)
        try:
            if db.execute("PRAGMA user_version").fetchone()[0] != VERSION:
                return True, "the index is in another format; the next query rebuilds it", ""
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                return False, "the index is damaged", fix
            sql = "SELECT count(*), total(symbol_count) FROM files WHERE skipped = ''"
            files, symbols = db.execute(sql).fetchone()
        finally:
            db.close()
    except sqlite3.Error as error:
        return False, f"the index cannot be read: {error}", fix
    return True, f"{files} files, {symbols:.0f} symbols", ""
