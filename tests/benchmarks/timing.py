"""Time whole processes side by side, and print the ratios as a Markdown table."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROLECAST = str(Path(sys.executable).with_name("rolecast"))
BARE_PYTHON = [sys.executable, "-c", "import json"]


class Job(NamedTuple):
    command: list
    cwd: Path
    prepare: object = None  # called before each run, untimed
    stdin: bytes = b""
    env: dict | None = None
    expect: int = 0


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_once(job):
    if job.prepare:
        job.prepare()
    start = time.perf_counter()
    child = subprocess.Popen(
        job.command,
        cwd=job.cwd,
        env=job.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    child.stdin.write(job.stdin)
    child.stdin.close()
    said = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != job.expect:
        sys.exit(f"{job.command} exited {child.returncode}:\n{said.decode(errors='replace')[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def measure(jobs, rounds):
    """Median cost of each named job. Jobs take turns, so that noise falls on all of them alike."""
    costs = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            costs[name].append(run_once(job))
    return {name: Cost(*map(statistics.median, zip(*runs, strict=True))) for name, runs in costs.items()}


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)
    print()


def print_against(baseline, costs):
    """Each job's time, and its ratio to the job named `baseline`."""
    unit = costs[baseline].seconds
    rows = [
        (name, f"{cost.seconds * 1000:.0f}", f"{cost.seconds / unit:.2f}") for name, cost in costs.items()
    ]
    print_table(("Job", "ms", f"x {baseline}"), rows)
