"""What is listed, and what it costs a model."""

import json
import re

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.quests.replies import Journal
from mcp_npc_tasks.tabletop.tools import TOOLSET
from mcp_npc_tasks.world.load import load_world
from tests.support import ROOT, play
from tests.table.seating import at_table, ware, world_with
from tests.village import VILLAGE

NAMES = {tool.name for tool in TOOLSET.tools}
TRADE = {"sell_items", "haggle_in_shop"}


def size(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


async def listed(game):
    return {tool.name: tool for tool in (await game.client.list_tools()).tools}


async def test_the_tools_fit_their_share_of_the_context(sqlite_db):
    async with play(sqlite_db) as game:
        tools = await listed(game)
        state = await game.ok("get_table_state")
    published = [
        {"name": name, "description": tools[name].description, "schema": tools[name].input_schema}
        for name in NAMES
    ]
    assert size(published) <= 6200 and size(state) <= 2800


async def test_a_world_is_shown_only_what_it_has_switched_on(sqlite_db):
    async with at_table(sqlite_db) as game:
        tools = await listed(game)
    assert NAMES - set(tools) == TRADE
    assert list(tools["attempt_stage"].input_schema["properties"]) == ["stage_name", "difficulty"]
    assert list(tools["get_table_state"].input_schema["properties"]) == ["stage_name"]


async def test_a_world_with_no_ruleset_has_no_table(sqlite_db):
    async with play(sqlite_db, VILLAGE) as game:
        assert not NAMES & set(await listed(game))
        assert "game-master" not in [p.name for p in (await game.client.list_prompts()).prompts]


async def test_where_a_game_keeps_the_journal_the_table_grants_nothing(sqlite_db):
    async with at_table(sqlite_db, world_with(journal="game")) as game:
        assert NAMES - set(await listed(game)) == {"attempt_stage", "settle_purchase", *TRADE}
        reply = await game.ok("dice_checks", checks=[], economy_actions=[ware()])
    assert [rejection["status"] for rejection in reply["rejected"]] == ["rule_violation"]


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
@pytest.mark.parametrize("folder", [None, ROOT / "examples/worlds/hollow-fen"], ids=["d20", "d100"])
async def test_the_game_master_is_told_only_of_tools_that_exist(sqlite_db, folder, language):
    world = load_world(folder, language)
    async with play(sqlite_db, world) as game:
        text = (await game.client.get_prompt("game-master")).messages[0].content.text
        tools = await listed(game)
        state = await game.ok("get_table_state")
    known = {*tools, *state, *re.findall(r"\w+", str([t.input_schema for t in tools.values()]))}
    known |= {*Journal.model_fields}
    assert set(re.findall(r"`([a-z]+_[a-z_]+)`", text)) <= known
    assert world.name in text and all(
        f"`{name}`" in text for name in NAMES - {"get_roll_log", *TRADE}
    )
