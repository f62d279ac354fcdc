"""A database of format 0006 and a player's save of format 1 open whole.

Commit cd29ee0 wrote formats/0006.sql in the world formats/harrow, and gave the save and the replies
in formats/0006.json. Never edit them. Since that save, ann has paid bo 300 and posted 50 more.
"""

import json

import pytest

from mcp_npc_tasks.world.load import load_world
from tests.board import hall
from tests.harrow import step
from tests.saves.editing import load
from tests.store.test_released_format import FORMATS, differences, restored
from tests.support import Clock, lines, play, stage

RECORDED = json.loads((FORMATS / "0006.json").read_text(encoding="utf-8"))


def opened(db):
    world, clock = load_world(FORMATS / "harrow"), Clock(RECORDED["now"])
    return play(db, world, clock=clock, player="ann", npc="Captain")


@pytest.fixture
async def old_db(db):
    return await restored(db, "0006")


async def finish_the_quest(game, quest):
    """One of its three rats is left, and then the pier."""
    await game.refused("rule_violation", "turn_in_task", task_id=quest)
    await hall.report(game, did=[step("defeat", "Rat"), step("visit", "Pier")])
    await game.ok("turn_in_task", task_id=quest)


async def paid(game):
    return [payout["task_id"] for payout in (await game.host.ok("list_payouts"))["payouts"]]


async def test_the_database_gives_the_released_replies_and_can_be_played_on(old_db):
    async with opened(old_db) as game:
        assert await differences(game, RECORDED["reads"]) == []
        # The mine was cleared only before its job was claimed, and one rat of two fell after.
        for task in "board-1", "board-2":
            await game.refused("rule_violation", "act_on_board_task", task_id=task, action="submit")
        await finish_the_quest(game, "quest-2")
        await hall.report(game, cleared=stage("Mine"))
        for task in "board-1", "board-2":
            await hall.act(game, task, "submit")
        assert await hall.purse(game) == 2850 + 200 + 100 + 70
        assert await paid(game) == ["quest-1", "quest-2"]
        assert await hall.differences(game) == []


async def test_the_save_rewinds_its_own_database_but_not_the_board(old_db):
    async with opened(old_db) as game:
        await finish_the_quest(game, "quest-2")
        assert (await load(game, RECORDED["save"]))["task_ids"] == {}
        assert await differences(game, RECORDED["reads"][1:5]) == []
        assert (await hall.purse(game), await paid(game)) == (2850, ["quest-1"])
        await finish_the_quest(game, "quest-2")
        assert await paid(game) == ["quest-1", "quest-2"]
        assert await hall.differences(game) == []


async def test_the_save_loads_into_a_new_database(db):
    async with opened(db) as game:
        ids = (await load(game, RECORDED["save"]))["task_ids"]
        journal, old = await game.ok("get_journal"), RECORDED["reads"][0]["reply"]
        assert journal["purse"]["gold"] == 2900
        assert journal["inventory"] == old["inventory"] and len(journal["pending_offers"]) == 1
        await hall.report(game, lost=lines(gold=50))
        assert await differences(game, RECORDED["reads"][4:5]) == []
        await finish_the_quest(game, ids["quest-2"])
