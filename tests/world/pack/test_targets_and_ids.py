"""Targets, ids, and released packs that use the same words for something else."""

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.model import Target
from mcp_npc_tasks.world.names import unknown_name

ROWS = [["id", "name", "action", "level", "worth"], ["c1", "Crab", "Defeat; tame", 2, 30]]
CRAB = Target("Crab", ("defeat", "tame"), level=2, worth=30, id="c1")
TARGETS = "name,action\nCrab,defeat\n"


@pytest.mark.parametrize(
    "file",
    [
        {"targets_csv": "id,name,action,level,worth\nc1,Crab,Defeat; tame,2,30\n"},
        {"目标_tsv": "编号\t名称\t动作\t等级\t价值\nc1\tCrab\tdefeat、tame\t2\t30\n"},
        {"targets_json": [dict(zip(*ROWS, strict=True))]},
        {"targets_json": {"c1": dict(list(zip(*ROWS, strict=True))[1:])}},
        {"targets_xlsx": {"Notes": [["draft"]], "Targets": ROWS}},
    ],
)
def test_targets_in_every_format(pack, file):
    assert list(pack.read(**file).targets.values()) == [CRAB]


def test_stages_and_npcs_have_their_place(pack):
    world = pack.read(
        targets_csv="id,name,action,chapter,area\nc1,Giant Crab,defeat,,\n,Well,visit,2,TOWN\n",
        stages_csv="name,targets,worth\nShore,Giant Crab x4; c1; Well,250\n",
        npcs_csv="name,area,chapter\nAda,Town,2\n",
    )
    shore, ada = world.stages["Shore"], world.npcs["Ada"]
    assert (shore.targets, shore.worth) == ({"Giant Crab": 5, "Well": 1}, 250)
    assert (ada.area, ada.chapter, len(world.chapters)) == ("Town", 2, 2)
    assert world.targets["Well"].area == "Town"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"targets_csv": "name,action\nAda,talk\n"}, "'talk' is what a quest does to an NPC"),
        ({"targets_csv": "name,action\nBox,Hand In\n"}, "'hand in' is what a quest does"),
        ({"targets_csv": "name,action\nCrab,\n"}, "action: 'Crab' has none"),
        ({"stages_csv": "name,targets\nShore,Crabb\n"}, "no target 'Crabb' (nearest: 'Crab')"),
        ({"targets_csv": "name,action\nCrab,defeat.\n"}, "'defeat.' is not a word"),
        ({"targets_csv": b"\xff", "stages_csv": "name,targets\nShore,Crab\n"}, "not utf-8"),
        ({"npcs_csv": "name,chapter\nAda,2\n"}, "there is no chapter '2'"),
        ({"npcs_csv": "id,name\n1,Ada\n1,Bo\n"}, "'1' is also the id of row 2"),
        ({"npcs_csv": "id,name\n1,Ada\n,Ada\n"}, "is a duplicate of row 2"),
    ],
)
def test_faults(pack, files, cause):
    assert cause in pack.fault(**{"targets_csv": TARGETS, **files})


def test_ids_stand_for_names_and_tell_namesakes_apart(pack):
    world = pack.read(
        items_csv="id,name,price\np1,Potion,10\np2,Potion,50\n7,Lotion,5\n",
        stages_csv="id,name,loot,after\ns1,Mill,P2 x3; Potion (p1),\ns2,Cave,7,s1\n",
        npcs_csv="id,name,shop,spar_stage\nn1,Ada,p1,s2\n",
    )
    assert world.items.find("p2") is world.items.find("potion (P2)") is world.items["Potion (p2)"]
    assert [line.item_name for line in world.stages["Mill"].loot] == ["Potion (p2)", "Potion (p1)"]
    assert (world.stages["Cave"].after, world.npcs.find("n1").spar_stage) == (("Mill",), "Cave")
    assert world.items.find("Potion") is None
    refusal = unknown_name(Language.EN, "item", world.items, "item_name", "potion")
    assert refusal.fix == "Choose one: Potion (p1), Potion (p2)."


@pytest.mark.parametrize(
    "files",
    [
        {"items_csv": "id,name,price\n1,Rope,5\n1,Lamp,7\n"},
        {"items_csv": "ID,编号,name,price\n1,2,Rope,5\n"},
        {"items_json": [{"id": {"guid": 3}, "name": "Rope", "price": 5}]},
        {"stages_csv": "name,targets,worth,target_time\nMill,beat the clock,a lot,5\n"},
        {"npcs_csv": "name,chapter,home area\nAda,Prologue,Town\nBo,9,Town\n"},
        {"targets_csv": "name,hp\nDummy,5\n"},
        {"targets_json": '{"windows": "x64"}'},
        {"targets_txt": b"\xff\xfe"},
    ],
)
def test_a_released_pack_with_the_same_words_opens_with_a_warning(pack, files):
    world = pack.read(**files)
    assert world.warnings and not world.targets and not world.items.ids.keys() - {"1"}
    assert [npc.chapter for npc in world.npcs.values() if npc.chapter != 1] == []


def test_a_name_wins_over_another_entrys_id(pack):
    assert (
        pack.read(items_csv="id,name,price\nLamp,Rope,5\nx,Lamp,7\n").items.find("lamp").id == "x"
    )
