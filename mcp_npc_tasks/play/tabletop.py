"""A plain table for a world that has none, so that its stages and shops can be played."""

from dataclasses import replace

from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.ruleset.reader import read_ruleset

_ATTRIBUTES = dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 16)


def with_table(world: World) -> World:
    """The world as it is or, with no table.toml, on d20 with a place for each of its areas."""
    if world.ruleset or not world.keeps_journal:
        return world
    names: dict[str, str] = {}
    places: dict[str, dict[str, list[str]]] = {}
    for key, things in (("npcs", world.npcs.values()), ("stages", world.stages.values())):
        for thing in things:
            area = (thing.area or world.name)[:MAX_NAME_LENGTH]
            place = places.setdefault(names.setdefault(fold(area), area), {})
            place.setdefault(key, []).append(thing.name)
    player = {"attributes": _ATTRIBUTES, "place": next(iter(places))}
    return replace(world, ruleset=read_ruleset(world, {"player": player, "places": places}))
