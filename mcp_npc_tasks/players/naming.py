"""Where the world's names stand in stored state and events, so that they can be replaced."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.store.declarations import Holds, Values
from mcp_npc_tasks.world.model import PLAYER_SPEAKER, World, per_world
from mcp_npc_tasks.world.names import Index

# Takes a kind (one of `tables_of`, player or task) and a name, and gives the new name.
Rename = Callable[[str, str], str]

# What the text under each key of stored JSON names.
_KEYS = {
    **dict.fromkeys(("item_name", "asset"), "item"),
    "stage_name": "stage",
    **dict.fromkeys(("npc", "giver", "get_npc", "finish_npc"), "npc"),
    **dict.fromkeys(("publisher", "holder", "winner", "member", "offered_to", "by"), "account"),
    **dict.fromkeys(("follows", "task_id"), "task"),
    **{kind: kind for kind in ("posting", "guild", "difficulty", "task_type")},
}
# The objects whose keys are names, with what the keys name. A tab joins two names.
_KEYED_BY = {
    "attributes": "attribute",
    "skills": "skill",
    "stats": "stat",
    "whereabouts": "character",
    "closed": "place",
    "cut": "link",
    "events": "event",
    "haggles": "player\tnpc",
    "limits": "player\titem",
}
_DIALOGUES = ("get_dialogue", "finish_dialogue")
_KINDS_WITH_IDS = ("item", "stage", "npc", "target")  # of those, a game knows the ids


@dataclass(frozen=True, slots=True)
class Entry:
    """Anything of a world that stored state names."""

    name: str
    aliases: tuple[str, ...] = ()
    id: str = ""


@per_world
def tables_of(world: World) -> dict[str, Index[Any]]:
    """Every kind of name in stored state. One that is listed here follows renames and is saved."""
    rules, guilds = world.ruleset, world.guilds
    sheets = [*rules.companions.values(), *rules.npcs.values()] if rules else []

    def named(entries: Mapping[str, Any] | None) -> Iterable[Entry]:
        return (Entry(entry.name, entry.aliases) for entry in (entries or {}).values())

    def on_side(side: str) -> Iterable[Entry]:
        own = (sheet for sheet in sheets if sheet.side == side and sheet.id not in world.npcs)
        return (Entry(sheet.id, (sheet.name, *sheet.aliases)) for sheet in own)

    more: dict[str, Iterable[Entry]] = {
        "difficulty": map(Entry, world.difficulties.ids),
        "task_type": map(Entry, world.settings.task_types),
        "attribute": named(rules.attributes if rules else None),
        "skill": named(rules.skills if rules else None),
        "stat": named(rules.stats if rules else None),
        "place": named(rules.places if rules else None),
        "companion": on_side("companion"),
        "opponent": on_side("npc"),
        "event": (Entry(event.id) for event in (rules.events if rules else ())),
        "guild": named(guilds.named if guilds else None),
        "posting": (
            Entry(key, posting.former_keys, posting.id)
            for key, posting in (guilds.postings.items() if guilds else ())
        ),
    }
    return {
        "item": world.items,
        "stage": world.stages,
        "npc": world.npcs,
        "target": world.targets,
        **{kind: Index(entries) for kind, entries in more.items()},
    }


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
    return any(entry.id for kind in _KINDS_WITH_IDS for entry in tables_of(world)[kind].values())


def with_ids(node: Any, id_of: Callable[[str, str], str], parent: str = "") -> Any:
    """JSON with an id beside each name that has one: item_id for item_name, giver_id for giver."""
    if isinstance(node, list):
        return [with_ids(child, id_of, parent) for child in node]
    if not isinstance(node, dict):
        return node
    result = {}
    for key, value in node.items():
        result[key] = with_ids(value, id_of, key)
        if isinstance(value, str) and value and (kind := _content_at(node, key, parent)):
            kind, _, name = value.partition(":") if kind == "account" else (kind, "", value)
            if kind in _KINDS_WITH_IDS and (id := id_of(kind, name)):
                result[f"{key.removesuffix('name').rstrip('_')}_id".lstrip("_")] = id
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
    if content == "character":
        side, _, id = value.partition(":")
        return f"{side}:{rename(side, rename('opponent', id) if side == 'npc' else id)}"
    if content == "link":
        return "\t".join(sorted(rename("place", end) for end in value.split("\t")))
    if "\t" in content:
        return "\t".join(map(rename, content.split("\t"), value.split("\t", 1)))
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
    if keys := _KEYED_BY.get(parent):
        return {
            _renamed(keys, key, rename): rename("place", value) if keys == "character" else value
            for key, value in node.items()
        }
    new: dict[str, Any] = {
        key: _renamed(content, value, rename)
        if isinstance(value, str) and value and (content := _content_at(node, key, parent))
        else _inside(value, rename, key)
        for key, value in node.items()
    }
    thing = node.get("quest_object")  # in a payout, only its name
    if isinstance(thing, dict) and (place := thing.get("found_at")):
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
