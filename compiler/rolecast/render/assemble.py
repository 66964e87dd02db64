"""The outputs that are made from several items."""

from collections.abc import Collection, Iterator

from rolecast.base.model import Item, Kit, Target
from rolecast.base.outputs import Entry, Output
from rolecast.render.instructions import render_instructions
from rolecast.render.lookups import Lookups
from rolecast.render.plugin import render_plugin

_PIPELINE_KEYS = {
    "phase",
    "after",
    "on_reject",
    "gate",
    "review",
    "requires",
    "produces",
    "enabled",
    "loop_cap",
}


def shared_view(item: Item) -> Item | None:
    """All that assemblers may see of an item, so that other edits leave their outputs alone."""
    if item.kind == "role":
        tools = item.fields.get("tools")
        return None if tools is None else item._replace(fields={"tools": tools}, body="")
    if item.kind == "workflow":
        return item._replace(body="") if _PIPELINE_KEYS.intersection(item.fields) else None
    return None if item.kind == "skill" else item


def assemble(kit: Kit, target: Target, lookups: Lookups, with_skills: Collection[str]) -> Iterator[Output]:
    """`with_skills` names the hosts that a skill or workflow reaches."""
    yield from render_instructions(kit, target, lookups)
    yield from render_plugin(kit, target)
    for host in target.hosts:
        for setting in host.spec["skills"].get("settings", ()) if host.id in with_skills else ():
            yield Entry(setting["path"], tuple(setting["keys"]), setting["value"], default=True)
    # Importing the others would be a tenth of a small project's build.
    if kit.manifest.values.keys() & {"protected_paths", "review"} or any(
        item.kind not in ("instructions", "rule") for item in kit.items
    ):
        from rolecast.render.expertise import render_expertise
        from rolecast.render.hooks import render_hooks
        from rolecast.render.mcp import render_mcp
        from rolecast.render.permissions import render_permissions
        from rolecast.render.pipeline import render_pipeline
        from rolecast.render.review import render_review

        for render in (
            render_hooks,
            render_mcp,
            render_permissions,
            render_pipeline,
            render_review,
            render_expertise,
        ):
            yield from render(kit, target)
