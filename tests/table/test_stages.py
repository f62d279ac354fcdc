"""Playing a stage in one roll, and being paid for it."""

from tests.support import builtin, codes, lines, play, publish, stage
from tests.table.seating import (
    D100,
    at_table,
    going,
    holdings,
    propose,
    seed_giving,
    world_with,
)


async def test_an_evening_in_the_built_in_world_needs_no_host(db):
    options = {"seed": lambda _: seed_giving(6, 7)}
    async with play(db, player="ann", npc="Captain Marrow", **options) as game:
        quest = await publish(
            game,
            task_type="clear_stage",
            title="Crabs",
            rewards=lines(gold=6_000),
            finish_requirements=stage("Crab Flats"),
        )
        await game.ok("dice_checks", checks=[], world_requirements=[going("Crab Flats")])
        failure = await game.ok("attempt_stage", **stage("Crab Flats")[0])
        assert (failure["cleared"], failure["minutes"]) == (False, 300)
        await game.refused("rule_violation", "turn_in_task", task_id=quest["task_id"])

        assert (await game.ok("attempt_stage", **stage("the flats")[0]))["cleared"]
        await game.ok("turn_in_task", task_id=quest["task_id"])
        bandage = await propose(game, "Kelp Bandage", "3", unit="crown")
        await game.ok("settle_purchase", proposal_id=bandage["proposal_id"], decision="accept")
        assert await holdings(game) == {
            "gold": 4_700,  # less the fee for the lost attempt, which was owed
            "Kelp Bandage": 1,
            "Crab Meat": 8,
            "Crab Chitin": 6,
            "Samphire": 10,
        }


async def test_a_deed_names_the_stage_that_does_it(sqlite_db):
    walk = {"rewards": lines(gold=500), "steps": [{"action": "visit", "target": "Pier's End"}]}
    async with play(sqlite_db, player="ann", npc="Captain Marrow") as game:
        quest = await publish(game, task_type="story", title="A walk", **walk)
        [active] = (await game.ok("get_journal"))["active_quests"]
        assert active["objectives"][0]["by_winning"] == ["Stranded Pier"]
        early = await game.refused("rule_violation", "turn_in_task", task_id=quest["task_id"])
        assert "winning Stranded Pier" in early["validation_errors"][0]["fix"]
        moved = await game.ok("dice_checks", world_requirements=[going("Pier's End")])
        assert "winning Stranded Pier" in moved["next"]


async def test_a_clear_and_its_loot_count_on_the_guild_board(sqlite_db):
    async with play(sqlite_db, builtin(), player="ann", seed=lambda _: seed_giving(20)) as game:
        crabs = {"task_id": "board-1"}
        await game.ok("act_on_board_task", **crabs, action="claim")
        await game.refused("rule_violation", "act_on_board_task", **crabs, action="submit")
        await game.ok("attempt_stage", **stage("Crab Flats")[0])
        await game.ok("act_on_board_task", **crabs, action="submit")


async def test_a_failure_costs_time_and_a_fee_that_an_empty_purse_owes(sqlite_db):
    world = world_with("attempts = { failure_gold = 70, failure_minutes = 100 }")
    async with at_table(sqlite_db, world, copper=100) as game:
        tries = [await game.ok("attempt_stage", **stage("Mine", "hell")[0]) for _ in range(3)]
        assert [(t["cleared"], t["minutes"], t.get("lost"), t.get("debt")) for t in tries] == [
            (False, 220, lines(copper=70), None),
            (True, 60, None, None),
            (False, 160, lines(copper=30), 40),
        ]
        long_odds = await game.refused(
            "rule_violation", "attempt_stage", **stage("Mine", "hell")[0]
        )
        assert long_odds["validation_errors"][0]["code"] == "in_debt"
        assert (tries[0]["moved_to"], len(tries[0]["events"])) == ("Hills", 5)
        state = await game.ok("get_table_state")
        assert (state["place"], state["clock"]["time"]) == ("Hills", "06:50")
        assert state["places"][0]["stages"] == ["Mine", "Deep Mine"]
        assert await holdings(game) == {"Iron Ore": 4, "Old Map": 1}
        assert (await game.ok("attempt_stage", **stage("Mine")[0]))["debt"] >= 40


async def test_a_stage_out_of_reach_draws_no_die(sqlite_db):
    cases = [
        ("Deep Mine", "easy", "stage_locked"),
        ("Castle", "easy", "stage_locked"),
        ("Meadow", "hell", "difficulty_not_offered"),
        ("Crypt", "adventure", "level_too_low"),
        ("Crypt", "easy", "route_impassable"),
    ]
    async with at_table(sqlite_db) as game:
        for name, difficulty, code in cases:
            reply = await game.refused(
                "rule_violation", "attempt_stage", **stage(name, difficulty)[0]
            )
            assert codes(reply) == [code]
        typo = await game.refused("validation_failed", "attempt_stage", **stage("Medow")[0])
        assert "Meadow" in typo["validation_errors"][0]["fix"]
        locked = await game.refused("validation_failed", "attempt_stage", stage_name="Castel")
        assert "Castle" not in str(locked)


async def test_a_clear_can_open_the_next_chapter(sqlite_db):
    async with at_table(sqlite_db, level=5) as game:
        assert "chapter_reached" not in await game.ok("attempt_stage", **stage("Mine")[0])
        assert (await game.ok("attempt_stage", **stage("Deep Mine")[0]))["chapter_reached"] == 2


async def test_a_d100_stage_asks_for_the_level_of_its_difficulty(sqlite_db):
    world = world_with(D100 + 'attempts.attributes.Mine = "int"')
    async with at_table(sqlite_db, world, seed=seed_giving(2, 4, 2, 4, sides=10)) as game:
        hard = await game.ok("attempt_stage", **stage("Mine", "brutal")[0])
        easy = await game.ok("attempt_stage", **stage("Mine")[0])
    assert (hard["check"]["kept"], hard["check"]["threshold"], hard["cleared"]) == (31, 60, False)
    assert (easy["check"]["kept"], easy["cleared"]) == (31, True)
