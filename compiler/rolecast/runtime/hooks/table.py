"""Find and read the compiled table of hooks."""

from __future__ import annotations

import json
import os

from rolecast.base.errors import RolecastError, did_you_mean
from rolecast.base.project import RUNTIME, find_upwards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TABLE = "hooks.json"
VERSION = 1
REBUILD = "run `rolecast export build` in the project"


class Table:
    """`hooks.json`: the hooks by name, and each host's dialect. `root` is None outside a project."""

    __slots__ = ("dialects", "hooks", "installed", "root", "runtime")

    def __init__(self, runtime: str, root: str | None) -> None:
        path = os.path.join(runtime, TABLE)
        try:
            with open(path, encoding="utf-8-sig") as file:
                data = json.load(file)
            version = data["version"]
            if version != VERSION:
                fix = f"upgrade Rolecast, or {REBUILD}"
                raise RolecastError("hook-table-version", f"{path} has format {version}, not {VERSION}", fix)
            self.hooks: dict[str, Any] = data["hooks"]
            self.dialects: dict[str, Any] = data["dialects"]
            self.installed: list[str] = data["installed"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise RolecastError("hook-table-unreadable", f"cannot read {path}: {error}", REBUILD) from error
        self.runtime = runtime
        self.root = root

    def hook(self, host: str, name: str) -> dict[str, Any]:
        if host not in self.dialects:
            fix = did_you_mean(host, self.installed)
            raise RolecastError("unknown-host", f"no hooks were built for `{host}`", fix)
        if name not in self.hooks:
            fix = did_you_mean(name, list(self.hooks))
            raise RolecastError("unknown-hook", f"there is no hook `{name}`", fix)
        row = self.hooks[name]
        return {"name": name, **row, **row.get("by_host", {}).get(host, {})}


def project_named_by(host: str) -> str:
    """The working folder may follow a `cd`. The hosts that name the project all spell it alike."""
    return os.environ.get(f"{host.upper()}_PROJECT_DIR", "")


def load_table(host: str, runtime: str | None) -> Table:
    """The table in `runtime`, or else that of the project which the host works in."""
    if runtime:
        return Table(os.path.abspath(runtime), None)
    for start in (project_named_by(host), "."):
        if start and (root := find_upwards(start, f"{RUNTIME}/{TABLE}")):
            return Table(os.path.normpath(os.path.join(root, RUNTIME)), root)
    raise RolecastError("hook-table-missing", f"no {RUNTIME}/{TABLE} at or above {os.getcwd()}", REBUILD)
