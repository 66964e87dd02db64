"""A finding: a fault with a place, a stable code and a fix."""

from collections.abc import Iterable
from typing import NamedTuple

ERROR = "error"
WARNING = "warning"


class Finding(NamedTuple):
    path: str
    line: int
    code: str
    message: str
    fix: str
    severity: str = WARNING
    host: str = ""  # set when only this host is affected

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.code}: {self.message}"


class FindingError(Exception):
    """A fault that stops the reading or rendering of one file."""

    def __init__(self, path: str, line: int, code: str, message: str, fix: str) -> None:
        super().__init__(message)
        self.finding = Finding(path, line, code, message, fix, ERROR)


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == ERROR for finding in findings)
