"""The files that shell commands read, and the commands that do nothing else."""

from __future__ import annotations

import os
import re

from rolecast.runtime.hooks.operands import expand, folder_of, operands, values
from rolecast.runtime.hooks.shell import Command, every_command

# Commands that touch no file of their own accord.
NEUTRAL = frozenset("cd pushd popd pwd echo printf true false : test [ set export exit sleep read".split())  # noqa: SIM905
READERS = frozenset(
    "cat head tail grep egrep fgrep rg sed nl wc sort uniq cut tr jq ls find tree stat file diff cmp du "  # noqa: SIM905
    "basename dirname realpath readlink which type column tac less comm paste od seq date md5sum "
    "sha1sum sha256sum shasum".split()
)
# Commands that use a file's name, and not what it holds.
BLIND = NEUTRAL.union(
    "ls stat rm touch mkdir rmdir chmod chown du find tree tee basename dirname realpath readlink".split()  # noqa: SIM905
)
SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag")
# Given a folder, these read the files in it. To the others, `secrets` is as likely to be a mere word.
DESCENDERS = (*SEARCHERS, "cp", "mv", "rsync", "scp", "tar", "zip", "diff", "git")
GIT_READERS = ("diff", "show", "log", "blame", "grep", "cat-file")
SEARCH_OPTIONS = ("-e", "-f", "-A", "-B", "-C", "-m", "-g", "-t", "--glob", "--exclude", "--exclude-dir")


def only_reads(command: Command) -> bool:
    """Whether the command can do no more than read, apart from the writes that `changed_paths` finds."""
    if command.program == "awk":
        return not re.search(r"system|getline|print[^;}]{0,200}[>|]| -f", " ".join(command.words))
    return command.program in READERS or any(
        map(command.starts_with, (["git", "grep"], ["git", "ls-files"], ["command", "-v"]))
    )


def read_paths(commands: list[Command]) -> list[str]:
    """Each existing file that the commands are given to read, and each folder whose files they read."""
    found: list[str] = []
    for command in every_command(commands):
        exists = os.path.exists if command.program in DESCENDERS else os.path.isfile
        for word in command.reads + _read_words(command.program, command.arguments()):
            if 0 < len(word) < 4096:
                found += filter(exists, expand(word.rpartition("=")[2].lstrip("@"), folder_of(command)))
    return found


def _read_words(program: str, words: list[str]) -> list[str]:
    if program in BLIND or (program == "git" and "".join(words[:1]) not in GIT_READERS):
        return []
    if program == "git":
        program, words = words[0], [word.partition(":")[2] or word for word in words[1:]]  # `HEAD:.env`
    if program in SEARCHERS:  # the first operand is the pattern, unless an option gives that
        files = operands(words, SEARCH_OPTIONS)
        return files + values(words, ("-f",)) if values(words, ("-e", "-f", "--regexp")) else files[1:]
    if program in ("cp", "mv") and not values(words, ("-t", "--target-directory")):
        return operands(words)[:-1]
    return [word for word in words if not word.startswith(("--exclude", "--ignore"))]
