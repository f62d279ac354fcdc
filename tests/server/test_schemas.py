"""What real clients demand of a schema, held for every tool."""

import json
import os
from pathlib import Path

import pytest

from mcp_npc_tasks.engine.registry import ALL_TOOLSETS, Registry
from mcp_npc_tasks.engine.replies import compact
from mcp_npc_tasks.engine.schemas import GRAMMAR_LIMIT
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.server.tools import describe
from tests.support import builtin, play
from tests.village import village

SNAPSHOTS = Path(__file__).parent / "snapshots"
ENTRIES = Registry(builtin(), ALL_TOOLSETS).entries
PLAIN = {
    "type",
    "description",
    "properties",
    "required",
    "items",
    "enum",
    "pattern",
    "additionalProperties",
}
LIMITS = {"maxLength", "maxItems", "minimum", "maximum"}


def nodes(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from nodes(child)


@pytest.mark.parametrize("name", ENTRIES)
def test_a_tool_is_flat_bounded_and_as_its_snapshot(name):
    tool = describe(ENTRIES[name])
    assert len(f"npc-tasks_{name}") <= 60 and tool.description
    for node in nodes(tool.input_schema):
        assert node.keys() <= PLAIN | LIMITS and isinstance(node["type"], str)
        assert max(node.get("maxLength", 0), node.get("maxItems", 0)) < GRAMMAR_LIMIT
    for node in nodes(ENTRIES[name].schema):
        assert node["type"] != "string" or node.keys() & {"maxLength", "enum"}
        assert node["type"] != "array" or node.keys() >= {"maxItems", "items"}
    text = json.dumps(
        tool.model_dump(by_alias=True, exclude_none=True),
        indent=1,
        sort_keys=True,
        ensure_ascii=False,
    )
    assert "$ref" not in text and "anyOf" not in text
    snapshot = SNAPSHOTS / f"{name}.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text + "\n", encoding="utf-8")
    assert snapshot.read_text(encoding="utf-8") == text + "\n", (
        "UPDATE_SNAPSHOTS=1 accepts a change"
    )


def test_no_tool_has_gone():
    assert {file.stem for file in SNAPSHOTS.iterdir()} == set(ENTRIES)


@pytest.mark.parametrize(
    ("toolsets", "kilobytes"),
    [(["quests"], 10), (["board"], 4), (["quests", "board", "table"], 20)],
)
def test_what_a_model_must_read_stays_small(toolsets, kilobytes):
    tools = [describe(entry) for entry in ENTRIES.values() if entry.toolset in toolsets]
    assert (
        0
        < sum(len((compact(t.input_schema) + t.description).encode()) for t in tools)
        <= kilobytes * 1000
    )


async def test_enums_are_listed_in_the_worlds_words_without_what_it_switched_off(sqlite_db):
    world = village(
        Language.ZH,
        task_types={"spar": {"enabled": False}},
        names={"task_types": {"greet": "请安"}},
    )
    async with play(sqlite_db, world) as game:
        tools = {tool.name: tool for tool in (await game.client.list_tools()).tools}
    listed = tools["draft_agent_task"].input_schema["properties"]["task_type"]["enum"]
    assert listed[:2] == ["请安", "传话"] and "切磋" not in listed
