"""Where travel is on, going anywhere takes an open path and its time."""

import pytest

from mcp_npc_tasks.world.faults import WorldError
from tests.support import codes, play
from tests.table.seating import at_table, going, holdings, propose, seat, world_with
from tests.table.test_purchases import deciding, settle

MAP = """
travel = { minutes = 10 }
currency_units = { gold = 100 }
player = { attributes = { str = 9, dex = 9, con = 9, int = 9, wis = 9, cha = 9 }, place = "Green" }

[places]
Green = { links = ["Bridge", "Ford"] }
Bridge = { links = ["Hills"] }
Ford = { links = ["Hills"], minutes = 50, npcs = ["Elder"] }
Hills = { links = ["Keep"], stages = ["Mine"], npcs = ["Smith"] }
Keep = { chapter = 2, stages = ["Castle"] }

[events]
flood = { day = 2, time = "00:00", label = "Flood", effects = [{ close = "Bridge" }] }
storm = { day = 3, time = "00:00", label = "Storm", effects = [{ close = "Ford" }] }
"""
CALM = 'calm = { day = 4, label = "Calm", effects = [{ open = "Ford" }] }\n'


def mapped(more=""):
    return world_with(table=MAP + CALM + more)


async def walk(game, *route, **more):
    reply = await game.ok("dice_checks", world_requirements=[going(*route)], **more)
    [place] = reply["places"]
    return place["result"], place["at"], place.get("minutes"), reply.get("clock", {}).get("time")


async def wait_a_day(game):
    await game.ok("dice_checks", world_time_advance={"minutes": 1440})


async def test_a_move_takes_the_quickest_open_path_or_is_blocked(sqlite_db):
    async with at_table(sqlite_db, mapped()) as game:
        assert await walk(game, "Keep") == ("blocked", "Keep", None, None)
        assert "Keep" not in str(await game.ok("get_table_state", full=True))
        assert await walk(game, "Hills") == ("ok", "Hills", 20, "08:20")
        stated = {"world_time_advance": {"minutes": 5}}
        assert await walk(game, "Green", "Ford", **stated) == ("ok", "Green", 100, "10:00")
        await wait_a_day(game)
        stated = {"world_time_advance": {"minutes": 120}}
        assert await walk(game, "Hills", **stated) == ("ok", "Hills", 100, "12:00")
        await wait_a_day(game)
        assert await walk(game, "Green") == ("blocked", "Bridge", None, None)
        await game.host.ok("set_player_state", chapter=2)
        assert await walk(game, "Keep") == ("ok", "Keep", 10, "12:10")


async def test_at_a_shared_table_each_goes_by_their_own_chapter_and_side_by_side(sqlite_db):
    async with at_table(sqlite_db, mapped()) as game:
        await seat(game, "ann", "bo")
        await game.acting(player="bo").host.ok("set_player_state", chapter=2)
        moves = [going("Keep"), going("Keep", player="bo"), going("Hills")]
        reply = await game.ok("dice_checks", world_requirements=moves)
    assert [place["result"] for place in reply["places"]] == ["blocked", "ok", "ok"]
    assert reply["clock"]["time"] == "08:30"


async def test_buying_and_attempting_take_the_player_there(db):
    async with at_table(db, mapped(), copper=1500) as game:
        bought = await settle(game, await propose(game), "accept")
        assert bought["journey"] == {"to": "Hills", "minutes": 20, "day": 1, "time": "08:20"}
        assert "journey" not in await settle(game, await propose(game), "accept")
        await walk(game, "Green")
        tried = await game.ok("attempt_stage", stage_name="Mine", difficulty="easy")
        assert (tried["moved_to"], tried["minutes"]) == ("Hills", 80)

        await walk(game, "Green")
        await wait_a_day(game)
        await wait_a_day(game)
        potion = await propose(game)
        cut_off = await game.refused(
            "rule_violation", "settle_purchase", **deciding(potion, "accept")
        )
        assert codes(cut_off) == ["route_impassable"]
        assert "journey" not in await settle(game.acting(npc="Smith"), potion, "accept")
        assert (await holdings(game))["Potion"] == 3


async def test_lowwaters_last_place_is_out_of_reach_at_the_start(sqlite_db):
    async with play(sqlite_db, player="ann") as game:
        assert await walk(game, "Sea Gate") == ("blocked", "Sea Gate", None, None)


@pytest.mark.parametrize(
    ("table", "entry", "words"),
    [
        (MAP, "places.Hills", "'Smith' is left here"),
        (
            MAP
            + CALM
            + 'x = { day = 9, label = "X", effects = [{ move = "Ghost", to = "Keep" }] }',
            "places.Keep",
            "'Ghost' is left here, out of reach in chapter 1",
        ),
        (MAP.replace("[events]", "Isle = {}\n[events]") + CALM, "places.Isle", "no way back"),
        (MAP.replace("travel =", "# "), "places.Keep.chapter", "add a [travel] section"),
        (MAP.replace("chapter = 2", "chapter = 5"), "places.Keep.chapter", "last chapter is 4"),
        ("attempts.loot.hard = 2" + MAP, "attempts.loot", "use one of easy"),
        ("bonuses.gear.Dager = 2" + MAP, "bonuses.gear", "nearest: 'Dagger'"),
        ("shops.haggle_discount = 0.1" + MAP, "shops.haggle_attribute", "name it"),
    ],
    ids=lambda value: value[:24].strip(),
)
def test_a_table_that_strands_or_misnames_something_is_refused(table, entry, words):
    with pytest.raises(WorldError) as caught:
        world_with(table=table)
    assert any(f.entry == entry and words in f.cause for f in caught.value.faults), caught.value
