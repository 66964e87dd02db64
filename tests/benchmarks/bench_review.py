"""Time `review next` and `review record` against a bare interpreter.

python tests/benchmarks/bench_review.py [ROUNDS]
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import BARE_PYTHON, ROLECAST, Job, measure, print_against

RUBRICS = {
    "spec-challenge": ["Completeness", "Testability", "Ambiguity", "Assumptions", "Scope creep"],
    "task-review": ["Correctness", "Tests", "Wiring", "Drift", "Quality"],
}
GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]


def run(root, *command):
    subprocess.run(command, cwd=root, check=True, capture_output=True)


def artifact(root, lines):
    (root / "spec.md").write_text("The search answers within 200 ms.\n" * lines)
    return ["--mode", "spec-challenge", "--artifact", "spec.md"]


def changes(root, files, changed):
    paths = [root / f"src/p{number // 100}/m{number}.py" for number in range(files)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"name = {path.stem!r}\n" * 50)
    for command in (["init"], ["add", "."], ["commit", "-m", "first"]):
        run(root, *GIT, *command)
    for path in paths[:changed]:
        path.write_text(f"changed = {path.stem!r}\n" * 50)
    return ["--mode", "task-review", "--uncommitted", "--task-id", "1"]


def restorer(root, name):
    """Save the state as it is now, and return a function that puts it back."""
    state, saved = root / ".rolecast/state", root.with_name(f"{root.name}-{name}")
    shutil.copytree(state, saved)

    def restore():
        shutil.rmtree(state)
        shutil.copytree(saved, state)

    return restore


def jobs_for(root, label, flags, findings):
    run(root, ROLECAST, "capture", "init")
    run(root, ROLECAST, "review", "start", "--producer", "author", *flags)
    next_pass = Job([ROLECAST, "review", "next"], root, restorer(root, "started"))
    run(root, *next_pass.command)
    answer = {
        "findings": [
            {"severity": "note", "where": f"line {n}", "message": "unclear"} for n in range(findings)
        ],
        "scores": dict.fromkeys(RUBRICS[flags[1]], 7),
    }
    record = [ROLECAST, "review", "record", "--pass", "1", "--reviewer", "reviewer", "--findings", "-"]
    return {
        f"review next, {label}": next_pass,
        f"review record, {label}": Job(record, root, restorer(root, "issued"), json.dumps(answer).encode()),
    }


def main(rounds):
    cases = [
        ("3 KB artifact, 3 findings", lambda root: artifact(root, 100), 3),
        ("1 MB artifact, 500 findings", lambda root: artifact(root, 30_000), 500),
        ("5 of 200 files changed", lambda root: changes(root, 200, 5), 3),
        ("200 of 10,000 files changed", lambda root: changes(root, 10_000, 200), 3),
    ]
    with tempfile.TemporaryDirectory() as folder:
        jobs = {"python": Job(BARE_PYTHON, Path(folder))}
        for number, (label, fill, findings) in enumerate(cases):
            root = Path(folder, str(number))
            (root / ".rolecast/runtime").mkdir(parents=True)
            jobs |= jobs_for(root, label, fill(root), findings)
        print_against("python", measure(jobs, rounds))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 15)
