"""Keep literal secrets out of source."""

import re
import string
from collections.abc import Iterator

from rolecast.base.findings import FindingError
from rolecast.base.secrets import looks_secret

_TOKEN_CHARACTERS = (string.ascii_letters + string.digits + "_-.").encode()
_SHAPE = bytes(ord("a") if byte in _TOKEN_CHARACTERS else ord(" ") for byte in range(256))
_LONG_WORD = b"a" * 20
_EXAMPLE = re.compile(
    r"example|sample|your|dummy|fake|test|placeholder|1234|abcd|(.)\1{4}|\.\.", re.IGNORECASE
)
_PRIVATE_KEY = re.compile(rb"PRIVATE KEY-----(?:\s|\\n)+[A-Za-z0-9+/]{60}")
_OPTION = re.compile(r"""(?<!\S)(--[\w-]+) +["']?(?=([^\s"'-][^\s"']*))""")
_SECRET_WORD = re.compile(r"key|token|secret|passw", re.IGNORECASE)
# Some services give each user an address with the key in it. A repository's address holds a commit instead.
_URL = re.compile(r"(?<!git\+)https?://(?![\w.]*(?:github|gitlab))\S+")
_RANDOM = re.compile(r"(?<![A-Za-z0-9])(?=(?:[A-Za-z]*\d){2})(?=\d*[A-Za-z])[A-Za-z0-9]{24}")
FIX = "put it in an environment variable, then run `rolecast import`"


def refuse_token(path: str, content: bytes) -> None:
    """Prose holds many examples, so only a word in a known token's form counts. Raises FindingError."""
    for position in _token_positions(content):
        line = content.count(b"\n", 0, position) + 1
        raise FindingError(path, line, "literal-secret", "this line holds what looks like a secret", FIX)


def _token_positions(content: bytes) -> Iterator[int]:
    shape, end = content.translate(_SHAPE) + b" ", 0
    while (start := shape.find(_LONG_WORD, end)) >= 0:
        end = shape.find(b" ", start)
        word = content[start : min(end, start + 4096)].decode()
        if looks_secret("", word) and not _EXAMPLE.search(word):
            yield start
    if key := _PRIVATE_KEY.search(content):
        yield key.start()


def holds_secret(value: object, name: str = "") -> bool:
    """Whether a setting, or anything inside it, is a credential."""
    if isinstance(value, dict):
        return any(holds_secret(child, str(key)) for key, child in value.items())
    if isinstance(value, list):
        # An option names the argument that follows it.
        options = [name, *(str(word) if str(word).startswith("-") else name for word in value)]
        return any(map(holds_secret, value, options))
    return isinstance(value, str) and (looks_secret(name, value) or _may_be_secret(name, value))


def _may_be_secret(name: str, value: str) -> bool:
    """Less sure signs count here too, since a wrong guess only leaves a setting where it is."""
    if any(looks_secret(*option) for option in _OPTION.findall(value)):
        return True
    suspects = [value] if _SECRET_WORD.search(name) else _URL.findall(value)
    return any(_RANDOM.search(suspect) for suspect in suspects)
