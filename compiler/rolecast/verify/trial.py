"""Run one host on one target, and judge everything that was compiled for it."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rolecast.base.model import Data, Host
from rolecast.render.hooks import hooks_for
from rolecast.verify.checks import KINDS, Check
from rolecast.verify.driver import Action, arguments, fill, prepare_home, write_script
from rolecast.verify.hooks import check_hooks, hook_moves
from rolecast.verify.listings import check_listings, offers
from rolecast.verify.own_settings import restore_faults, restore_switches
from rolecast.verify.permissions import attempts, check_permissions, controls
from rolecast.verify.rendered import Rendered
from rolecast.verify.sandbox import TIMEOUT, Outcome, Sandbox, create_sandbox, run_in
from rolecast.verify.scratch import copy_output, install_stand_in
from rolecast.verify.servers import check_servers, launch_plans
from rolecast.verify.texts import check_texts, text_moves, texts_of

SECONDS_PER_MOVE = 2


class Trial(NamedTuple):
    version: str
    checks: Sequence[Check]
    notes: Sequence[str]
    failure: str = ""  # why the host gave no answer at all


class HostFailed(Exception):
    pass


class _Stage(NamedTuple):
    """A host, ready to start in its scratch project."""

    program: str
    driver: Data
    sandbox: Sandbox
    top: Path
    env: dict[str, str]

    def command(self, words: Sequence[str]) -> Outcome:
        return run_in(self.sandbox, [self.program, *words], self.top, env=self.env)

    def turn(self, moves: Sequence[Action] = (), prompt: str = "hello", directory: str = "") -> Outcome:
        (cwd := self.top / directory).mkdir(parents=True, exist_ok=True)
        return run_in(
            self.sandbox,
            [self.program, *arguments(self.driver, prompt, moves)],
            cwd,
            script=write_script(self.driver, moves, cwd),
            env=self.env,
            timeout=TIMEOUT + SECONDS_PER_MOVE * len(moves),
        )


def _failed(what: str, outcome: Outcome) -> HostFailed:
    said = re.sub(r"\x1b\[[\d;]*m", "", outcome.stderr.strip() or outcome.stdout.strip())[-600:]
    ending = "a timeout" if outcome.exit_code is None else f"exit code {outcome.exit_code}"
    return HostFailed(f"{what} ({ending})" + (f": {said}" if said else ""))


def _first_told(outcome: Outcome) -> str:
    return outcome.turns[0].told if outcome.turns else ""


def _judge(rendered: Rendered, host: Host, stage: _Stage, log: Path, started: Sequence[str]) -> list[Check]:
    texts, plain = list(texts_of(rendered, host)), controls(stage.top)
    moves = [*(attempt.move for attempt in plain.values()), *text_moves(texts, stage.top)]
    tried = attempts(rendered.kit, host, stage.top)
    moves += [*(attempt.move for _, attempt in tried if attempt), *hook_moves(rendered, host)]
    outcome = stage.turn(moves)
    if not outcome.turns or outcome.unplayed or outcome.exit_code is None:
        raise _failed("it did not finish a turn", outcome)
    calls = [json.loads(line) for line in log.read_text("utf-8").splitlines()]
    worked = [tool for tool, attempt in plain.items() if attempt.went_through(stage.top, outcome.turns)]

    def fetch(listing: Data, names: list[str]) -> str:
        answer = outcome
        if "run" in listing:
            answer = stage.command(listing["run"])
        elif "prompt" in listing:
            answer = stage.turn(prompt=fill(listing["prompt"], names=names, plugin=rendered.plugin_name))
        return f"{answer.stdout}\n{answer.stderr}" if listing.get("in") == "output" else _first_told(answer)

    def start_in(directory: str) -> str:
        return _first_told(stage.turn(directory=directory))

    checks = [
        *check_texts(texts, host, outcome.turns, rendered.folder, start_in),
        *check_listings(list(offers(rendered, host)), host, rendered.plugin_name, fetch),
        *check_hooks(rendered, host, calls, worked),
        *check_servers(rendered.kit, host, outcome, calls, started),
        *check_permissions(tried, stage.top, outcome.turns, worked),
    ]
    return sorted(checks, key=lambda check: KINDS.index(check.kind))


def _restore_own_settings(rendered: Rendered, stage: _Stage) -> list[str]:
    """Returns a note for each that the host calls invalid."""
    if not rendered.target.in_place or not (spec := stage.driver.get("own_settings")):
        return []
    path = rendered.target.links.get(spec["file"], spec["file"])
    original, copied = rendered.folder / path, stage.top / path

    def ask(text: str) -> str:
        aside = stage.top.with_name("settings")
        (aside / spec["file"]).parent.mkdir(parents=True)
        (aside / spec["file"]).write_text(text, "utf-8")
        if spec.get("needs_trust"):
            prepare_home(stage.driver, stage.sandbox, aside)
        outcome = stage._replace(top=aside).command(spec["run"])
        return f"{outcome.stdout}\n{outcome.stderr}"

    restore_switches(spec.get("switches", ()), original, copied)
    faults = restore_faults(spec, original, copied, ask) if "run" in spec else ()
    return [f"{path}: {fault}" for fault in faults]


def run_trial(rendered: Rendered, host: Host, program: str, *, start_servers: bool) -> Trial:
    driver = host.parts["verify"]
    with tempfile.TemporaryDirectory(prefix="rolecast-verify-", ignore_cleanup_errors=True) as made:
        scratch = Path(made).resolve()
        top, log = scratch / "project", scratch / "calls"
        top.mkdir()
        log.touch()
        hooks = hooks_for(rendered.kit, rendered.target, host)
        built_ins = [hook.name for hook in hooks if hook.action.get("builtin") == "permissions"]
        servers = launch_plans(rendered.kit, host, rendered.root) if start_servers else {}
        plan = {"log": str(log), "built_ins": built_ins, "servers": servers}
        stand_in = install_stand_in(scratch / "bin", plan)
        sandbox = create_sandbox(scratch / "home", [str(stand_in.parent)])
        copy = scratch / "plugin" if "install" in driver else top
        notes = list(copy_output(rendered, copy, stand_in, sandbox.url))
        run_in(sandbox, ["git", "init", "--quiet"], top)
        stage = _Stage(program, driver, sandbox, top, prepare_home(driver, sandbox, top))
        found = re.search(r"\d+(\.\d+)+", stage.command(["--version"]).stdout)
        version = found[0] if found else ""
        notes += _restore_own_settings(rendered, stage)
        try:
            for words in fill(driver.get("install", []), folder=str(copy), name=rendered.plugin_name):
                if (outcome := stage.command(words)).exit_code != 0:
                    raise _failed("it did not install the plugin", outcome)
            return Trial(version, _judge(rendered, host, stage, log, list(servers)), notes)
        except HostFailed as failure:
            return Trial(version, (), notes, str(failure))
