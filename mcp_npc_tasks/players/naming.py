"""Where the world's names stand in stored state and events, so that they can be replaced."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.store.declarations import Content, Holds, Values
from mcp_npc_tasks.world.model import PLAYER_SPEAKER, World, per_world
from mcp_npc_tasks.world.names import Index

# Takes a kind (item, stage, npc, target, player or task) and a name, and gives the new name.
Rename = Callable[[str, str], str]

_KEYS: Mapping[str, Content] = {
    **dict.fromkeys(("item_name", "asset"), "item"),
    "stage_name": "stage",
    **dict.fromkeys(("npc", "giver", "get_npc", "finish_npc"), "npc"),
    **dict.fromkeys(("publisher", "holder", "winner", "member", "offered_to", "by"), "account"),
    "posting": "posting",
    "follows": "task",
}
_DIALOGUES = ("get_dialogue", "finish_dialogue")
_KEYED_BY_ACCOUNT = "whereabouts"


def tables_of(world: World) -> dict[str, Index[Any]]:
    return {"item": world.items, "stage": world.stages, "npc": world.npcs, "target": world.targets}


def renamed_row(names: Mapping[str, Holds], row: Values, rename: Rename) -> Values:
    """The row with every name that its table declares replaced."""
    new = dict(row)
    for column, holds in names.items():
        content = holds(row) if callable(holds) else holds
        if content == "step":
            new[column] = rename(kind_of(row["action"]).noun, row[column])
        elif content and row.get(column):
            new[column] = _renamed(content, row[column], rename)
    return new


@per_world
def has_ids(world: World) -> bool:
    return any(entry.id for table in tables_of(world).values() for entry in table.values())


def with_ids(world: World, node: Any, parent: str = "") -> Any:
    """JSON with an id beside each name that has one: item_id for item_name, giver_id for giver."""
    if isinstance(node, list):
        return [with_ids(world, child, parent) for child in node]
    if not isinstance(node, dict):
        return node
    tables, result = tables_of(world), {}
    for key, value in node.items():
        result[key] = with_ids(world, value, key)
        if isinstance(value, str) and (kind := _content_at(node, key, parent)):
            kind, _, name = value.partition(":") if kind == "account" else (kind, "", value)
            if kind in tables and (entry := tables[kind].get(name)) and entry.id:
                result[f"{key.removesuffix('name').rstrip('_')}_id".lstrip("_")] = entry.id
    return result


def _content_at(node: Mapping[str, Any], key: str, parent: str) -> str | None:
    if key == "target" and "action" in node:
        return kind_of(node["action"]).noun
    if key == "name" and parent == "objectives":
        return kind_of(node["kind"]).noun
    if key == "name" and parent in _DIALOGUES:
        return None if node[key] == PLAYER_SPEAKER else "npc"
    return _KEYS.get(key)


def _renamed(content: str, value: str, rename: Rename) -> str:
    if content == "account":
        kind, _, name = value.partition(":")
        return f"{kind}:{rename(kind, name)}" if kind in ("npc", "player") else value
    if content == "posting":
        npc, _, title = value.partition("\n")
        return f"{rename('npc', npc)}\n{title}"
    if content not in ("json", "stages"):
        return rename(content, value)
    old = json.loads(value)
    new = [rename("stage", name) for name in old] if content == "stages" else _inside(old, rename)
    return value if new == old else json.dumps(new, ensure_ascii=False, separators=(",", ":"))


def _inside(node: Any, rename: Rename, parent: str = "") -> Any:
    if isinstance(node, list):
        return [_inside(child, rename, parent) for child in node]
    if not isinstance(node, dict):
        return node
    if parent == _KEYED_BY_ACCOUNT:
        return {_renamed("account", key, rename): value for key, value in node.items()}
    new: dict[str, Any] = {
        key: _renamed(content, value, rename)
        if isinstance(value, str) and value and (content := _content_at(node, key, parent))
        else _inside(value, rename, key)
        for key, value in node.items()
    }
    if place := (node.get("quest_object") or {}).get("found_at"):
        new["quest_object"]["found_at"] = _target_after(node, place, rename)
    return new


def _target_after(terms: Mapping[str, Any], target: str, rename: Rename) -> str:
    """The new name of a step's target, whose kind only that step can tell."""
    steps = (step for value in terms.values() if isinstance(value, list) for step in value)
    for step in steps:
        for key in ("target", "stage_name", "item_name"):
            if step.get(key) == target and (kind := _content_at(step, key, "")):
                return rename(kind, target)
    return target
