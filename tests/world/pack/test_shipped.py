"""The worlds that come with the project."""

import pytest

from mcp_npc_tasks.readers.pack import BUILTIN, TEMPLATE
from mcp_npc_tasks.readers.pack.budget import budget_faults
from mcp_npc_tasks.readers.pack.columns import TABLES
from mcp_npc_tasks.readers.pack.manifest import Manifest
from mcp_npc_tasks.world.kinds import Kind, Role
from mcp_npc_tasks.world.load import load_world
from tests.support import ROOT

SHIPPED = pytest.mark.parametrize(
    "folder", [BUILTIN, TEMPLATE, ROOT / "examples/worlds/qingshi"], ids=lambda path: path.name
)


@SHIPPED
def test_it_is_clean_and_every_item_can_be_had(folder):
    world = load_world(folder)
    assert [*world.warnings, *budget_faults(world)] == []
    sold = {name for npc in world.npcs.values() for name in npc.shop}
    found = {line.item_name for stage in world.stages.values() for line in stage.loot}
    assert sold | found == {item.name for item in world.items.values() if not item.is_currency}


def test_the_built_in_world_fills_an_evening():
    world = load_world(BUILTIN)
    assert len(world.items) >= 80 and len(world.stages) >= 24 and len(world.npcs) >= 8
    assert {stage.chapter for stage in world.stages.values()} == {1, 2, 3, 4, 5}
    assert {item.kind for item in world.items.values()} == set(Kind)
    assert {npc.role for npc in world.npcs.values()} == set(Role)
    names = ["coins", "经验值", "K points", "技能点", "pet_stone"]
    assert [world.items.find(name).price for name in names] == [1, 1, 100, 1500, 4000]


@SHIPPED
def test_each_chapter_has_a_stage_at_the_level_where_it_opens(folder):
    world = load_world(folder)
    for chapter in world.chapters:
        first = [s for s in world.stages.values() if s.chapter == chapter.number and not s.after]
        assert min(min(stage.levels.values()) for stage in first) <= chapter.min_level


def test_the_manual_names_every_column_and_key():
    manual = (ROOT / "docs/worlds.md").read_text(encoding="utf-8")
    names = [*Manifest.model_fields, *(column for table in TABLES for column in table.columns)]
    assert [name for name in names if f"`{name}`" not in manual] == []
