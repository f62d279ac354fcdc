"""What a model must read, and that it reads it in the world's language."""

import re

import pytest
from markdown_it import MarkdownIt

from benchmarks import tokens
from mcp_npc_tasks.engine.registry import ALL_TOOLSETS, Registry
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.load import load_world


@pytest.mark.parametrize("language", Language)
async def test_a_new_game_and_a_plain_quest_stay_cheap(sqlite_db, language):
    cost = await tokens.measure(sqlite_db, language)

    assert sum(cost.to_begin.values()) <= tokens.MOST_TO_BEGIN
    assert cost.schemas <= tokens.MOST_SCHEMAS
    assert cost.calls[-1] == "turn_in_task"
    assert len(cost.calls) <= tokens.MOST_CALLS


@pytest.mark.parametrize("language", Language)
def test_no_guide_shows_its_stars(language):
    library = Registry(load_world(None, language), ALL_TOOLSETS).library

    for skill in library.skills.values():
        assert not re.findall(r".*\*\*.*", MarkdownIt().render(library.text(skill))), skill.name
