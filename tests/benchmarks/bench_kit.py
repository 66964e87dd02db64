"""`compose` with the kit and with a large library, and the check of a small and a large plan."""

import subprocess
import tempfile
from pathlib import Path

from timing import BARE_PYTHON, ROLECAST, Job, measure, print_against


def rolecast(root, *words):
    subprocess.run([ROLECAST, *words], cwd=root, check=True, capture_output=True)


def project(root, modules, tasks):
    files = {
        "rolecast.yaml": "version: 1\nhosts: [claude]\nextends: [standard]\nexport: [project]\n",
        "pyproject.toml": "",
        **{f".rolecast/source/expertise/area/topic-{n}.md": "- A check.\n" * 200 for n in range(modules)},
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    rolecast(root, "export", "build")
    rolecast(root, "capture", "init", "--run", "r", "--short")
    criteria = "".join(f"- AC-{n}: it works\n" for n in range(tasks))
    steps = "".join(f"### Task {n}: do it\n- Covers: AC-{n}\n- Files: a\n- Check: b\n" for n in range(tasks))
    plan = f"## Approach\nSo.\n## Acceptance criteria\n{criteria}## Tasks\n{steps}"
    (root / ".rolecast/state/runs/r/clarified/plan.md").write_text(plan)
    return root


def leaving(root):
    event = ("capture", "event", "--phase", "plan", "--event")
    command = [ROLECAST, *event, "phase_exit", "--status", "completed"]
    return Job(command, root, prepare=lambda: rolecast(root, *event, "phase_enter"))


def main():
    with tempfile.TemporaryDirectory() as folder:
        small, large = project(Path(folder, "small"), 0, 3), project(Path(folder, "large"), 300, 300)
        compose = [ROLECAST, "compose", "--role", "executor", "--concern"]
        jobs = {
            "python": Job(BARE_PYTHON, small),
            "compose, the kit": Job([*compose, "security"], small),
            "compose, 300 more modules": Job([*compose, "area"], large),
            "phase exit, a plan of 3 tasks": leaving(small),
            "phase exit, a plan of 300 tasks": leaving(large),
        }
        print_against("python", measure(jobs, rounds=9))


if __name__ == "__main__":
    main()
