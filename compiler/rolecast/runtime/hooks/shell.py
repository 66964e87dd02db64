"""Split a POSIX shell line into its commands, without running any of it.

This is for guards against mistakes. It reads any text, however broken, as far as it makes sense.
"""

from __future__ import annotations

import os

from rolecast.runtime.hooks.payload import HookError

MAX_LENGTH = 2**20
MAX_DEPTH = 40
UNKNOWN = "\N{HORIZONTAL ELLIPSIS}"  # stands for text that only running the line would tell

KEYWORDS = frozenset(("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}"))
SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh"))
# A program that runs another: its options that take a value, and how many operands come before the other.
WRAPPERS = {
    "env": (("-u", "--unset", "-C", "--chdir"), 0),
    "sudo": (("-u", "-g", "-C", "-D", "-h", "-p", "--user", "--group"), 0),
    "doas": (("-u",), 0),
    "command": ((), 0),
    "builtin": ((), 0),
    "exec": (("-a",), 0),
    "nohup": ((), 0),
    "time": (("-f", "-o"), 0),
    "nice": (("-n",), 0),
    "stdbuf": (("-i", "-o", "-e"), 0),
    "timeout": (("-k", "-s", "--signal", "--kill-after"), 1),
    "xargs": (("-I", "-n", "-P", "-L", "-d", "-a", "-E", "-s"), 0),
}
DECLARERS = ("export", "local", "declare", "readonly", "typeset")
# The usual ways to name the project's root.
ROOT_NAMES = ("ROLECAST_PROJECT", "(git rev-parse --show-toplevel)")
GIT_OPTIONS = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", ">|", ">&", "<&", "<>", "&>", ">", "<")
WORD_ENDS = frozenset(" \t\r\n;&|()<>")
SPECIAL = WORD_ENDS | frozenset("\\'\"$`")


class Command:
    """One simple command. `inner` holds those that it runs itself, as `sudo` and `sh -c` do."""

    __slots__ = ("appends", "cwd", "inner", "piped", "plain", "reads", "stdin", "words", "writes")

    def __init__(self, cwd: str, piped: bool = False) -> None:
        self.words: list[str] = []
        self.cwd = cwd
        self.piped = piped
        self.plain = True  # no variable is set for it, and nothing is redirected
        self.reads: list[str] = []
        self.writes: list[str] = []
        self.appends: list[str] = []  # those of `writes` that keep what the file holds
        self.stdin = ""  # a here-document or here-string
        self.inner: list[Command] = []

    @property
    def program(self) -> str:
        return _program(self.words[0]) if self.words else ""

    def arguments(self) -> list[str]:
        """What follows the program, and for git its own options too."""
        return after_options(self.words[1:], GIT_OPTIONS) if self.program == "git" else self.words[1:]

    def starts_with(self, prefix: list[str]) -> bool:
        if not prefix or self.program != _program(prefix[0]):
            return False
        return prefix[1:] in (self.words[1 : len(prefix)], self.arguments()[: len(prefix) - 1])


def _program(word: str) -> str:
    return word.rpartition("/")[2].removesuffix(".exe")


