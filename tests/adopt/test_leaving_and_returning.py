"""An adopted repository whose source has changed still works after an eject, and can be adopted again."""

import json

from support.adopting import HOSTS, SOURCE, adopt, data, settle, sources


def host_files(project):
    return {
        path: file
        for path, file in project.tree().items()
        if not path.startswith((".rolecast/", "rolecast."))
    }


def test_an_imported_hook_stays_though_its_command_has_changed(project):
    hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh old.sh"}]}]}
    adopt(project.write({".claude/settings.json": json.dumps({"hooks": hooks})}), *HOSTS)
    ((name, text),) = sources(project).items()
    project.source({name: text.replace("old.sh", "new.sh")}).run("export", "build")
    project.run("eject", "--remove")
    hooks["PreToolUse"][0]["hooks"][0]["command"] = "sh new.sh"
    assert data(project, ".claude/settings.json") == {"hooks": hooks}


def test_changed_instructions_go_back_to_their_own_files_with_their_pointers(project):
    files = {
        "AGENTS.md": "Shared, old.\n",
        "CLAUDE.md": "@AGENTS.md\n\nPlan, old.\n",
        ".claude/CLAUDE.md": "Second, old.\n",
        "GEMINI.md": "@AGENTS.md\n",
        "web/AGENTS.md": "Web, old.\n",
        "web/CLAUDE.md": "@AGENTS.md\n",
    }
    adopt(project.write(files), *HOSTS)
    project.source({name: text.replace("old", "new") for name, text in sources(project).items()})
    project.run("export", "build")
    project.run("eject", "--remove")
    left = {path: project.read(path) for path in host_files(project)}
    assert left == {path: text.replace("old", "new") for path, text in files.items()}


def test_coming_back_after_an_eject_gives_the_same_files(project):
    settings = json.dumps({"permissions": {"deny": ["Read(./.env)", "Bash(rm -rf:*)"]}})
    project.write({"AGENTS.md": "Shared.\n", "web/AGENTS.md": "Web.\n", ".claude/settings.json": settings})
    assert "nested-host-folder" not in str(adopt(project, *HOSTS) + project.json("import")["warnings"])
    built, source = host_files(project), project.tree(SOURCE)
    project.run("eject")
    assert "next: rolecast import" in project.run("init").stdout
    project.run("import")
    settle(project)
    assert project.tree(SOURCE) == source
    texts = [path for path in built if path.endswith(".md")]
    assert {path: host_files(project)[path] for path in texts} == {path: built[path] for path in texts}
