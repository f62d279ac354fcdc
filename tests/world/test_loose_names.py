"""Names as people and models write them."""

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item, Npc, Stage
from mcp_npc_tasks.world.names import Index, fold, unknown_name
from mcp_npc_tasks.world.simplified import simplified
from tests.support import builtin, lines, play, stage
from tests.village import ITEMS, NPCS, errand, village


def stages(*names):
    return [Stage(name, "", 1, {"easy": 1}) for name in names]


async def test_a_draft_takes_the_other_script_and_a_title(db):
    world = village(Language.ZH, stages=stages("芦苇荡"))
    async with play(db, world, npc="Smith") as game:
        terms = errand("clear_stage", rewards=lines(金幣=20_000), finish_npc="village elder")
        where = [{"stage_name": "蘆葦蕩", "difficulty": "簡單"}]
        draft = await game.ok("draft_agent_task", **terms, finish_requirements=where)
    assert draft["terms"]["finish_requirements"] == stage("芦苇荡", "简单")
    assert draft["terms"]["finish_npc"] == "Elder"


def test_simplified_characters_find_a_traditional_name():
    assert Index(stages("蘆葦蕩")).find("芦苇荡").name == "蘆葦蕩"


def test_names_that_differ_only_in_script_stay_apart():
    index = Index(stages("發廊", "髮廊", "后山", "後山"))
    assert [index.find(name).name for name in index] == list(index)
    assert index.find("发廊") is None
    assert fold("後山") == "後山"  # what is stored does not depend on the converter


def test_every_character_simplifies_once_and_for_all():
    characters = "".join(map(chr, range(0x4E00, 0xA000)))
    once = simplified(characters)
    assert len(once) == len(characters)
    assert simplified(once) == once != characters


def test_a_title_finds_only_its_one_holder_and_hides_no_name():
    guards = [Npc("Ann", titles=("Guard", "Smith", "Cook")), Npc("Bo", titles=("Guard",))]
    index = Index([*NPCS, *guards])
    assert index.find("Guard") is None
    assert [index.find(name).name for name in ("smith", "cook")] == ["Smith", "Ann"]
    assert builtin().npcs.find("Captain of the Watch").name == "Captain Marrow"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Kelp Bandages", "Kelp Bandage"),
        ("Harpon Crosbow", "Harpoon Crossbow"),
        ("Steel Cutlass", "Watch Cutlass"),
        ("Amber", "Ambergris"),
        ("Excalibur", None),
        ("Laser Rifle", None),
        ("急救包", None),
    ],
)
def test_the_nearest_name_resembles_what_was_typed(typed, meant):
    assert builtin().items.nearest(typed, 1) == ([meant] if meant else [])


def test_nothing_is_offered_where_nothing_is_near():
    items = Index([*ITEMS, Item("普通hp药剂", Kind.MEDICINE, 1, 1)])
    assert unknown_name(Language.ZH, "item", items, "", "急救包").fix.startswith("没有相近的名称")
    assert items.nearest("高級藥劑") == ["普通hp药剂"]
    assert unknown_name(Language.EN, "item", ["Rope"], "", "Map").fix == "Choose from: Rope."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("The Chandler", "Odo Finch"),
        ("an apothecary", "Doctor Quill"),
        ("Quill the Apothecary", "Doctor Quill"),
        ("captain_marrow", "Captain Marrow"),
        ("@Pip", "Pip"),
        ('"Odo Finch"', "Odo Finch"),
        ("Odo Finch (Chandler)", "Odo Finch"),
        ("the tide clerk.", "Erasmus Neap"),
        ("Queen of Wreckers", "Vesper Crake"),
        *(
            (typed, "Doctor Quill")
            for typed in ("Dr. Quill", "dr quill", "Doc", "Apothecary Quill")
        ),
        *((typed, "Captain Marrow") for typed in ("the Captain", "Captain", "Capt. Ilse Marrow")),
        ("Cap’n Marrow", "Captain Marrow"),
        ("Mr. Finch", "Odo Finch"),
        ("Master Brannoch", "Brannoch"),
        ("the Landlady", "Mother Tansy"),
        ("the clerk", "Erasmus Neap"),
    ],
)
def test_a_name_is_found_however_it_is_dressed(typed, meant):
    assert builtin().npcs.find(typed).name == meant


def test_a_form_of_address_finds_one_person_or_nobody():
    names = "Captain Ash", "Captain Birch", "Mr. Cole", "Warden Dunn", "Smuggler Joe"
    npcs = Index([*map(Npc, names), Npc("老周", titles=("铁匠",))])
    found = {
        "Capt. Ash": names[0],
        "the Warden": names[3],
        "Miss Dunn": names[3],
        "铁匠老周": "老周",
    }
    assert {typed: npcs.find(typed).name for typed in found} == found
    for typed in ("the Captain", "Captain Dunn", "Dr. Ash", "Mrs. Cole", "Smuggler", "Sir", "the"):
        assert npcs.find(typed) is None, typed
    assert builtin().items.find("the Captain") is None
