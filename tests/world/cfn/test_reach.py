"""What a player can reach, and when: NPCs, dungeons and the late game."""

import json

import pytest

from mcp_npc_tasks.readers.cfn.reader import read_cfn
from mcp_npc_tasks.readers.cfn.records import Clear
from mcp_npc_tasks.world.kinds import Difficulty
from tests.support import play
from tests.world.cfn.game import Game
from tests.world.cfn.miniature import build, write
from tests.world.cfn.test_publish import export, quest

EASY, HELL = Difficulty.EASY, Difficulty.HELL
LIGHTHOUSE = """
    [game.regions]
    "灯塔岛" = { opens_at = 25, factions = ["灯塔"] }
    "码头" = { opens_at = 2, factions = ["港务会"] }
    "鱼市" = { opens_at = 3, npcs = ["Mara Quay"] }
    [game.arrivals]
    "小虾米" = 200
"""


@pytest.fixture
def folder(tmp_path):
    return build(tmp_path / "data")


def commission(folder, difficulty="简单", **more):
    task = {"id": 900, "title": "夜战", "get_requirements": [-1], **more}
    task["finish_requirements"] = [f"灯塔夜战#{difficulty}"]
    write(folder, "task/mercenary_tasks.json", {"tasks": [task]})


def test_an_npc_is_met_in_the_chapter_that_opens_their_region(folder):
    write(folder, "npc-tasks.toml", LIGHTHOUSE)
    assert {npc.name: (npc.area, npc.chapter) for npc in read_cfn(folder).npcs.values()} == {
        "老舵手": ("码头", 1),
        "Mara Quay": ("鱼市", 1),
        "观潮人": ("灯塔岛", 2),
        "小虾米": ("", 6),
        "会说话的海鸥": ("", 1),
    }


@pytest.mark.parametrize(("chapter", "is_sent"), [(1, False), (2, True)])
async def test_a_player_is_sent_only_to_an_npc_whom_they_can_reach(db, folder, chapter, is_sent):
    write(folder, "npc-tasks.toml", LIGHTHOUSE)
    async with play(db, read_cfn(folder), npc="老舵手", chapter=chapter) as game:
        context = await game.ok(
            "prepare_task_context", task_type="deliver_message", reward_types={}
        )
        draft = context["suggested_draft"] | {"finish_npc": "观潮人", "title": "传个话"}
        reply = await game.call("draft_agent_task", **draft)
    assert ("观潮人" in [npc["name"] for npc in context["npc_list"]]) == is_sent
    assert ("draft_id" in reply) == is_sent


def test_the_game_offers_a_quest_once_it_can_be_handed_in(folder):
    write(folder, "npc-tasks.toml", LIGHTHOUSE)
    export(folder, quest("a", finish_npc="观潮人"), quest("b", finish_npc="Mara Quay"))
    game = Game(folder)
    assert list(map(game.progress_needed, game.published)) == [25, 3]


def test_a_dungeon_waits_for_the_giver_of_its_commission(folder):
    write(folder, "npc-tasks.toml", LIGHTHOUSE)
    commission(folder, get_npc="观潮人", recommended_level="5")
    assert read_cfn(folder).stages["灯塔夜战"].chapter == 2
    export(folder, quest(finish_npc="老舵手", clears=[Clear("灯塔夜战", EASY)]))
    game = Game(folder)
    assert game.progress_needed(game.published[0]) == 25


@pytest.mark.parametrize(
    ("figures", "chapters", "level"),
    [
        ("", [None, None], 1),
        ('[game.dungeon_levels]\n"灯塔夜战" = 40', [None, 1], 40),
        ("[game]\nunrated_dungeon_level = 9", [1, 1], 9),
    ],
)
def test_an_unrated_dungeon_is_closed_unless_the_figures_open_it(folder, figures, chapters, level):
    commission(folder, "地狱")  # with no level; 甲板比武 has no commission at all
    write(folder, "npc-tasks.toml", figures)
    stages = read_cfn(folder).stages
    assert [stages[name].chapter for name in ("甲板比武", "灯塔夜战")] == chapters
    assert list(stages["灯塔夜战"].levels.values()) == [level]


