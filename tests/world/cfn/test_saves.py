"""Sharing the game with the quests that it keeps for each save, and its limit on a file."""

import pytest

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.cfn.records import Placement
from tests.world.cfn.game import Game, snapshot
from tests.world.cfn.miniature import build, write
from tests.world.cfn.test_publish import TASKS, TEXT, export, load, quest


@pytest.fixture
def folder(tmp_path):
    return build(tmp_path / "data")


def save(folder, slot, game_id, title):
    key = f"$AGENT_TITLE_{game_id}"
    tasks = {"tasks": [{"id": game_id, "title": key}]}
    write(folder, f"rag/agent_saves/{slot}/agent_tasks.json", tasks)
    write(folder, f"rag/agent_saves/{slot}/agent_text.json", {key: title})


def test_ids_start_far_above_those_of_a_save_whose_titles_are_spent(folder):
    save(folder, "存档1", 200001, "送缆绳")
    before = snapshot(folder / "rag/agent_saves")
    assert export(folder, quest()).placements == {"a": (250001, "送缆绳 II")}
    assert snapshot(folder / "rag/agent_saves") == before


def test_an_id_of_any_save_is_spent_even_if_it_was_settled(folder):
    save(folder, "one", 250001, "甲")
    write(folder, "rag/agent_saves/two/agent_text.json", {"$AGENT_GET_250008": []})
    placed = export(folder, quest(), settled={"a": Placement(250001, "送缆绳")}).placements
    assert placed == {"a": (250009, "送缆绳")}


def test_a_quest_that_a_save_hides_moves_to_a_new_id_with_its_edits(folder):
    settled = {"a": Placement(200001, "送缆绳"), "b": Placement(200002, "修网")}
    quests = quest("a"), quest("b", "修网")
    export(folder, *quests, settled=settled)
    write(folder, TEXT, load(folder, TEXT) | {"$AGENT_DESCRIPTION_200001": "改过了。"})
    save(folder, "one", 200001, "甲")

    moved = export(folder, *quests, settled=settled)

    assert (moved.added, moved.placements) == (["a"], settled | {"a": (250001, "送缆绳")})
    game = Game(folder)
    assert [task["id"] for task in game.published] == [250001, 200002]
    assert (game.text(game.index["送缆绳"]["description"]), game.version) == ("改过了。", 2)
    assert not [key for key in game.texts if key.endswith("200001")]
    before = snapshot(folder)
    export(folder, *quests, settled=moved.placements)
    assert snapshot(folder) == before


def test_a_saves_copy_of_our_quest_does_not_move_it(folder):
    export(folder, quest())
    write(folder, "rag/agent_saves/one/agent_tasks.json", load(folder, TASKS))
    assert export(folder, quest()).added == []


def test_a_damaged_save_is_named_and_nothing_is_written(folder):
    write(folder, "rag/agent_saves/one/agent_tasks.json", "{")
    before = snapshot(folder)
    with pytest.raises(UserError, match=r"agent_saves/one/agent_tasks\.json: is not valid JSON"):
        export(folder, quest())
    assert snapshot(folder) == before


def test_the_file_never_holds_more_tasks_than_the_launcher_loads(folder):
    write(folder, TASKS, {"tasks": [{"id": 200001 + n, "title": f"旧{n}"} for n in range(4095)]})
    publication = export(folder, quest("a"), quest("b"))
    assert (publication.added, len(load(folder, TASKS)["tasks"])) == (["a"], 4096)
    assert "at most 4,096 tasks" in publication.left_out["b"]
