"""What a model must read, and that it reads it in the world's language."""

import re

import pytest
from markdown_it import MarkdownIt

from benchmarks import tokens
from mcp_npc_tasks.engine.registry import ALL_TOOLSETS, Registry
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.load import load_world
from tests.support import play


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
async def test_a_new_game_and_a_plain_quest_stay_cheap(sqlite_db, language):
    cost = await tokens.measure(sqlite_db, language)

    assert sum(cost.to_begin.values()) <= tokens.MOST_TO_BEGIN
    assert cost.schemas["quests"] <= 10_000
    assert cost.schemas.total() <= tokens.MOST_SCHEMAS
    assert cost.calls[-1][0] == "turn_in_task"
    assert sum(size for _, size in cost.calls) <= tokens.MOST_REPLIES
    assert len(cost.calls) <= tokens.MOST_CALLS


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
def test_no_guide_shows_its_stars(language):
    library = Registry(load_world(None, language), ALL_TOOLSETS).library

    for skill in library.skills.values():
        assert not re.findall(r".*\*\*.*", MarkdownIt().render(library.text(skill))), skill.name


async def test_a_chinese_world_describes_everything_in_chinese(sqlite_db):
    async with play(sqlite_db, load_world(None, Language.ZH), toolsets=ALL_TOOLSETS) as game:
        client = game.client
        tools, prompts = (await client.list_tools()).tools, (await client.list_prompts()).prompts
        listed = [
            *tools,
            *prompts,
            *prompts[0].arguments,
            *(await client.list_resources()).resources,
        ]

    assert [x.name for x in listed if not re.search("[一-鿿]", x.description)] == []
    [draft] = (tool.input_schema for tool in tools if tool.name == "draft_agent_task")
    assert draft["properties"]["task_type"]["description"] == "玩家要做什么。"
