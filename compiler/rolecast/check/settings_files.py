"""A user's settings file that its host would ignore, and Rolecast's entries with it."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator

from rolecast.base.findings import Finding
from rolecast.base.model import Host


def refusals(path: str, content: bytes, host: Host) -> Iterator[Finding]:
    refused = host.spec["refuses"][path]

    def finding(line: int, what: str) -> Finding:
        message = f"{host.title} does not load this file, hooks and rules included, since it has {what}"
        return Finding(path, line, "host-refuses-file", message, "remove that", host=host.id)

    if "bom" in refused and content.startswith(BOM_UTF8):
        yield finding(1, "a byte order mark")
    if "comments" in refused and content.strip():
        try:
            json.loads(content.decode("utf-8-sig", "replace"))
        except json.JSONDecodeError as error:
            yield finding(error.lineno, "a comment or a trailing comma")
