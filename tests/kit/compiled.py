"""Read what the compiled kit tells an agent."""

import re

from rolecast.render.notes import strip_note

_COMMAND = re.compile(r"`(rolecast [^`\n]+)`|^(rolecast [^\n]+?)(?: <<'EOF')?$", re.MULTILINE)


def commands_in(text):
    return [inline or fenced for inline, fenced in _COMMAND.findall(text)]


def headings(text):
    return re.findall(r"^## (.+)$", text, re.MULTILINE)


def section(text, title):
    return text.split(f"\n## {title}\n")[1].split("\n## ")[0]


def claude_files(built, folder):
    """The text of each role, command or skill in the package for Claude Code, by name."""
    top = built / ".rolecast/build/claude/.claude" / folder
    return {
        path.parent.name if folder == "skills" else path.stem: strip_note(path.read_text("utf-8"))
        for path in top.rglob("*.md")
    }
