"""Fingerprints (xxh3_128) of bytes, text files and plain data."""

import json

from xxhash import xxh3_128_hexdigest


def hash_bytes(content: bytes) -> str:
    return xxh3_128_hexdigest(content)


def unix_lines(content: bytes) -> bytes:
    """`content` as git stores it under `core.autocrlf`: LF line ends, unless it is binary."""
    return content.replace(b"\r\n", b"\n") if b"\r" in content and b"\0" not in content else content


def hash_file(content: bytes) -> str:
    """The hash that the lock records for a file: the same on an LF and a CRLF checkout."""
    return xxh3_128_hexdigest(unix_lines(content))


def hash_data(value: object) -> str:
    return xxh3_128_hexdigest(json.dumps(value, sort_keys=True, default=str).encode())


def hash_in_order(value: object) -> str:
    """For data whose order of keys shows in an output."""
    return xxh3_128_hexdigest(json.dumps(value, default=dict).encode())
