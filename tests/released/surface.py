"""What a program can rely on, read from a running server, and what a change has taken from it.

The JSON files and the folders beside this module were made by commit eac552e. Never edit them.
"""

import json
from enum import EnumType
from functools import cache
from pathlib import Path
from typing import get_args

import typer

from mcp_npc_tasks.cli import build_app
from mcp_npc_tasks.world.load import load_world

FOLDER = Path(__file__).parent
TOOLSETS = ("quests", "board", "table", "host")
_UPPER, _LOWER = ("maximum", "maxLength", "maxItems"), ("minimum", "minLength", "minItems")
_KNOWN = {*_UPPER, *_LOWER, "type", "enum", "properties", "items", "required", "description"}
# Sentences for a model, which may be reworded.
_PROSE = {"next", "draft_summary", "warnings", "rule_hint", "advice"}


@cache
def world(name):
    return load_world(FOLDER / "worlds" / name)


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


async def offered(client):
    """A server's tool schemas, prompts and resources."""
    tools, prompts = (await client.list_tools()).tools, (await client.list_prompts()).prompts
    return {
        "arguments": {tool.name: tool.input_schema for tool in tools},
        "replies": {tool.name: tool.output_schema for tool in tools},
        "prompts": {p.name: {a.name: a.required for a in p.arguments} for p in prompts},
        "resources": {str(r.uri): r.mime_type for r in (await client.list_resources()).resources},
    }


def commands(command=None, name=""):
    """Each command's flags and positional arguments, in the form of a tool's schema."""
    command = command or typer.main.get_command(build_app())
    properties, required, places = {}, [], iter(range(len(command.params)))
    for parameter in command.params:
        is_flag = parameter.param_type_name == "option"
        spellings = parameter.opts + parameter.secondary_opts if is_flag else [str(next(places))]
        kind = parameter.type_descriptor.annotation
        enums = [each for each in (kind, *get_args(kind)) if isinstance(each, EnumType)]
        schema = {
            "type": "flag" if getattr(parameter, "is_flag", False) else "value",
            "enum": [choice.value for enum in enums for choice in enum] or None,
            "minimum": getattr(parameter, "min", None),
            "maximum": getattr(parameter, "max", None),
        }
        for spelling in spellings:
            properties[spelling] = {k: v for k, v in schema.items() if v is not None}
        required += spellings[:1] * parameter.required
    found = {name: {"properties": properties, "required": required}}
    for word, subcommand in getattr(command, "commands", {}).items():
        found |= commands(subcommand, f"{name} {word}".strip())
    return found


def refused_now(old, new, path=""):
    """Yield each way in which the schema `new` refuses what `old` accepted."""
    if new is None:
        yield f"{path} is gone"
        return
    if "type" in new and new["type"] != old.get("type"):
        yield f"{path} changed type"
    if "enum" in new and ("enum" not in old or set(old["enum"]) - set(new["enum"])):
        yield f"{path} lost a choice"
    for key in new:
        if (
            (key in _UPPER and new[key] < old.get(key, float("inf")))
            or (key in _LOWER and new[key] > old.get(key, float("-inf")))
            or (key not in _KNOWN and new[key] != old.get(key))
        ):
            yield f"{path} has a tighter {key}"
    for key in set(new.get("required", ())) - set(old.get("required", ())):
        yield f"{path}.{key} is newly required"
    for key, before, after in _children(old, new):
        yield from refused_now(before, after, f"{path}.{key}")


def undeclared_now(old, new, path=""):
    """Yield each reply field, type or value that the schema `old` declared and `new` does not."""
    if new is None:
        yield f"{path} is gone"
        return
    if "type" in old and new.get("type") != old["type"]:
        yield f"{path} changed type"
    if "enum" in new and set(old.get("enum", ())) - set(new["enum"]):
        yield f"{path} lost a choice"
    for key, before, after in _children(old, new):
        yield from undeclared_now(before, after, f"{path}.{key}")


def _children(old, new):
    for key, child in old.get("properties", {}).items():
        yield key, child, new.get("properties", {}).get(key)
    if "items" in old:
        yield "[]", old["items"], new.get("items")


def changed(old, new, path=""):
    """Yield each place where the value `new` is not `old` with keys added."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}.{key} is gone"
            elif key not in _PROSE:
                yield from changed(value, new[key], f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changed(*pair, f"{path}.{index}")
    elif (type(old), old) != (type(new), new):
        yield f"{path} was {old!r} and is {new!r}"
