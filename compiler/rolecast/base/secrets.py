"""Tell a literal secret from a reference to one."""

import re

_TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}"
    r"|sk-(?=[\w-]*\d)[\w-]{20,}|[rs]k_(?:live|test)_\w{16,}|AKIA[0-9A-Z]{16}|AIza[\w-]{30,}"
    r"|(?:hf|npm|ntn|sbp|lin_api)_[A-Za-z0-9]{30,}|eyJ[\w-]{10,}\.[\w-]{10,}\.)|-----BEGIN [A-Z ]*PRIVATE KEY"
)
_SECRET_NAME = re.compile(
    r"(?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key|credentials?|authorization|cookie"
    r"|(?:^|[_-])(?:key|pat|pass|auth))$",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"\$\{[^}]+\}|\$[A-Z_][A-Z0-9_]*\b|\{(?:env|file):[^}]*\}")
_DEFAULT = re.compile(r"\$\{(\w+):-([^}]*)\}")
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_ASSIGNMENT = re.compile(
    r"""(?:^|[?&;\s("'])([\w-]+)(?:=|: ?)["']?(?=((?:(?:Bearer|Basic|[Tt]oken) )?[^&;\s"']+))"""
)
_HARMLESS = re.compile(r"[~.]*/.*|[A-Za-z]:\\.*|\w+://.*|<.*>|(?i:your[_ -].*)|[\w./-]+\.(?:json|pem|txt)")
_STOCK_PASSWORDS = ("postgres", "password", "changeme", "example", "secret")


def _is_literal_under(name: str, value: str) -> bool:
    if not _SECRET_NAME.search(name) or _REFERENCE.search(value) or _HARMLESS.fullmatch(value):
        return False
    if re.search(r"pass(?:w(?:or)?d)?$", name, re.IGNORECASE):
        return len(value) >= 6 and value.lower() not in _STOCK_PASSWORDS
    # A word such as `oauth` or `created_at` is a setting.
    return len(value) >= 8 and not re.fullmatch(r"[a-z_-]{1,19}|[A-Z_]+", value)


def looks_secret(name: str, value: str) -> bool:
    """Whether `value`, set for the variable, header or option `name`, holds a credential itself."""
    if _TOKEN.search(value) or any(looks_secret(*default) for default in _DEFAULT.findall(value)):
        return True
    filled = _DEFAULT.sub(r"${\1}", value)
    if any(_is_literal_under("token", password) for password in _URL_PASSWORD.findall(filled)):
        return True
    return any(_is_literal_under(*pair) for pair in [(name, filled), *_ASSIGNMENT.findall(filled)])
