"""Frontmatter adds the shared sections to anyone's roles and workflows."""

from kit.compiled import claude_files, commands_in, headings, section
from support.project import REPOSITORY

THREATS = """---
description: Model the threats
phase: clarifier
role: analyst
review: spec-challenge
gate: true
produces: artifacts/threats.md
---
## Purpose
Find them.

## Steps
```md
## Phase exit
```

## Approval Gate
Show them.

## Failure Conditions
- None found.
"""


def compiled(project, files):
    project.manifest().source(files).run("export", "build")
    return {**claude_files(project, "agents"), **claude_files(project, "commands")}


def test_each_section_stands_in_its_place(project):
    text = compiled(project, {"workflows/threats.md": THREATS, "roles/analyst.md": "Analyse.\n"})["threats"]
    assert headings(text.replace("```md\n## Phase exit\n```", "")) == [
        "Purpose",
        "Phase entry",
        "Steps",
        "Review loop",
        "Approval Gate",
        "Gate decision",
        "Phase exit",
        "Failure Conditions",
    ]
    assert commands_in(section(text, "Review loop"))[0] == (
        "rolecast review start --mode spec-challenge --phase threats --producer analyst"
        " --artifact artifacts/threats.md"
    )


def test_a_body_without_headings_becomes_the_steps(project):
    text = compiled(project, {"workflows/ship.md": "---\nphase: executor\n---\nTag the release.\n"})["ship"]
    assert headings(text) == ["Phase entry", "Steps", "Phase exit"]
    assert section(text, "Steps").strip() == "Tag the release."


def test_plain_items_get_nothing(project):
    texts = compiled(project, {"workflows/hi.md": "Say hi.\n", "roles/a.md": "---\ndescription: A\n---\nB\n"})
    assert [headings(text) for text in texts.values()] == [[], []]


def test_an_authors_own_section_and_a_projects_own_partial_win(project):
    text = compiled(
        project,
        {
            "workflows/ship.md": "---\nphase: executor\n---\n## phase ENTRY\nMine.\n",
            "partials/pipeline/phase-exit.md.j2": "## Phase exit\nLeave {{ item.name }}.\n",
        },
    )["ship"]
    assert text.endswith("## phase ENTRY\nMine.\n\n## Phase exit\nLeave ship.\n")


def test_a_role_is_told_its_own_tools_and_tier(project):
    role = (
        "---\ndescription: A\nrecall: L0\ntools: [read, 'shell:rolecast recall']\n---\n## Inputs\nA diff.\n"
    )
    text = compiled(project, {"roles/a.md": role + "\n## Required Outputs\nA list.\n"})["a"]
    assert headings(text) == ["Inputs", "Allowed Tools", "Context retrieval", "Required Outputs"]
    assert commands_in(section(text, "Allowed Tools")) == ["rolecast recall"]
    assert "Default: L0" in text


def test_the_kit_types_no_shared_section():
    shared = {
        "Allowed Tools",
        "Context retrieval",
        "Phase entry",
        "Review loop",
        "Gate decision",
        "Phase exit",
    }
    sources = [*REPOSITORY.glob("source/roles/*"), *REPOSITORY.glob("source/workflows/rc/*")]
    assert len(sources) == 26
    assert [path.name for path in sources if shared & set(headings(path.read_text("utf-8")))] == []
