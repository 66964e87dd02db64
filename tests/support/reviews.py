"""Drive review loops through the real command."""

import json
import os
import shutil
import sys

from support.project import BIN

SPEC = "# Spec\n\n## Criteria\n\nThe search is fast.\n"
SPEC_RUBRIC = ["Completeness", "Testability", "Ambiguity", "Assumptions", "Scope creep"]
SPEC_SCORES = dict.fromkeys(SPEC_RUBRIC, 7)


def finding(message="`fast` has no threshold", severity="blocking", where="spec.md:5", **rest):
    return {"severity": severity, "where": where, "message": message, **rest}


class Reviews:
    """`rolecast review` in one project. PATH holds git, Rolecast and fakes, and no real host."""

    def __init__(self, project, *select):
        self.project = project
        self.select = select
        self.bin = project.root.parent / "bin"
        if not self.bin.exists():
            self.bin.mkdir()
            (self.bin / "git").symlink_to(shutil.which("git"))
        self.env = {"PATH": f"{self.bin}{os.pathsep}{BIN}"}

    def task(self, number):
        return Reviews(self.project, "--task-id", str(number))

    def call(self, *args, **options):
        return self.project.json("review", *args, *self.select, env=self.env, **options)

    def text(self, *args, **options):
        return self.project.run("review", *args, *self.select, env=self.env, **options).stdout

    def start(self, *flags, mode="spec-challenge", depth="quick", producer="specifier", **options):
        if not {"--artifact", "--uncommitted", "--base"}.intersection(flags):
            if not (self.project / "spec.md").exists():
                self.project.write({"spec.md": SPEC})
            flags += ("--artifact", "spec.md")
        flags += ("--depth", depth) if depth else ()
        return self.call("start", "--mode", mode, "--producer", producer, *flags, **options)

    def start_task(self, *flags, **options):
        flags += () if "--base" in flags else ("--uncommitted",)
        return self.start(*flags, mode="task-review", producer="executor", **options)

    def record(self, number, answer, reviewer="reviewer", **options):
        stdin = answer if isinstance(answer, str | bytes) else json.dumps(answer)
        flags = ("--pass", number, "--reviewer", reviewer, "--findings", "-")
        return self.call("record", *flags, stdin=stdin, **options)

    def one_pass(self, *findings, fixed=(), score=8, **options):
        due = self.call("next")
        scores = score if isinstance(score, list) else [score] * 9
        answer = {
            "findings": findings,
            "fixed": fixed,
            "scores": dict(zip(due["scores_due"], scores, strict=False)),
        }
        return self.record(due["pass"], answer, **options)

    def finish(self, **options):
        while (status := self.one_pass(**options))["state"] == "in-progress":
            pass
        return status

    def status(self):
        return self.call("status")["loops"][-1]

    def stored(self):
        """Every loop's state and logs, byte for byte."""
        top = self.project.root
        paths = [*top.glob(".rolecast/state/**/*"), *top.glob("docs/plans/*")]
        return {path: path.read_bytes() for path in paths if path.is_file() and path.suffix != ".lock"}

    def fake_host(self, name, body):
        """A program that passes the probe and otherwise runs the Python `body`. Its calls go to `calls`."""
        (self.bin / name).write_text(
            f"#!{sys.executable}\nimport json, os, sys, time\n"
            "if 'mcp' in sys.argv: print('[]'); sys.exit()\n"
            f"open({str(self.bin / 'calls')!r}, 'a').write(json.dumps(sys.argv[1:]) + '\\n')\n"
            f"if '--version' in sys.argv: sys.exit()\n{body}\n"
        )
        (self.bin / name).chmod(0o755)

    def calls(self):
        path = self.bin / "calls"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def code(answer):
    return answer["error"]["code"]


def new_run(project, *flags, name="r1"):
    """Start a run, and return its folder."""
    project.run("capture", "init", "--run", name, *flags)
    return project / f".rolecast/state/runs/{name}"


def event(project, name, phase, *flags, **options):
    return project.json("capture", "event", "--event", name, "--phase", phase, *flags, **options)


def events(folder, name):
    logged = map(json.loads, (folder / "events.ndjson").read_text().splitlines())
    return [each for each in logged if each["event"] == name]
