"""Putting a reply's names and texts into the player's language, as the reply leaves."""

from typing import Any

from mcp_npc_tasks.world.model import World

# Programs match on these, whatever a world's things are called.
_FIXED = {"status", "kind", "action", "code", "field", "choice", "state", "event", "emotion"}
# The objects whose keys are names. A bonus is "gear: Short Sword".
_BY_NAME = {"purse", "attributes", "skills", "stats", "prices", "adds", "line_totals", "gear"}
_BY_NAME |= {"consumables", "targets", "loot", "bonuses", "approaches"}


def translated(world: World, value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {
            _name(world, own) if key in _BY_NAME else own: translated(world, inner, own)
            for own, inner in value.items()
        }
    if isinstance(value, list):
        return [translated(world, inner, key) for inner in value]
    # A label stays as the tools' schemas list it, since a model must send it back.
    if isinstance(value, str) and key not in _FIXED and value not in world.labels:
        return world.translated(value)
    return value


def _name(world: World, key: str) -> str:
    kind, colon, name = key.partition(": ")
    return (
        world.translated(key)
        if key in world.language.content or not colon
        else kind + colon + world.translated(name)
    )
