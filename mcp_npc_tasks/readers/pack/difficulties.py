"""Which of a world's difficulties each task type is played on."""

from mcp_npc_tasks.readers.pack.manifest import FILE
from mcp_npc_tasks.world.faults import Report, quoted
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.settings import Settings


def with_its_difficulties(world: World, report: Report) -> Settings:
    """The settings, with each task type held to the difficulties that the world uses.

    A type that lists the usual ones takes the world's own of the same rank."""
    known = world.difficulties
    usual = {key: Difficulty.at(rank, len(known.ids)) for rank, key in enumerate(known.ids)}
    defaults = {own.difficulties for own in Settings.with_defaults({}).task_types.values()}
    types = {}
    for key, task_type in world.settings.task_types.items():
        written = task_type.difficulties
        if written in defaults:
            meant = [own for own in known.ids if usual[own] in written]
        else:
            meant = [own for own in known.ids if own in map(known.find, written)]
            for name in written:
                if not known.find(name) and report.is_new(("difficulty", name)):
                    cause = f"there is no difficulty {quoted(name)}; use {', '.join(known.ids)}"
                    report.fault(FILE, f"task_types.{key}.difficulties", cause)
        offered = [own for own in meant if own in known.labels] or meant
        types[key] = task_type.model_copy(update={"difficulties": tuple(offered)})
    return world.settings.model_copy(update={"task_types": types})
