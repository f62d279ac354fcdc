"""What a player is told before they act: the odds, a closed road's end, and what shops buy."""

import pytest

from tests.support import lines, play
from tests.table.seating import at_table, going, seed_giving, world_with
from tests.table.test_travel import mapped, wait_a_day

PERCENTILE = 'dice_system = "d100"\nd100 = { attribute_scale = 5 }'


@pytest.mark.parametrize("short_by", [0, 1])
async def test_the_odds_are_those_of_the_roll_that_follows(sqlite_db, short_by):
    face = 1  # The seed is not stored until the first roll.
    async with play(sqlite_db, player="ann", seed=lambda _: seed_giving(face)) as game:
        await game.host.ok("set_player_state", inventory=lines(gold=9000))
        odds = (await game.ok("get_table_state", stage_name="Crab Flats"))["odds"]
        approach, points = next(iter(odds["approaches"].items()))
        face = 21 - odds["percent_by_points"]["easy"][points] // 5 - short_by
        plan = {"stage_name": "Crab Flats", "difficulty": "easy", "approach": approach}
        tried = await game.ok("attempt_stage", **plan)
    assert (tried["check"]["kept"], tried["cleared"]) == (face, not short_by)
    assert tried["check"]["bonuses"] == odds.get("bonuses", {}) | {"approach": points}
    assert tried.get("lost") == (lines(gold=odds["failure_gold"]) if short_by else None)


async def test_percentile_odds_and_none_for_a_locked_stage(sqlite_db):
    async with at_table(sqlite_db, world_with(PERCENTILE)) as game:
        odds = (await game.ok("get_table_state", stage_name="Yard"))["odds"]
        assert "odds" not in await game.ok("get_table_state", stage_name="Castle")
        tried = await game.ok("attempt_stage", stage_name="Yard", difficulty="easy")
    assert odds["percent_by_points"]["easy"] == [tried["check"]["threshold"]]


async def test_a_closed_way_has_its_cause_and_its_end(sqlite_db):
    async def going_to(place):
        [ruling] = (await game.ok("dice_checks", world_requirements=[going(place)]))["places"]
        return ruling["result"], ruling.get("cause"), ruling.get("opens_in")

    async with at_table(sqlite_db, mapped()) as game:
        await wait_a_day(game)
        await wait_a_day(game)
        assert await going_to("Bridge") == ("blocked", "Flood", None)
        result, cause, wait = await going_to("Ford")
        assert (result, cause) == ("blocked", "Storm")
        await game.ok("dice_checks", world_time_advance={"minutes": wait - 1})
        assert await going_to("Ford") == ("blocked", "Storm", 1)
        await game.ok("dice_checks", world_time_advance={"minutes": 1})
        assert await going_to("Ford") == ("ok", None, None)


async def test_what_is_listed_as_sellable_is_what_a_shop_buys(sqlite_db):
    async with play(sqlite_db, player="ann") as game:
        items = game.engine.world.items.values()
        held = [next(i.name for i in items if i.kind == kind) for kind in ("intel", "material")]
        await game.host.ok("set_player_state", inventory=lines(**dict.fromkeys(held, 1)))
        assert (await game.ok("get_table_state", full=True))["sellable"] == held[1:]
        await game.ok("sell_items", items=lines(**{held[1]: 1}))
        await game.refused("rule_violation", "sell_items", items=lines(**{held[0]: 1}))
