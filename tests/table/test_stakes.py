"""Checks that are played for a step, or for an NPC's regard."""

from tests.support import Clock, codes, play, publish
from tests.table.seating import check, going, seed_giving

PIER = [going("Stranded Pier")]


async def quest_to_visit_the_pier(game):
    terms = {
        "task_type": "story",
        "title": "The gauge",
        "steps": [{"action": "visit", "target": "Pier's End"}],
    }
    refusal = await game.call(
        "draft_agent_task", **terms, rewards=[{"item_name": "gold", "count": 10**6}]
    )
    return await publish(game, **refusal["suggestion"])


async def test_a_failed_stake_stands_for_the_day_and_a_won_one_does_the_step(db):
    clock, climb = Clock(), [check(stake="pier's end")]
    options = {"seed": lambda _: seed_giving(1, 20), "clock": clock}
    async with play(db, player="ann", npc="Captain Marrow", **options) as game:
        quest = await quest_to_visit_the_pier(game)
        lost = await game.ok("dice_checks", checks=climb, world_requirements=PIER)
        assert lost["stake"] == {"name": "Pier's End", "won": False}
        await game.ok("dice_checks", checks=[], world_time_advance={"minutes": 1440})
        again = await game.refused("rule_violation", "dice_checks", checks=climb)
        assert codes(again) == ["stake_already_rolled"]

        clock.advance(days=1)
        [moved] = (await game.ok("dice_checks", checks=climb))["stake"]["quests"]
        assert (moved["task_id"], moved["ready"]) == (quest["task_id"], True)


async def test_the_server_bounds_a_stake(sqlite_db):
    async with play(sqlite_db, player="ann", seed=lambda _: seed_giving(2)) as game:
        for name in ("Giant Crab", "Purser's Office"):  # a fight, and a later chapter
            await game.refused("validation_failed", "dice_checks", checks=[check(stake=name)])
        far = await game.refused("rule_violation", "dice_checks", checks=[check(stake="Net Loft")])
        assert codes(far) == ["stake_out_of_reach"]

        before = (await game.ok("talk_to_npc", npc="Captain Marrow"))["affinity"]
        eased = {"target": 1, "dc_reason": "a", "modifier": 20, "modifier_reason": "b"}
        eased |= {"advantage": "advantage", "advantage_reason": "c"}
        reply = await game.ok("dice_checks", checks=[check(stake="Captain Marrow", **eased)])
        [roll] = reply["checks"]
        assert (roll["dice"], roll["success"]) == ([2], False)
        assert reply["stake"]["affinity"] == before - 1