@pytest.mark.parametrize(
    ("own", "challenge", "levels"),
    [
        ("地狱", {}, {HELL: 15}),
        ("冒险", {"difficulty": "地狱", "recommended_level": 30}, {"adventure": 15, HELL: 30}),
    ],
)
def test_a_dungeon_is_fought_on_its_commissions_difficulty(folder, own, challenge, levels):
    commission(folder, own, recommended_level="15-20", restricted_level=1, challenge=challenge)
    assert read_cfn(folder).stages["灯塔夜战"].levels == levels


def test_a_stage_past_the_main_line_opens_with_its_last_task(folder):
    export(folder, quest(clears=[Clear("世界尽头", EASY)]))
    assert Game(folder).published[0]["get_requirements"] == [77]


def test_the_real_games_npcs_and_stages_open_as_its_map_says(cfn_sample):
    world = read_cfn(cfn_sample)
    npcs = {
        "Andy Law": ("基地", 1),
        "artist": ("第一防线", 1),
        "Tomboy": ("联合大学", 2),
        "假肢仙人": ("堕落城", 2),
        "学生妹": ("基地", 3),
        "黑铁会外交部长": ("基地", 4),
        "黑铁": ("黑铁会", 4),
        "Singer": ("摇滚公园", 4),
        "general": ("军阀基地", 5),
        "排骨": ("禁区", 5),
        "Bard": ("基地", 7),
    }
    assert {name: (world.npcs[name].area, world.npcs[name].chapter) for name in npcs} == npcs
    stages = {"二战亡灵": 1, "夺取材料": 3, "突围": 6}
    assert {name: world.stages[name].chapter for name in stages} == stages
    commissions = (cfn_sample / "task/mercenary_tasks.json").read_text(encoding="utf-8-sig")
    assert (world.stages["挑战Blue"].chapter is None) == ("挑战Blue#" not in commissions)


def test_a_task_names_an_npc_as_the_games_scenes_do_and_not_as_its_map_does(folder):
    names = ["Singer", "Guitar", "Keyboard", "Itinerant", "∞天ㄙ★使的剪∞"]
    write(folder, "rag/npc_state_db.json", json.dumps({name: {} for name in names}))
    npcs = read_cfn(folder).npcs
    found = [npcs.find(n).name for n in ("singer", "guitar", "keyboard", "itinerant", "杀马特")]
    export(folder, *(quest(name, get_npc=name, finish_npc=name) for name in found))
    written = [(task["get_npc"], task["finish_npc"]) for task in Game(folder).published]
    assert written == [(name, name) for name in names]


@pytest.mark.parametrize(
    ("recipes", "is_asked_for"),
    [
        ([["晕船药#2", "金币#5"]], True),
        ([["晕船药#2", "人鱼之泪#1"]], False),
        ([["人鱼之泪#1"], ["晕船药"]], True),
        ([["海鲜浓汤#1"]], False),
    ],
)
async def test_a_crafted_item_is_asked_for_only_where_it_can_be_made(
    db, folder, recipes, is_asked_for
):
    write(folder, "crafting/灶台.json", [{"name": "海鲜浓汤", "materials": r} for r in recipes])
    async with play(db, read_cfn(folder), npc="老舵手") as game:
        context = await game.ok("prepare_task_context", task_type="资源收集", reward_types={})
    assert ("海鲜浓汤" in str(context)) == is_asked_for


def test_a_ware_that_needs_intel_is_not_counted_on(folder):
    catalog = {"0": "晕船药", "1": {"name": "人鱼之泪", "requiredInfo": "走私账本"}}
    write(folder, "shops/npcs/Mara Quay.json", {"shopId": "Mara Quay", "catalog": catalog})
    assert read_cfn(folder).npcs["Mara Quay"].shop == ("晕船药",)
