import json

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.cfn import folder as data_folder
from mcp_npc_tasks.readers.cfn.folder import find_data_folder
from mcp_npc_tasks.readers.cfn.reader import read_cfn
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.kinds import Difficulty, Kind, Role
from tests.world.cfn.miniature import (
    GIVER,
    build,
    crate,
    drop,
    item,
    listing,
    stage,
    stage_file,
    tags,
    write,
    xml,
)

NPCS = "rag/npc_state_db.json"


@pytest.fixture
def folder(tmp_path):
    return build(tmp_path / "resources" / "data")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return read_cfn(build(tmp_path_factory.mktemp("data")))


def read_with(folder, file, content):
    write(folder, file, content)
    return read_cfn(folder)


def loot(stage):
    return {line.item_name: line.count for line in stage.loot}


def test_the_data_folder_is_found_from_above(folder, tmp_path):
    for start in (folder, folder.parent, tmp_path):
        assert find_data_folder(start) == folder
    for start in (folder / "items", folder / NPCS, tmp_path / "nowhere"):
        assert find_data_folder(start) is None


def test_a_clean_game_has_no_warnings_and_keeps_its_own_journal(world):
    assert (world.id, world.language, world.warnings) == ("cfn", Language.ZH, ())
    assert not world.keeps_journal
    assert world.settings.npcs.hidden_factions == {"成员", "彩蛋"}
    assert [chapter.max_level for chapter in world.chapters] == [12, 17, 22, 31, 40, 50, 100]


@pytest.mark.parametrize(
    ("name", "kind", "price"),
    [
        ("金币", Kind.GOLD, 1),
        ("技能点", Kind.SKILL_POINTS, 1500),
        ("战宠灵石", Kind.PET_STONE, 500),
        ("强化石", Kind.UPGRADE_STONE, 250),
        ("晕船药", Kind.MEDICINE, 200),
        ("咸鱼干", Kind.FOOD, 120),
        ("干贝", Kind.INGREDIENT, 600),
        ("防锈涂层", Kind.MOD, 1800),
        ("人鱼之泪", Kind.MATERIAL, 1),
        ("鱼叉弹", Kind.AMMO, 80),
        ("潮汐表", Kind.INTEL, 1500),
        ("鱼叉枪", Kind.WEAPON, 8000),
        ("油布雨衣", Kind.ARMOR, 5000),
    ],
)
def test_kinds_and_prices(world, name, kind, price):
    assert (world.items[name].kind, world.items[name].price) == (kind, price)


def test_what_other_files_say_of_an_item(world):
    assert [name for name, item in world.items.items() if item.crafted] == ["海鲜浓汤"]
    assert "低级材料" in world.items["防锈涂层"].tags
    assert "深海珍品" in world.items["人鱼之泪"].tags
    assert world.items["剖鱼刀"].level == 1
    assert world.items["晕船药"].description == "含着 别嚼"


def test_items_answer_to_ids_and_unambiguous_display_names(folder):
    armour = [
        item("雨衣甲", "防具", "上装装备", 10, displayname="雨衣"),
        item("雨衣乙", "防具", "上装装备", 10, displayname="雨衣"),
        item("雨靴甲", "防具", "脚部装备", 10, displayname="雨靴"),
        item("假缆绳", "防具", "颈部装备", 10, displayname="缆绳"),
    ]
    find = read_with(folder, "items/防具.xml", xml("root", *armour)).items.find
    asked = ("Gold", "金钱", "xp", "k_points", "雨靴", "缆绳")
    assert [find(name).name for name in asked] == [
        "金币",
        "金币",
        "经验值",
        "K点",
        "雨靴甲",
        "缆绳",
    ]
    assert find("雨衣") is None


def test_max_count_follows_the_games_tasks_but_not_published_quests(folder):
    published = {"tasks": [{"id": 200001, "rewards": ["缆绳#16", "干贝#10"]}]}
    write(folder, "task/agent_tasks.json", published)
    gear = {"finish_submit_items": ["鱼叉枪##3"], "rewards": ["油布雨衣#9#二阶", "油布雨衣#1"]}
    items = read_with(folder, "task/mercenary_tasks.json", {"tasks": [gear]}).items
    expected = {"缆绳": 16, "干贝": 10, "剖鱼刀": 2, "鱼叉枪": 6, "油布雨衣": 4, "潮汐表": 3}
    assert {name: items[name].max_count for name in expected} == expected


