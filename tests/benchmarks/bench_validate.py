"""An idle `validate` beside the drift check, and a watch rebuild beside one from the command line.

usage: python tests/benchmarks/bench_validate.py [SIZE ...] [--rounds N]
"""

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from timing import ROLECAST, Cost, Job, measure, print_against, run_once
from trees import PATHS, generated_items, write_trees

CONVENTIONS = """name: Shop
prohibited_terms: [legacy]
validate: {docs: true, brand: true, branches: true, commits: true, changelog: true,
  runtime: {forbidden_paths: [daemon/], forbidden_dependencies: [express]}}
"""
BUILD = [ROLECAST, "export", "build"]


def commit(folder, message):
    for command in (["add", "-A"], ["commit", "-qm", message]):
        who = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
        subprocess.run(["git", *who, *command], cwd=folder, check=True)


def with_conventions(plain, folder):
    """The same project, with every check opted into, twenty pages and a branch."""
    shutil.copytree(plain, folder)
    with (folder / "rolecast.yaml").open("a") as manifest:
        manifest.write(CONVENTIONS)
    (folder / "CHANGELOG.md").write_text("# Changelog\n\n## [Unreleased]\n")
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    run_once(Job(BUILD, folder))
    commit(folder, "chore: start")
    subprocess.run(["git", "checkout", "-qb", "docs/pages"], cwd=folder, check=True)
    (folder / "docs").mkdir()
    for number in range(20):
        text = "# Page\n\n" + "Run `rolecast validate`, and see [the first](0.md#page).\n\n" * 100
        (folder / f"docs/{number}.md").write_text(text)
    commit(folder, "docs: add pages")
    return folder


def validating(folder, rounds, more=()):
    def forget():
        shutil.rmtree(folder / ".rolecast/state/validate", ignore_errors=True)

    jobs = {
        "export --check": Job([ROLECAST, "export", "--check"], folder),
        "validate, no cache": Job([ROLECAST, "validate"], folder, forget),
        "validate, idle": Job([ROLECAST, "validate"], folder),
        **{line: Job([ROLECAST, *line.split()], folder) for line in more},
    }
    print_against("export --check", measure(jobs, rounds))


def watching(plain, watched, rounds):
    """The watcher is timed from the save to its answer, so its wait for quiet counts."""

    def edit(folder):
        with (folder / PATHS["rolecast"][0].format("role00000")).open("a") as file:
            file.write("\nOne more line.\n")

    shutil.copytree(plain, watched)
    seconds = {"export build, after one edit": [], "watch, after one edit": []}
    by_command, by_watch = seconds.values()
    command = [*BUILD, "--watch", "--json"]
    with subprocess.Popen(command, cwd=watched, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        watcher.stdout.readline()
        for _ in range(rounds):
            by_command.append(run_once(Job(BUILD, plain, lambda: edit(plain))).seconds)
            start = time.perf_counter()
            edit(watched)
            assert b'"action": "update"' in watcher.stdout.readline()
            by_watch.append(time.perf_counter() - start)
        watcher.terminate()
    costs = {name: Cost(statistics.median(times), 0) for name, times in seconds.items()}
    print_against("export build, after one edit", costs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[20, 1000])
    parser.add_argument("--rounds", type=int, default=11)
    args = parser.parse_args()
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            write_trees(scratch, generated_items(size))
            plain = scratch / "rolecast"
            run_once(Job(BUILD, plain))
            print(f"{size:,} items, default checks\n")
            validating(plain, args.rounds)
            print(f"{size:,} items, every check opted into\n")
            validating(with_conventions(plain, scratch / "all"), args.rounds, ["export --check --staged"])
            print(f"{size:,} items, one edit\n")
            watching(plain, scratch / "watched", args.rounds)


if __name__ == "__main__":
    main()
