"""A plain table for a world that has none, so that its stages and shops can be played."""

from dataclasses import replace

from mcp_npc_tasks.readers.ruleset.reader import read_ruleset
from mcp_npc_tasks.world.model import World


def with_table(world: World) -> World:
    """The world as it is or, with no table.toml, with the plain table."""
    if world.ruleset or not world.keeps_journal:
        return world
    return replace(world, ruleset=read_ruleset(world, or_plain=True))