def test_stages_open_by_chapter_and_dungeons_by_commission(world):
    chapters = {name: stage.chapter for name, stage in world.stages.items()}
    opened = dict.fromkeys(("旧码头", "鱼市仓库", "甲板比武", "灯塔夜战"), 1)
    assert chapters == opened | {"沉船湾": 2, "世界尽头": 6}
    assert list(world.stages["旧码头"].levels) == list(Difficulty)
    assert world.stages["灯塔夜战"].levels == {Difficulty.EASY: 14, Difficulty.HELL: 30}


@pytest.mark.parametrize(
    ("unlock", "chapter"), [(21, 1), (22, 2), (74, 4), (78, 5), (295, 6), (590, 7), (781, None)]
)
def test_chapter_boundaries(folder, unlock, chapter):
    world = read_with(folder, "stages/外海/__list__.xml", xml("Stages", stage("礁", unlock)))
    assert world.stages["礁"].chapter == chapter


def test_loot_is_the_least_that_a_clear_yields(world):
    assert loot(world.stages["旧码头"]) == {"缆绳": 3, "潮汐表": 1, "晕船药": 1}


def switched(content):
    return f'<CaseSwitch expression="x"><Case casevalue="true">{content}</Case></CaseSwitch>'


@pytest.mark.parametrize(
    "chancy",
    [
        crate(drop("缆绳", 概率=99)),
        crate(drop("缆绳", 最小数量=0, 最大数量=9)),
        crate(drop("缆绳", 最小数量=switched(2))),
        crate(drop("缆绳"), identifier="保险柜"),
        crate(drop("缆绳"), tags(最小主线进度=3)),
        crate(drop("缆绳"), tags(最大主线进度=3)),
        crate(drop("缆绳"), tags(任务链名称="支线")),
        crate(drop("缆绳"), tags(要求进行中任务ID=7)),
        crate(switched(drop("缆绳"))),
        switched(crate(drop("缆绳"))),
        tags(Instance=switched(tags(Identifier="纸箱", Parameters=drop("缆绳")))),
        tags(Enemy=tags(Parameters=drop("缆绳"))),
        crate(drop("金币")),
    ],
)
def test_what_a_clear_may_not_yield_is_no_loot(folder, chancy):
    one_in_two = tags(Reward=tags(Name="缆绳", AcquisitionProbability=2))
    content = stage_file(chancy, crate(drop("干贝", 概率=100)), rewards=one_in_two)
    world = read_with(folder, "stages/港区/旧码头.xml", content)
    assert loot(world.stages["旧码头"]) == {"干贝": 1}


def test_npcs(world, folder):
    assert {name: npc.role for name, npc in world.npcs.items()} == {
        GIVER: Role.SENIOR,
        "Mara Quay": Role.MERCHANT,
        "观潮人": Role.SCHOLAR,
        "小虾米": Role.ORDINARY,
        "会说话的海鸥": Role.ORDINARY,
    }
    giver = world.npcs[GIVER]
    assert (giver.affinity, giver.spar_stage) == (25, "甲板比武")
    assert giver.persona == "男性。阵营：港务会。人称护航队长。"
    in_english = read_cfn(folder, Language.EN).npcs[GIVER]
    assert in_english.persona == "Male. Faction: 港务会. Known as 护航队长."
    assert world.npcs["Mara Quay"].shop == ("晕船药", "剖鱼刀")


def test_the_old_single_shop_file(folder):
    write(folder, "shops/list.xml", listing("shops", "shops.json"))
    shops = {"mara quay ": {"0": "缆绳 ", "7": "", "9": "缆绳"}, "自动售货机": {"0": "干贝"}}
    world = read_with(folder, "shops/shops.json", shops)
    assert (world.npcs["Mara Quay"].shop, world.warnings) == (("缆绳",), ())


def test_files_as_editors_save_them_read_the_same(world, folder):
    for path in [*folder.rglob("*.xml"), *folder.rglob("*.json")]:
        text = path.read_text(encoding="utf-8").replace("</", " \r\n</")
        path.write_bytes(f"\ufeff\r\n{text}".replace(">npcs/", ">npcs\\").encode())
    saved = read_cfn(folder)
    assert (saved.items, saved.stages, saved.npcs) == (world.items, world.stages, world.npcs)


def test_only_listed_files_are_live_and_the_first_of_a_name_counts(folder):
    write(folder, "items/未启用.xml", xml("root", item("幽灵", "收集品", "材料", 5)))
    world = read_with(folder, "items/防具.xml", xml("root", item("缆绳", "收集品", "材料", "")))
    assert "幽灵" not in world.items
    assert world.items["缆绳"].price == 700


