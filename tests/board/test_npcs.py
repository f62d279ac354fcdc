"""What NPCs put on the board."""

import pytest

from tests.board.hall import (
    GUILD,
    HALL,
    ORE_WANTED,
    STOCKED,
    act,
    denied,
    job,
    listed,
    look,
    notices,
    post,
    purse,
    report,
    with_guild,
)
from tests.support import Clock, builtin, lines, play, stage


async def test_a_lone_player_works_until_the_npcs_purse_is_empty(db):
    clock = Clock()
    async with play(db, STOCKED, clock=clock) as game:
        for earned in 1000, 2000:
            [task] = await listed(game)
            await act(game, task, "claim")
            assert await denied("rule_violation", game, task, "submit") == "objective_unmet"
            await report(game, cleared=stage("Mine"), gained=lines({"Iron Ore": 2}))
            paid = await game.ok("act_on_board_task", task_id=task, action="submit")
            assert (paid["task"]["state"], paid["purse"]) == ("settled", earned)
            assert await listed(game) == []
            clock.advance(hours=24)
        assert await listed(game) == []
    async with play(db, STOCKED, clock=clock) as game:
        assert await listed(game) == []
    clock.advance(days=1)
    async with play(
        db, with_guild(GUILD.replace("2500", "3000") + ORE_WANTED), clock=clock
    ) as game:
        assert len(await listed(game)) == 1


@pytest.mark.parametrize("days_away", [0, 30])
async def test_every_posting_of_the_built_in_world_pays_without_a_wait(db, days_away):
    clock = Clock()
    async with play(db, clock=clock) as game:
        clock.advance(days=days_away)
        await game.engine.tick()
        tasks = (await game.ok("list_board"))["tasks"]
        assert len(tasks) == len(builtin().guilds.postings)
        assert sum(bool(task["allowed_actions"]) for task in tasks) == 4
        await game.host.ok("set_player_state", level=25)
        for task in tasks:
            asked = (await act(game, task["task_id"], "claim"))["checklist"][0]
            loot = {x.item_name: x.count for x in builtin().stages[asked["stage_name"]].loot}
            cleared = stage(asked["stage_name"], asked["difficulty"])
            await report(game, cleared=cleared, gained=lines(loot))
            await act(game, task["task_id"], "submit")
        assert await purse(game) == sum(task["reward"] for task in tasks)


async def test_a_posting_that_is_paid_once_still_outlasts_its_deadline(db):
    clock = Clock()
    world = with_guild(GUILD + ORE_WANTED + "repeat_after_hours = false")
    async with play(db, world, clock=clock) as game:
        clock.advance(hours=50)
        [task] = await listed(game)
        await act(game, task, "claim")
        await report(game, cleared=stage("Mine"), gained=lines({"Iron Ore": 2}))
        await act(game, task, "submit")
        clock.advance(days=30)
        assert (task, await listed(game)) == ("board-2", [])


async def test_only_the_host_spends_an_npcs_purse_and_the_lead_approves(db):
    async with play(db, HALL, npc="Smith") as game:
        lead = game.acting(player="lead")
        await game.refused("forbidden", "post_board_task", **job(as_npc=True))
        first, second = [await post(game.host, as_npc=True) for _ in range(2)]
        await game.host.refused("rule_violation", "post_board_task", **job(as_npc=True))
        assert await listed(game) == []
        assert "approval" in (await notices(lead))[0]
        assert await denied("forbidden", game, first, "approve") == "wrong_actor"
        await act(lead, first, "approve")
        await act(lead, second, "reject_approval")
        assert await listed(game) == [first]
        assert "New on the board" in (await notices(game))[0]

        third = await post(game.host, as_npc=True, guild="Annex")
        await act(game.host.acting(npc="Elder"), third, "approve", as_npc=True)
        assert (await look(game, third))["publisher"] == "npc:Smith"
