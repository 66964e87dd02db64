"""What `rolecast` is inside the sandbox: it records each call, and runs none of the project's code.

usage: stand_in.py PLAN ARGUMENT...

The plan names the log, the built-in hooks to hand on to the real command, and the MCP servers that the user
asked to start. It runs once per hook call, so it imports the standard library alone.
"""

import json
import os
import subprocess
import sys


def main(plan_path: str, *words: str) -> int:
    with open(plan_path, encoding="utf-8") as file:
        plan = json.load(file)
    with open(plan["log"], "a", encoding="utf-8") as log:
        log.write(json.dumps(words) + "\n")
    if words[:1] == ("hook",) and words[2] in plan["built_ins"]:
        python = {**os.environ, "PYTHONPATH": plan["python_path"]}
        return subprocess.call([sys.executable, "-P", "-m", "rolecast", *words], env=python)
    if words[:1] != ("server",):
        sys.stdin.buffer.read()
        print("{}")
    elif server := plan["servers"].get(words[1]):
        return subprocess.call(server["command"], cwd=server["cwd"], env={**os.environ, **server["env"]})
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
