"""From files to a world: defaults, world.toml, references and reach."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.pack.budget import budget_faults
from mcp_npc_tasks.readers.pack.columns import TABLES
from mcp_npc_tasks.readers.pack.reader import inspect_pack
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.kinds import Difficulty, Kind, Role
from mcp_npc_tasks.world.load import load_world
from tests.support import builtin, play, publish


def test_names_and_prices_are_a_whole_world(pack):
    world = pack.read(items_csv="name,price\nRope,40\nLamp,617\nCrown,90000\nRelic,0\n")
    assert (world.id, world.name, world.warnings) == ("my-pack", "My Pack", ())
    assert (world.gold.price, world.xp.price, world.items["Rope"].kind) == (1, 1, Kind.MATERIAL)
    assert (world.settings.budget.low, world.settings.budget.high) == (1200, 3600)
    assert world.settings.progression.xp_step == 120
    assert [chapter.min_level for chapter in world.chapters] == [1]
    assert world.npcs["Quartermaster"].shop == ("Rope", "Lamp", "Crown", "Relic")


async def test_a_pack_of_one_table_plays(pack, db):
    async with play(db, pack.read(), npc="Quartermaster") as game:
        wishes = {"regular": ["gold"], "optional": ["material"]}
        refusal = await game.call("prepare_task_context", task_type="gather")
        assert refusal["message"] == "Quartermaster sells all the goods that would suit."
        context = await game.ok("prepare_task_context", task_type="greet", reward_types=wishes)
        assert (await publish(game, **context["suggested_draft"]))["status"] == "confirmed"


@pytest.mark.parametrize(
    ("budget", "bounds"),
    [("low = 50", (50, 150)), ("high = 90", (30, 90)), ("low = 5\nhigh = 6", (5, 6))],
)
def test_a_budget_that_is_set_is_kept(pack, budget, bounds):
    own = pack.read(world_toml=f"[budget]\n{budget}").settings.budget
    assert (own.low, own.high) == bounds


def test_chapters_follow_from_the_stages(pack):
    world = pack.read(
        stages_csv="name,chapter,difficulties\nMill,1E+00,\nCave,第3章,Hell:20; easy\n"
    )
    assert [(c.min_level, c.max_level) for c in world.chapters] == [(1, 6), (6, 11), (11, 1000)]
    assert world.stages["Mill"].levels == dict.fromkeys(Difficulty, 1)
    assert list(world.stages["Cave"].levels.items()) == [("easy", 11), ("hell", 20)]


def test_chinese_headings_and_values(pack):
    world = pack.read(
        world_toml='language = "zh-CN"',
        items_csv="名称,价格,类型,合成,别名\n柳叶刀,900,武器,是,刀\n磨刀石,50,强化石,否,\n",
        npcs_csv="名字,身份,商店,任务类型\n三娘,商人,刀、强化石,传话、Clear Stage\n",
    )
    npc = world.npcs["三娘"]
    assert (npc.role, npc.shop) == (Role.MERCHANT, ("柳叶刀", "磨刀石"))
    assert npc.task_types == ("deliver_message", "clear_stage")
    assert world.items["柳叶刀"].crafted and world.items.find("GOLD").name == "金币"
    english = load_world(pack.folder, Language.EN)
    assert (english.language, english.content_language) == (Language.EN, "zh-CN")


def test_renames_and_switches(pack):
    world = pack.read(
        world_toml="""
            [currencies]
            gold = "Caps"
            k_points = { name = "Tokens", price = 7 }
            [kinds]
            Chems = "medicine"
            [names]
            difficulties = { hell = "Survival" }
            reward_types = { armor = "Apparel" }
            [task_types]
            spar = { enabled = false }
        """,
        items_csv="name,price,kind\nCoat,5 caps,apparel\nPills,9,chems\n",
        stages_csv="name,difficulties\nVault,survival\n",
    )
    assert [world.items.find(name).name for name in ("gold", "金币", "K点")] == [
        "Caps",
        "Caps",
        "Tokens",
    ]
    assert (world.items["Tokens"].price, world.items["Pills"].kind) == (7, Kind.MEDICINE)
    assert world.items["Coat"].kind is Kind.ARMOR
    assert list(world.stages["Vault"].levels) == [Difficulty.HELL]
    assert not world.settings.task_types["spar"].enabled


def test_a_currency_may_stand_in_the_items_table(pack):
    world = pack.read(items_csv="name,price,kind\nCredits,1,gold\nXP,1,\nPerks,40,skill points\n")
    assert {kind: item.name for kind, item in world.currencies.items()} == {
        Kind.GOLD: "Credits",
        Kind.XP: "XP",
        Kind.SKILL_POINTS: "Perks",
    }
    assert world.items.find("gold") is world.gold


def test_every_fault_is_named_in_reading_order(pack):
    faults = pack.faults(
        world_toml='nmae = "x"\n[bargaining]\nchanges = -1',
        items_csv="name,price,kind,aliases\nRope,5,wepon,\n\nROPE,6,,\nLamp,7,,rope\nGold,500,,\n",
        stages_csv="name,loot,chapter\nMill,Roep x2; Lamp x0,one\n",
        npcs_csv="name,affinity,spar_stage\nAda,101,Mil\n$pc,,\n",
    )
    starts = [
        "world.toml: nmae: there is no such setting (nearest: 'name'",
        "world.toml: bargaining.changes: '-1' does not fit",
        "items.csv: row 2: kind: there is no kind 'wepon' (nearest: 'weapon'",
        "items.csv: row 4: name: 'ROPE' is a duplicate of row 2",
        "items.csv: row 5: aliases: 'rope' already means 'Rope'",
        "items.csv: row 6: price: gold and xp are the measure of value",
        "npcs.csv: row 2: affinity: '101' is out of range; use 0 to 100",
        "npcs.csv: row 2: spar_stage: there is no stage 'Mil' (nearest: 'Mill')",
        "npcs.csv: row 3: name: $PC stands for the player",
        "stages.csv: row 2: chapter: there is no chapter 'one'",
        "stages.csv: row 2: loot: there is no item 'Roep' (nearest: 'Rope'",
        "stages.csv: row 2: loot: 'Lamp x0' is out of range",
    ]
    assert [fault[: len(start)] for fault, start in zip(faults, starts, strict=True)] == starts


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("name = “curly”", "line 1"),
        ('name = "青石"'.encode("gbk"), "save it as UTF-8"),
        ('id = "../up"', "id: it names the save file"),
        ('encoding = "ansi-ish"', "is no encoding"),
        ('encoding = "base64"', "is no encoding"),
        ('[budget]\nencoding = "gbk"', "move it above the first [section]"),
        ("[budget]\nhihg = 5", "nearest: 'high'"),
        ("[budget]\nlow = 9\nhigh = 3", "low (9) is above high (3)"),
        ("budget = 5", "budget: '5' does not fit"),
        ("[task_types]\nspar = false", "task_types.spar"),
        ("[currencies]\ngold = { price = 5 }", "always cost 1"),
        ('[currencies]\ngold = "pts"\nxp = "PTS"', "already means another currency"),
        ('[names.difficulties]\neasy = "hell"', "'hell' already means hell"),
        ("[[chapters]]\nmin_level = 3", "a new player starts here"),
        ("[[chapters]]\n[[chapters]]\nmin_level = 9\nmax_level = 3", "chapter 2: max_level"),
        ('[[chapters]]\n[[chapters]]\nafter = ["Moon"]', "there is no stage 'Moon'"),
    ],
)
def test_a_fault_in_world_toml(pack, toml, cause):
    fault = pack.fault(world_toml=toml)
    assert fault.startswith("world.toml: ") and cause in fault


def test_stages_that_wait_for_each_other(pack):
    faults = pack.faults(stages_csv="name,after\nA,B\nB,A\nC,B\nD,\nE,D\n")
    assert [fault.split(";")[0] for fault in faults] == [
        "stages.csv: row 2: unreachable, in a cycle: 'A' waits for 'B' waits for 'A'",
        "stages.csv: row 3: unreachable: 'B' waits for 'A'",
        "stages.csv: row 4: unreachable: 'C' waits for 'B'",
    ]


def test_a_chapter_that_waits_for_its_own_stage(pack):
    faults = pack.faults(
        world_toml='[[chapters]]\n[[chapters]]\nname = "Deep"\nafter = "Cave"',
        stages_csv="name,chapter\nCave,deep\n",
    )
    assert "chapter 2 waits for 'Cave' waits for chapter 2" in faults[0]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("[budget]\nhigh = 30", "the cheapest costs 100 and the largest budget is 72"),
        ("[budget]\nhigh = 1", "rounds down to 0"),
        (
            "[task_types]\n" + "".join(f"{t}.enabled = false\n" for t in builtin().enabled_types),
            "switched off",
        ),
    ],
)
def test_a_budget_that_no_reward_can_meet(pack, toml, cause):
    assert cause in next(budget_faults(pack.read(world_toml=toml))).cause


WORDS = st.sampled_from(["A", "B", "gold", "xp", "1", "A x2; B", "easy", "weapon", "1,200", ""])
CELLS = st.recursive(
    WORDS | st.text(max_size=4) | st.integers(-1, 3) | st.floats() | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)


def rows_of(table):
    optional = dict.fromkeys(table.columns.keys() - {"name"}, CELLS)
    row = st.fixed_dictionaries({"name": WORDS | CELLS}, optional=dict(sorted(optional.items())))
    return st.lists(row, max_size=3)


@settings(max_examples=60)
@given(st.tuples(*map(rows_of, TABLES)))
def test_any_tables_give_faults_or_a_sound_world(pack, tables):
    for table, rows in zip(TABLES, tables, strict=True):
        (pack.folder / f"{table.name}.json").write_text(json.dumps(rows), encoding="utf-8")
    try:
        world, faults = inspect_pack(pack.folder)
    except WorldError as error:
        faults = error.faults
    assert all(fault.file and ";" in fault.cause for fault in faults)
    if not faults:
        assert (world.gold.price, world.xp.price) == (1, 1)
        assert {name for npc in world.npcs.values() for name in npc.shop} <= set(world.items)
        for stage in world.stages.values():
            assert {line.item_name for line in stage.loot} <= set(world.items)
            assert stage.levels and set(stage.after) <= set(world.stages)
