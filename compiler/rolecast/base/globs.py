"""Lists of globs, as users type them and as hosts want them."""

import re

from rolecast.base.limits import GLOBS

_INNERMOST_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


def split_commas(text: str) -> list[str]:
    """Split on commas that no bracket encloses: `*.{css,scss}, docs/**` is two globs."""
    parts, depth = [""], 0
    for character in text:
        depth = max(0, depth + (character in "{[(") - (character in "}])"))
        if character in ",\n" and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part for part in (part.strip().strip("\"'") for part in parts) if part]


def expand_braces(glob: str) -> list[str]:
    """`*.{c,h}` is `*.c` and `*.h`. Raises ValueError past the limit."""
    done: dict[str, None] = {}
    waiting = [glob]
    for _ in range(4 * GLOBS):
        if not waiting:
            return list(done)
        if len(done) >= GLOBS:
            break
        pattern = waiting.pop()
        if braces := _INNERMOST_BRACES.search(pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            waiting += [before + choice.strip() + after for choice in reversed(braces[1].split(","))]
        else:
            done[pattern] = None
    raise ValueError(f"`{glob[:60]}` expands to more than {GLOBS} globs")
