"""The files that well-known shell commands change or read."""

from __future__ import annotations

import os

from rolecast.runtime.hooks.patch import diffed_paths, is_patch, patched_paths
from rolecast.runtime.hooks.payload import HookError
from rolecast.runtime.hooks.shell import Command, every_command

MAX_MATCHES = 2000
MAX_CHANGES = 10_000
DEVICES = ("/dev/null", "/dev/std", "/dev/fd/", "/dev/tty")
# Commands that touch no file of their own accord.
NEUTRAL = frozenset("cd pushd popd pwd echo printf true false : test [ set export exit sleep read".split())  # noqa: SIM905
READERS = frozenset(
    "cat head tail grep egrep fgrep rg sed nl wc sort uniq cut tr jq ls find tree stat file diff cmp du "  # noqa: SIM905
    "basename dirname realpath readlink which column tac less".split()
)
# Programs that change each of their operands, with their options that take a value.
CHANGERS = {
    "rm": (),
    "rmdir": (),
    "unlink": (),
    "shred": ("-n", "-s"),
    "tee": (),
    "touch": ("-d", "-r", "-t"),
    "mkdir": ("-m",),
    "truncate": ("-s", "-r"),
}
COPIERS = ("cp", "mv", "install", "ln", "rsync")
OUTPUT_OPTIONS = {
    "sort": ("-o", "--output"),
    "tree": ("-o",),
    "git": ("--output",),
    "curl": ("-o", "--output"),
    "wget": ("-O", "--output-document"),
    "find": ("-fprint", "-fprintf", "-fls"),
}


def changed_paths(commands: list[Command], cwd: str) -> list[tuple[str, bool]]:
    """Each absolute path that the commands change, and whether all below it goes too."""
    found = []
    for command in every_command(commands):
        folder = folder_of(command, cwd)
        for word, whole_tree in [(word, False) for word in command.writes] + _changes(command, folder):
            if word and not word.startswith(DEVICES):
                found += [(path, whole_tree) for path in expand(word, folder)]
        if len(found) > MAX_CHANGES:
            raise HookError(f"the command changes more than {MAX_CHANGES:,} paths")
    return found


def named_paths(commands: list[Command], cwd: str) -> list[str]:
    """Each existing file that the commands are given, and so may read."""
    found: list[str] = []
    for command in every_command(commands):
        words = [] if command.program in (*NEUTRAL, "ls", "stat", "rm", "touch") else command.words[1:]
        for word in command.reads + words:
            if len(word) < 4096:
                found += expand(word.rpartition("=")[2].lstrip("@"), folder_of(command, cwd))
    return [path for path in found if os.path.exists(path)]


def folder_of(command: Command, cwd: str) -> str:
    folder = os.path.join(cwd, os.path.expanduser(command.cwd))
    if command.program == "git" and command.words[1:2] == ["-C"]:
        return os.path.join(folder, *command.words[2:3])
    return folder


def expand(word: str, folder: str) -> list[str]:
    """The absolute paths that a word stands for, after braces and wildcards."""
    before, opener, rest = word.partition("{")
    choices, closer, after = rest.partition("}")
    words = [word]
    if opener and closer and "," in choices:
        words = [before + choice + after for choice in choices.split(",")[:MAX_MATCHES] if choice]
    paths = []
    for name in map(os.path.expanduser, words):
        matches = []
        if any(wildcard in name for wildcard in "*?["):
            from glob import iglob
            from itertools import islice

            matches = list(islice(iglob(name, root_dir=folder), MAX_MATCHES))
        paths += [os.path.join(folder, match) for match in matches or [name]]
    return paths


def _operands(words: list[str], with_value: tuple[str, ...] = ()) -> list[str]:
    found: list[str] = []
    skip = False
    for at, word in enumerate(words):
        if word == "--":
            return found + words[at + 1 :]
        if not skip and not word.startswith("-"):
            found.append(word)
        skip = not skip and word in with_value
    return found


def _values(words: list[str], options: tuple[str, ...]) -> list[str]:
    apart = [words[at + 1] for at, word in enumerate(words[:-1]) if word in options]
    return apart + [word.partition("=")[2] for word in words if word.partition("=")[0] in options]


def _has_flag(words: list[str], letter: str, long: str) -> bool:
    """Whether a flag stands alone or after other switches, as in `-Ei` and `-pi.bak`."""
    clusters = (word[1:].lstrip("0Eaelnprsuwz") for word in words if word.startswith("-"))
    return any(word.startswith(long) for word in words) or any(rest[:1] == letter for rest in clusters)


def _changes(command: Command, folder: str) -> list[tuple[str, bool]]:
    program, words = command.program, command.arguments()
    changes = [(word, False) for word in _values(words, OUTPUT_OPTIONS.get(program, ()))]
    if program == "git" and words[:1] in (["rm"], ["mv"], ["apply"]):
        if {"--cached", "--check", "--stat", "-n", "--dry-run"}.intersection(words):
            return changes
        program, words = words[0], words[1:]
    if program in CHANGERS:
        return [(word, program == "rm") for word in _operands(words, CHANGERS[program])]
    if program in COPIERS:
        return _copies(program, words, folder)
    if program in ("chmod", "chown", "chgrp"):
        return [(word, "-R" in words) for word in _operands(words)[1:]]
    if program in ("sed", "gsed", "perl") and _has_flag(words, "i", "--in-place"):
        scripts = ("-e", "-f", "--expression", "--file", "-pe", "-ne", "-ie")
        files = [word for word in _operands(words, scripts) if word]
        return [(word, False) for word in (files if _values(words, scripts) else files[1:])]
    if program == "uniq":
        return [(word, False) for word in _operands(words, ("-f", "-s", "-w"))[1:]]
    if program == "dd":
        return [(word, False) for word in _values(words, ("of",))]
    if program == "find" and ("-delete" in words or any(inner.program == "rm" for inner in command.inner)):
        starts = next((words[:at] for at, word in enumerate(words) if word[:1] in "-(!"), words)
        return [(word, False) for word in starts or ["."]]
    if program in ("apply_patch", "applypatch", "patch", "apply"):
        text = "\n".join([command.stdin, *words])
        named = _operands(words, ("-i", "-p", "-d"))[:1] if program == "patch" else []
        return [(path, False) for path in (patched_paths if is_patch(text) else diffed_paths)(text) + named]
    return changes


def _copies(program: str, words: list[str], folder: str) -> list[tuple[str, bool]]:
    into = ("-t", "--target-directory")
    sources = _operands(words, (*into, "-m", "-S", "--exclude"))
    given = _values(words, into) if program != "rsync" else []
    if not given and len(sources) < 2:
        return []
    target = given[0] if given else sources.pop()
    changes = [(word, True) for word in sources] if program == "mv" else []
    if not os.path.isdir(os.path.join(folder, os.path.expanduser(target))):
        return [*changes, (target, False)]
    names = [os.path.basename(path.rstrip("/")) for word in sources for path in expand(word, folder)]
    return changes + [(os.path.join(target, name), name != ".") for name in names]
