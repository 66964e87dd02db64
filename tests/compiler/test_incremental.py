"""After any edits, a build equals a clean one, and the check fails exactly when they would differ."""

import random
import shutil

import pytest

from rolecast.graph.build import Options, build, check
from support.compiler import FOUR, SEVEN, SOURCE, sample
from support.project import Project

HEADS = {
    "roles/{}.md": [
        "tools: [read]",
        "tools: Read, Bash",
        "model: fast",
        "hosts: [codex]",
        "skills: [a]",
        "recall: L1",
    ],
    "workflows/{}.md": [
        "argument-hint: [x]",
        "hosts: [gemini]",
        "phase: one",
        "syntax: claude",
        "role: critic",
    ],
    "workflows/ns/t{}.md.j2": ["hosts: [claude, codex]", "enabled: true"],
    "rules/{}.md": ["paths: '*.py'", "manual: true", "directory: web", "hosts: [cursor]", "description: e"],
    "skills/{}/SKILL.md": ["disable-model-invocation: true", "hosts: [claude]", "license: MIT"],
    "skills/{}/SKILL.md.j2": ["license: MIT"],
}
BODIES = ["One.", "Two $ARGUMENTS $1.", "{{ host }}", "{% include 'tone.md' %}", "{{ kit.skills | length }}"]


def edit_source(project, chance):
    pattern, name = chance.choice(list(HEADS)), chance.choice("ab")
    files = [path for path in sorted((project / SOURCE).rglob("*")) if path.is_file()]
    match chance.randrange(8):
        case 0 | 1 | 2:
            project.source(
                {
                    pattern.format(
                        name
                    ): f"---\n{chance.choice(HEADS[pattern])}\n---\n{chance.choice(BODIES)}\n"
                }
            )
        case 3:
            chance.choice([path for path in files if path.parent.name not in ("partials", "hooks")]).unlink()
        case 4:
            path = chance.choice(files)
            path.write_bytes(
                chance.choice([lambda b: b + b"# x\n", lambda b: b.replace(b"\n", b"\r\n")])(
                    path.read_bytes()
                )
            )
        case 5:
            chance.choice(files).chmod(chance.choice([0o644, 0o755]))
        case 6:
            asset = project / SOURCE / "skills/stamp" / name  # a file and a folder take turns at one path
            shutil.rmtree(asset) if asset.is_dir() else asset.unlink(missing_ok=True)
            project.source({f"skills/stamp/{name}{chance.choice(['', '/deep'])}": "asset\n"})
        case 7:
            export = chance.choice([["package"], ["project"], ["plugin", "project"]])
            hosts = chance.choice([FOUR, SEVEN, ["codex"], ["claude", "copilot"]])
            project.manifest(hosts, export=export, vars={"test": name}, models={"codex": {"fast": name}})


def outputs(project):
    return {name: file for name, file in project.tree().items() if not name.startswith((SOURCE, "rolecast."))}


def edit_output(project, chance):
    path = project / chance.choice(sorted(outputs(project)))
    shared = b"rolecast:begin" in path.read_bytes() or path.name.endswith((".json", "config.toml"))
    match chance.randrange(3):
        case 0:
            path.unlink()
        case 1 if not shared:
            path.chmod(path.stat().st_mode ^ 0o111)
        case 2 if not shared:
            path.write_bytes(path.read_bytes() + b"by hand\n")


@pytest.mark.parametrize("seed", range(12))
def test_random_edits(project, tmp_path, seed):
    chance = random.Random(seed)
    root = str(sample(project, export=[chance.choice(["package", "project"])]).root)
    assert build(root, Options()).ok
    for step in range(15):
        saved = {
            name: file for name, file in project.tree().items() if name.startswith((SOURCE, "rolecast.yaml"))
        }
        for _ in range(chance.randrange(3)):
            chance.choice([edit_source, edit_source, edit_output])(project, chance)
        clean = Project(tmp_path / f"clean{step}")
        shutil.copytree(project / SOURCE, clean / SOURCE)
        shutil.copy(project / "rolecast.yaml", clean.root)
        before = project.tree()
        if not build(str(clean.root), Options()).ok:
            assert not check(root, Options()).ok and not build(root, Options(force=True)).ok
            assert project.tree() == before
            shutil.rmtree(project / SOURCE)
            for name, (content, executable) in saved.items():
                (project.write({name: content}) / name).chmod(0o755 if executable else 0o644)
            continue
        assert check(root, Options()).ok == (outputs(project) == outputs(clean))
        assert project.tree() == before
        if chance.random() < 0.3:
            build(
                root,
                Options(
                    hosts=["codex"] if "codex" in project.read("rolecast.yaml").split("\n")[1] else [],
                    force=True,
                ),
            )
        outcome = build(root, Options(force=True))
        assert outcome.ok and project.tree() == clean.tree()
        assert outcome.findings == check(str(clean.root), Options(deep=True)).findings
        again = build(root, Options())
        assert (again.changes, again.tasks_run, again.findings) == ([], 0, outcome.findings)