def after_options(words: list[str], with_value: tuple[str, ...]) -> list[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in with_value else 1
    return words[at:]


def parse(text: str, cwd: str, root: str) -> list[Command]:
    """The commands of a line that starts in `cwd`, those in substitutions included."""
    if len(text) > MAX_LENGTH:
        raise HookError(f"the command is over {MAX_LENGTH // 2**20} MiB")
    return _Reader(text, cwd, dict.fromkeys(ROOT_NAMES, root), 0).read()


def every_command(commands: list[Command]) -> list[Command]:
    return [found for command in commands for found in (command, *every_command(command.inner))]


def _is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


class _Reader:
    def __init__(self, text: str, cwd: str, variables: dict[str, str], depth: int) -> None:
        self.text = text
        self.at = 0
        self.cwd = cwd
        self.variables = variables
        self.depth = depth
        self.expanded = 0
        self.pushed: list[str] = []
        self.found: list[Command] = []
        self.heredocs: list[tuple[Command, str, bool]] = []  # owner, delimiter, whether the body expands

    def read(self) -> list[Command]:
        self._list(closed=False)
        for command in self.found:  # only now is every here-document known
            self._unwrap(command, self.depth)
        return self.found

    def _deeper(self, depth: int) -> int:
        if depth >= MAX_DEPTH:
            raise HookError(f"the command is nested more than {MAX_DEPTH} deep")
        return depth + 1

    def _list(self, closed: bool) -> None:
        """Read commands up to the end, or with `closed` up to the matching parenthesis."""
        self.depth = self._deeper(self.depth)
        text, outer_cwd = self.text, self.cwd
        command = Command(self.cwd)
        cases = 0
        while self.at < len(text):
            char = text[self.at]
            if char in " \t\r":
                self.at += 1
            elif text.startswith("\\\n", self.at):
                self.at += 2
            elif char == "#":
                self.at = self._index("\n")
            elif text.startswith(("<(", ">("), self.at):
                self.at += 2
                self._list(closed=True)
                command.words.append("/dev/fd/0")
            elif char in "<>" or text.startswith("&>", self.at):
                self._redirect(command)
            elif text.startswith("((", self.at):
                self.at = self._index("))") + 2
            elif char in ";&|\n()":
                piped = char == "|" and not text.startswith("||", self.at)
                self.at += 2 if text.startswith(("&&", "||", "|&"), self.at) else 1
                cases += (command.words[:1] == ["case"]) - (command.words[:1] == ["esac"])
                is_pattern = char == ")" and cases > 0
                if not is_pattern:
                    self._finish(command)
                if char == "\n":
                    self._here_documents()
                elif char == "(":
                    self._list(closed=True)
                elif char == ")" and closed and not is_pattern:
                    break
                command = Command(self.cwd, piped or (command.piped and not command.words))
            else:
                self._add_word(command)
        else:
            self._finish(command)
        self.cwd = outer_cwd
        self.depth -= 1

    def _index(self, needle: str) -> int:
        found = self.text.find(needle, self.at)
        return len(self.text) if found < 0 else found

    def _add_word(self, command: Command) -> None:
        word = self._word()
        if word.isdigit() and self.text.startswith(("<", ">"), self.at):
            return  # a file descriptor
        if command.words:
            command.words.append(word)
        elif _is_assignment(word):
            name, _, value = word.partition("=")
            self.variables[name] = value[:4096]
            command.plain = False
        elif word == "[[":  # a test, in which < and > compare
            self.at = self._expand_until("]]")
        elif word not in KEYWORDS:
            command.words.append(word)

    def _expand_until(self, closer: str) -> int:
        end = self._index(closer)
        self._substitutions_in(self.text[self.at : end])
        return end + len(closer)

    def _substitutions_in(self, text: str) -> None:
        if "$(" in text or "`" in text:
            reader = _Reader(text, self.cwd, self.variables, self._deeper(self.depth))
            reader._quoted(closer="")
            self.found += reader.found

    def _finish(self, command: Command) -> None:
        program = command.program
        if program == "for" and len(command.words) > 3:
            values = ",".join(command.words[3:])[:4096]
            self.variables[command.words[1]] = f"{{{values}}}" if len(command.words) > 4 else values
        if program in ("for", "select", "case", "esac", "function"):
            command.words = []
        elif program in ("cd", "pushd", "popd"):
            self._change_folder(program, command.words[1:])
        elif program in DECLARERS:
            self.variables.update(
                word[:4096].partition("=")[::2] for word in command.words[1:] if "=" in word
            )
        if command.words or command.writes or command.reads:
            self.found.append(command)

    def _change_folder(self, program: str, words: list[str]) -> None:
        if program == "popd":
            target = self.pushed.pop() if self.pushed else "."
        else:
            target = self._variable("OLDPWD") if words == ["-"] else (after_options(words, ()) or ["~"])[0]
            self.pushed += [self.cwd] * (program == "pushd")
        self.variables["OLDPWD"] = self.cwd
        self.cwd = os.path.join(self.cwd, os.path.expanduser(target))[:4096]

    def _redirect(self, command: Command) -> None:
        operator = next(found for found in REDIRECTS if self.text.startswith(found, self.at))
        self.at += len(operator)
        while self.text.startswith((" ", "\t"), self.at):
            self.at += 1
        start = self.at
        word = self._word()
        command.plain = False
        if operator == "<<<":
            command.stdin = word
        elif operator.startswith("<<"):
            self.heredocs.append((command, word, self.text[start : self.at] == word))
        elif word and not (operator.endswith("&") and (word.isdigit() or word == "-")):
            (command.writes if ">" in operator else command.reads).append(word)
            command.appends += [word] * operator.endswith(">>")

    def _here_documents(self) -> None:
        for command, delimiter, expands in self.heredocs:
            start = end = self.at
            while self.at < len(self.text):
                line_end = self._index("\n")
                line, self.at = self.text[self.at : line_end], line_end + 1
                if line.strip("\t\r") == delimiter:
                    break
                end = self.at
            command.stdin = self.text[start:end]
            if expands:
                self._substitutions_in(command.stdin)
        self.heredocs = []

    def _word(self) -> str:
        text, parts = self.text, []
        while self.at < len(text) and text[self.at] not in WORD_ENDS:
            char, start = text[self.at], self.at
            self.at += 1
            if char == "\\":
                parts.append(text[self.at : self.at + 1].strip("\n"))
                self.at += 1
            elif char == "'":
                self.at = self._index("'") + 1
                parts.append(text[start + 1 : self.at - 1])
            elif char == '"':
                parts.append(self._quoted('"'))
            elif char == "$" and text.startswith("'", self.at):
                self.at += 1
                while self.at < len(text) and text[self.at] != "'":
                    self.at += 2 if text[self.at] == "\\" else 1
                parts.append(text[start + 2 : self.at].replace("\\n", "\n").replace("\\'", "'"))
                self.at += 1
            elif char in "$`":
                parts.append(self._expansion(char))
            else:
                while self.at < len(text) and text[self.at] not in SPECIAL:
                    self.at += 1
                parts.append(text[start : self.at])
        return "".join(parts)

    def _quoted(self, closer: str) -> str:
        text, parts = self.text, []
        while self.at < len(text):
            char = text[self.at]
            self.at += 1
            if char == closer:
                break
            if char == "\\" and text.startswith(("$", "`", '"', "\\", "\n"), self.at):
                parts.append(text[self.at].strip("\n"))
                self.at += 1
            else:
                parts.append(self._expansion(char) if char in "$`" else char)
        return "".join(parts)

    def _expansion(self, opener: str) -> str:
        """The value of what follows a `$` or a backtick, as far as the line itself tells."""
        text, start = self.text, self.at
        if opener == "`":
            self.at = self._index("`") + 1
            reader = _Reader(text[start : self.at - 1], self.cwd, self.variables, self.depth)
            reader._list(closed=False)
            self.found += reader.found
        elif text.startswith("((", start):
            self.at = self._expand_until("))")
        elif text.startswith("(", start):
            self.at += 1
            self._list(closed=True)
            return self._variable("PWD" if text[start : self.at] == "(pwd)" else text[start : self.at])
        elif text.startswith("{", start):
            self.at = self._expand_until("}")
            return self._variable(text[start + 1 : self.at - 1])
        else:
            while self.at < len(text) and (text[self.at].isalnum() or text[self.at] == "_"):
                self.at += 1
            return self._variable(text[start : self.at]) if self.at > start else "$"
        return UNKNOWN

    def _variable(self, name: str) -> str:
        name = ROOT_NAMES[0] if name.endswith("_PROJECT_DIR") and name not in self.variables else name
        value = self.variables.get(name, {"PWD": self.cwd, "HOME": "~"}.get(name, UNKNOWN))
        self.expanded += len(value)
        if self.expanded > MAX_LENGTH:
            raise HookError(f"the command is over {MAX_LENGTH // 2**20} MiB once its variables are filled in")
        return value

    def _unwrap(self, command: Command, depth: int) -> None:
        program, rest = command.program, command.words[1:]
        script, runs = "", []
        if program in SHELLS:
            operands = after_options(rest, tuple(word for word in rest[:9] if word.endswith(("o", "O"))))
            options = rest[: len(rest) - len(operands)]
            inline = any(word[:1] == "-" and word[1:2] != "-" and "c" in word for word in options)
            script = "".join(operands[:1]) if inline else "" if operands else command.stdin
        elif program == "eval":
            script = " ".join(rest)
        elif program in WRAPPERS and not (program == "command" and rest[:1] in (["-v"], ["-V"])):
            with_value, skipped = WRAPPERS[program]
            words = after_options(rest, with_value)[skipped:]
            runs = [
                words[next((at for at, word in enumerate(words) if not _is_assignment(word)), len(words)) :]
            ]
        elif program == "rolecast" and rest[:2] == ["capture", "output"] and "--" in rest:
            runs = [rest[rest.index("--") + 1 :]]
        elif program == "find":
            starts = [at + 1 for at, word in enumerate(rest) if word in ("-exec", "-execdir", "-ok")][:20]
            ends = [at for at, word in enumerate(rest) if word in (";", "+")] + [len(rest)]
            runs = [rest[at : next(end for end in ends if end >= at)] for at in starts]
            runs = [words for words in runs if words[:1] != ["find"]]
        if script:
            command.inner = _Reader(script, command.cwd, dict(self.variables), self._deeper(depth)).read()
        for words in filter(None, runs):
            inner = Command(command.cwd, command.piped)
            inner.words, inner.stdin = words, command.stdin
            self._unwrap(inner, self._deeper(depth))
            command.inner.append(inner)