@pytest.mark.parametrize(
    ("file", "content", "warning"),
    [
        ("items/消耗品_弹夹.xml", xml("root", item("弹", "消耗品", "弹夹", "贵")), "弹: price is"),
        ("items/消耗品_弹夹.xml", xml("root", item("弹", "消耗品", "弹夹", -5)), "弹: price is"),
        (
            "items/消耗品_弹夹.xml",
            xml("root", item("", "消耗品", "弹夹", 5)),
            "item 1: has no name",
        ),
        ("items/消耗品_弹夹.xml", xml("root", item("弹#2", "消耗品", "弹夹", 5)), "has # in its"),
        ("items/消耗品_弹夹.xml", xml("root", item("弹" * 81, "消耗品", "弹夹", 5)), "longer than"),
        ("stages/外海/__list__.xml", xml("Stages", stage("礁", "")), "礁: has no whole number"),
        ("stages/港区/旧码头.xml", "<GameStage>", "not valid XML"),
        ("stages/港区/旧码头.xml", stage_file(crate(drop("珍珠"), drop("贝"))), "lacks: 珍珠, 贝"),
        ("shops/npcs/老舵手.json", "{", "not valid JSON"),
        ("shops/npcs/老舵手.json", {"shopId": GIVER}, "has no catalog"),
        ("shops/npcs/老舵手.json", {"shopId": GIVER, "catalog": {"0": "珍珠"}}, "lacks: 珍珠"),
        ("crafting/灶台.json", [7], "entry 1: is not an object"),
        ("kshop/kshop.json", {}, "not a JSON array"),
        ("task/tasks1.json", {"tasks": [None]}, "task 1: is not an object"),
        (NPCS, {"甲": {}, "乙": 3}, "乙: is not an object"),
        (NPCS, {"甲": {"challenge": "擂台"}}, "lacks: 擂台"),
    ],
)
def test_an_odd_entry_is_skipped_with_one_warning(folder, file, content, warning):
    world = read_with(folder, file, content)
    [fault] = world.warnings
    assert fault.file == file and warning in str(fault)
    named = [name for npc in world.npcs.values() for name in npc.shop]
    named += [name for stage in world.stages.values() for name in loot(stage)]
    assert set(named) <= set(world.items)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("items/武器.xml", "<root>\n<item></root>", r"武器.xml: is not valid XML.*line 2"),
        ("items/武器.xml", '<!DOCTYPE r [<!ENTITY a "b">]><r>&a;</r>', "declares XML entities"),
        ("items/list.xml", listing("items", "丢了.xml"), "items/丢了.xml: is missing"),
        ("items/list.xml", listing("items", "武器.xml"), "list.xml: 金币: is in no listed"),
        ("items/list.xml", listing("items", "../../a.xml"), "a.xml: lies outside the data"),
        ("stages/list.xml", listing("stages", "..\\.."), "lies outside the data"),
        ("task/tasks1.json", "[" * 100_000, "tasks1.json: is not valid JSON"),
        ("task/tasks1.json", {"tasks": 3}, "not an array"),
        (NPCS, "", "names no NPC"),
        ("npc-tasks.toml", "journal = ", "npc-tasks.toml: this is not TOML"),
        (
            "npc-tasks.toml",
            "[game]\nmain_line_ends = 9",
            "game.main_line_ends: there is no such setting",
        ),
        ("npc-tasks.toml", "[game.prices]\n'金币' = 2", "its price is 1"),
        ("npc-tasks.toml", "[budget]\nlow = 0", "budget.low: "),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_unreadable_game_is_refused_with_the_file_and_cause(folder, file, content, message):
    with pytest.raises(WorldError, match=message):
        read_with(folder, file, content)


def test_a_missing_a_gbk_or_a_huge_npc_file_is_named(folder, monkeypatch):
    (folder / NPCS).unlink()
    with pytest.raises(WorldError, match="It lists the NPCs"):
        read_cfn(folder)
    (folder / NPCS).write_bytes(json.dumps({GIVER: {}}, ensure_ascii=False).encode("gbk"))
    with pytest.raises(WorldError, match="save it as UTF-8"):
        read_cfn(folder)
    monkeypatch.setattr(data_folder, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(WorldError, match=f"{NPCS}: is larger than"):
        read_with(folder, NPCS, " " * 10_001)


def test_a_user_overrides_figures_and_rules(folder):
    overrides = """
        [bargaining]
        changes = 3
        [game]
        main_line_end = 199
        [game.prices]
        "人鱼之泪" = 9000
        [game.roles.names]
        "小虾米" = "scholar"
    """
    world = read_with(folder, "npc-tasks.toml", overrides)
    assert (world.items["人鱼之泪"].price, world.items["技能点"].price) == (9000, 1500)
    assert world.stages["世界尽头"].chapter is None
    assert (world.npcs["小虾米"].role, world.settings.bargaining.changes) == (Role.SCHOLAR, 3)
