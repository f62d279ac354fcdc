"""Who shares what, the log of rolls, and its replay."""

import asyncio
import hashlib
import json

import pytest
import sqlalchemy as sa

from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.tabletop import tables
from mcp_npc_tasks.tabletop.rules.roster import MAX_SEATS
from mcp_npc_tasks.tabletop.tools import TOOLSET
from tests.support import codes, play, run_cli, stage
from tests.table.seating import D100, at_table, check, going, propose, roll, seat, ware, world_with


async def differences(game):
    async def audit(tx):
        return [line async for line in TOOLSET.audit(tx)]

    return await game.engine.database.read(audit)


async def run_sql(game, clause):
    await game.engine.database.write(lambda tx: tx.run(Statement(clause)))


async def test_strangers_can_neither_see_nor_touch_each_other(db):
    async with at_table(db) as ann:
        bo = ann.acting(player="bo")
        await roll(ann)
        await propose(ann)
        before = await ann.ok("get_table_state")

        await bo.refused("forbidden", "dice_checks", checks=[check("ann")])
        await bo.refused("forbidden", "get_roll_log", player="ann")
        await bo.refused("forbidden", "seat_player", table="Friday")
        await bo.refused("forbidden", "set_character_sheet", armour=20)
        reply = await bo.ok(
            "dice_checks",
            checks=[],
            world_requirements=[going("Ford")],
            economy_actions=[ware()],
            world_time_advance={"minutes": 600},
        )
        assert [rejection["status"] for rejection in reply["rejected"]] == ["forbidden"] * 2
        assert (await bo.ok("get_roll_log"))["rolls"] == []
        assert "ann" not in json.dumps(await bo.ok("get_table_state"))
        assert await ann.ok("get_table_state") == before

        # A table's name cannot reach into somebody's own campaign.
        await seat(ann, "bo", table="player:ann")
        assert await ann.ok("get_table_state") == before


async def test_a_table_shares_dice_and_time_until_a_player_leaves(db):
    async with at_table(db) as ann:
        bo = ann.acting(player="bo")
        await roll(ann)
        await propose(ann)
        await seat(ann, "ann")
        await seat(ann, "bo", table=" FRIDAY")
        await bo.host.ok("set_character_sheet", name="Bo the Bold")
        await bo.host.ok("set_player_state", level=7)
        checks = [check(assist=["bo"]), check("bo the bold", opponent="ann")]
        await ann.ok("dice_checks", checks=checks, world_time_advance={"minutes": 5})

        state = await bo.ok("get_table_state")
        assert [(s["id"], s["level"]) for s in state["roster"]] == [("ann", 1), ("bo", 7)]
        assert (state["table"], state["clock"]["time"], state["purchases"]) == (
            "friday",
            "23:35",
            [],
        )
        assert [r["player"] for r in (await bo.ok("get_roll_log"))["rolls"]] == ["bo", "ann"]
        assert len((await bo.ok("get_roll_log", player="ann"))["rolls"]) == 1

        assert (await ann.host.ok("seat_player"))["roster"] == ["ann"]
        assert (await roll(ann))["dice"] == [16]
        await bo.refused("forbidden", "dice_checks", checks=[check("ann")])


async def test_a_table_has_only_so_many_seats(sqlite_db):
    async with at_table(sqlite_db) as game:
        await seat(game, *map(str, range(MAX_SEATS)), "0")
        await game.host.refused("rule_violation", "seat_player", table="Friday")


async def test_the_host_changes_a_sheet_piece_by_piece(db):
    def values(**named):
        return [{"name": name, "value": value} for name, value in named.items()]

    async with at_table(db) as game:
        await game.host.ok("set_character_sheet", attributes=values(strength=20), armour=3)
        reply = await game.host.ok("set_character_sheet", skills=values(stealth=0, lore=80))
        assert (reply["sheet"]["skills"], reply["sheet"]["armour"]) == ({"lore": 80}, 3)
        await seat(game, "ann")
        assert (await roll(game, skill="lore"))["bonuses"] == {"attribute": 5, "skill": 4}

        bad = {"stats": values(hpp=1), "place": "Grene"}
        refusal = await game.host.refused("validation_failed", "set_character_sheet", **bad)
        assert codes(refusal) == ["unknown_stat", "unknown_place"]
        await game.host.ok("set_character_sheet", reset=True)
        assert (await roll(game, skill="lore"))["bonuses"] == {"attribute": 3}


async def test_two_servers_at_one_table_never_draw_the_same_die(db):
    async with (
        play(db, world_with(), player="ann") as ann,
        play(db, world_with(), player="bo") as bo,
    ):
        await seat(ann, "ann", "bo")
        calls = [(ann, "ann"), (bo, "bo")] * 11
        await asyncio.gather(*(roll(game, player=player) for game, player in calls))
        first = await ann.ok("get_roll_log")
        last = await ann.ok("get_roll_log", cursor=first["next_cursor"])
        assert [r["first_draw"] for r in first["rolls"] + last["rolls"]] == list(range(21, -1, -1))
        assert "next_cursor" not in last
        assert await differences(ann) == []


async def test_a_retried_call_does_not_roll_twice(db):
    async with at_table(db) as game:
        keyed = game.acting(idempotency_key="turn-1")
        assert await roll(keyed) == await roll(keyed)
        await keyed.refused("state_conflict", "dice_checks", checks=[check(target=10)])
        assert (await roll(game))["dice"] == [16]


async def test_no_reply_shows_the_seed(sqlite_db):
    seed = bytes(range(100, 132))
    async with at_table(sqlite_db, seed=seed) as game:
        replies = [
            await roll(game),
            await game.ok("attempt_stage", **stage("Mine")[0]),
            await game.ok("get_table_state"),
            await game.host.ok("list_events"),
            await game.ok("get_roll_log"),
        ]
    assert replies[-1]["seed_sha256"] == hashlib.sha256(seed).hexdigest()
    assert seed.hex() not in json.dumps(replies) and seed.decode("latin-1")[:20] not in str(replies)


@pytest.mark.parametrize("system", ["", D100], ids=["d20", "d100"])
async def test_the_replay_finds_a_changed_a_missing_and_an_unlogged_roll(db, system):
    async with at_table(db, world_with(system)) as game:
        await roll(game, advantage="advantage", advantage_reason="Rested")
        await roll(game, opponent="Smith")
        await game.ok("attempt_stage", **stage("Mine")[0])
        await roll(game, modifier=-3, modifier_reason="Mud")
        assert await differences(game) == []

        number, record = tables.rolls.c.number, tables.rolls.c.record
        forged = sa.func.replace(record, '"kept":', '"kept":1')
        await run_sql(game, sa.update(tables.rolls).where(number == 1).values(record=forged))
        await run_sql(game, sa.delete(tables.rolls).where((number == 2) | (number == 4)))
        changed, missing, unlogged = await differences(game)
    assert changed == "roll-1 of campaign player:ann is not what the seed gives"
    assert missing == "roll-3 of campaign player:ann does not follow on from the roll before it"
    assert unlogged.startswith("campaign player:ann counts 4 rolls")


async def test_verify_replays_the_log_with_no_world_at_hand(sqlite_db):
    async with at_table(sqlite_db) as game:
        await roll(game)
        await run_sql(game, sa.update(tables.campaigns).values(seed="ab" * 32))
    result = run_cli("verify", "--db", sqlite_db)
    assert result.returncode == 1
    assert "roll-1 of campaign player:ann is not what the seed gives" in result.stdout
