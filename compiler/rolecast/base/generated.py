"""Which files are generated, read from the lock. Hooks import this, so it uses `json` and `os` alone."""

import json
import os

from rolecast.base.project import LOCK

SHARED = "(shared)"  # stands for the source of outputs that are made from several
PACKAGE_MANIFEST = "export.manifest.json"


def generated_files(root: str, containing: str = "", lock_name: str = LOCK) -> dict[str, str]:
    """Each whole file that Rolecast owns, to its source. Files shared with the user are not among them.

    `containing` spares the parsing of records that do not hold that text, in any letter case.
    """
    try:
        with open(os.path.join(root, lock_name), encoding="utf-8-sig", errors="replace") as lock:
            lines = lock.readlines()
    except FileNotFoundError:
        return {}
    wanted = json.dumps(containing, ensure_ascii=False)[1:-1].lower()
    sources: dict[str, str] = {}
    for line in lines:
        if line.startswith('{"source"') and (wanted in line.lower() or wanted in PACKAGE_MANIFEST):
            try:
                record = json.loads(line)
            except ValueError:
                continue  # the next build rewrites a damaged line
            sources |= dict.fromkeys(record.get("files", ()), record["source"]) | record.get("copies", {})
            if record.get("target", "").startswith("package/") and "folder" in record:
                sources[record["folder"] + PACKAGE_MANIFEST] = SHARED
    return sources
