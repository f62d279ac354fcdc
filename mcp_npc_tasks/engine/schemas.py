"""Flat JSON schemas from pydantic models.

Several clients refuse `$ref`, nullable unions or `default`, and a model pays for every title.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from operator import attrgetter
from typing import Any, get_args

from pydantic import BaseModel

from mcp_npc_tasks.errors import RefusalStatus
from mcp_npc_tasks.steps.registry import verbs
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS, Kind
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Vocabulary

Schema = dict[str, Any]

_DROPPED = {"title", "default", "$defs", "$ref", "anyOf", "const", "additionalProperties"}
GRAMMAR_LIMIT = 2000
_TEXT = {"type": "string"}
_ADDED_BY_SERVER: Schema = {
    "message": _TEXT,
    "ignored": {"type": "array", "items": _TEXT},
    "rejected": {"type": "array", "items": {"type": "object"}},
}


def argument_schema(model: type[BaseModel], world: World) -> Schema:
    """A tool's schema for admission: with its `x-` markers, and enums in the world's words."""
    return _in_words_of(world, _flat_schema(model))


def published(schema: Schema) -> Schema:
    """An argument schema as clients see it."""
    plain = _with_large_limits_in_words(_with_blanks(_unmarked(schema), nested=False))
    # The OpenAI Agents SDK takes an object with no properties for one that allows any.
    return plain if plain["properties"] else plain | {"additionalProperties": False}


def reply_schema(model: type[BaseModel]) -> Schema:
    """A reply's schema. It admits refusals too, because some clients check errors against it."""
    properties = _unmarked(_flat_schema(model))["properties"]
    status = {**_TEXT, "enum": [*properties["status"]["enum"], *get_args(RefusalStatus)]}
    return {
        "type": "object",
        "properties": {**_ADDED_BY_SERVER, **properties, "status": status},
        "required": ["status"],
    }


def _with_large_limits_in_words(node: Schema) -> Schema:
    """Moves large limits into the description, since llama.cpp's grammar gives up on them."""
    node = _map_children(node, _with_large_limits_in_words)
    for key, unit in (("maxLength", "characters"), ("maxItems", "entries")):
        if node.get(key, 0) >= GRAMMAR_LIMIT:
            limit = f"At most {node.pop(key)} {unit}."
            node["description"] = f"{node.get('description', '')} {limit}".strip()
    return node


def _unmarked(node: Schema) -> Schema:
    plain = {key: value for key, value in node.items() if not key.startswith("x-")}
    if "properties" in node:
        shown = {
            k: v
            for k, v in node["properties"].items()
            if k in node.get("required", ()) or not v.get("x-hidden")
        }
        plain["properties"] = shown
    return _map_children(plain, _unmarked)


def _with_blanks(node: Schema, nested: bool = True) -> Schema:
    """Lets optional properties take a value that admission reads as absent.

    A framework's strict mode makes every property required, and adds no null.
    """
    node = _map_children(node, _with_blanks)
    for key, child in node.get("properties", {}).items():
        if key in node.get("required", ()):
            continue
        if "enum" in child:
            child["enum"] = [*child["enum"], "null"]  # Gemini refuses an empty choice
        if "pattern" in child:
            child["pattern"] = f"^$|{child['pattern']}"
        if nested and child.get("minimum") == 1:
            child["minimum"] = 0
    return node


@cache
def _flat_schema(model: type[BaseModel]) -> Schema:
    schema = model.model_json_schema(by_alias=True)
    definitions = schema.get("$defs", {})
    for documented in (schema, *definitions.values()):
        documented.pop("description", None)  # docstrings are for programmers
    return _flatten(schema, definitions)


def _flatten(node: Schema, definitions: Mapping[str, Schema]) -> Schema:
    flat: Schema = {}
    if "$ref" in node:
        flat = _flatten(definitions[node["$ref"].rpartition("/")[2]], definitions)
    choices = [choice for choice in node.get("anyOf", ()) if choice.get("type") != "null"]
    if len(choices) == 1:
        flat = _flatten(choices[0], definitions)
    if "const" in node:
        flat["enum"] = [node["const"]]
    own = {key: value for key, value in node.items() if key not in _DROPPED}
    return flat | _map_children(own, lambda child: _flatten(child, definitions))


def _in_words_of(world: World, node: Schema) -> Schema:
    worded = _map_children(node, lambda child: _in_words_of(world, child))
    if "properties" in node:
        properties = worded["properties"].items()
        worded["properties"] = {k: child for k, child in properties if not child.get("x-ignored")}
        unless = ((key, child.get("x-required-unless")) for key, child in properties)
        if needed := [key for key, feature in unless if feature and not getattr(world, feature)]:
            worded["required"] = [*node.get("required", ()), *needed]
    if "x-vocabulary" in node:
        vocabulary, listed, accepted = _vocabulary(world, node["x-vocabulary"])
        worded |= {"enum": vocabulary.label_all(listed), "x-vocabulary": vocabulary}
        # One choice is no choice, and some clients refuse an empty list of them.
        is_moot = len(listed) < (2 if node["x-vocabulary"] == "difficulties" else 1)
        worded |= {"x-accepted": frozenset(accepted), "x-hidden": is_moot}
    if "description" in node:
        worded["description"] = world.tell(node["description"])
    if "x-shown-if" in node:
        feature, or_ignored = node["x-shown-if"]
        is_hidden = not (feature and attrgetter(feature)(world))
        worded |= {"x-hidden": is_hidden, "x-ignored": is_hidden and or_ignored}
    if worded.get("items", {}).get("x-hidden"):
        worded["x-hidden"] = True
    return worded


def _vocabulary(world: World, name: str) -> tuple[Vocabulary[str], Collection[str], Iterable[str]]:
    """A vocabulary, the ids that a schema lists, and those that are accepted."""
    if name == "task_types":
        return world.task_types, world.enabled_types, world.task_types.ids
    if name == "difficulties":
        return world.difficulties, world.difficulties.labels, world.difficulties.ids
    if name == "actions":
        return verbs(world), verbs(world).labels, verbs(world).labels
    listed = REGULAR_REWARDS if name == "regular_rewards" else world.optional_rewards
    return (
        world.kinds,
        listed,
        [*(kind for kind in Kind if kind.reward_type), *world.optional_rewards],
    )


def _map_children(node: Schema, change: Any) -> Schema:
    mapped = dict(node)
    if "properties" in node:
        mapped["properties"] = {key: change(child) for key, child in node["properties"].items()}
    if "items" in node:
        mapped["items"] = change(node["items"])
    return mapped
