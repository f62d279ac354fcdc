"""What a model plainly meant is done, and nothing is paid for on terms that no longer hold."""

from dataclasses import replace

import pytest

from mcp_npc_tasks.tabletop.rules.shops import near_ware
from mcp_npc_tasks.world.names import Index
from tests.support import builtin, codes, lines, play
from tests.table.seating import (
    TABLE,
    at_table,
    check,
    edited,
    holdings,
    propose,
    roll,
    with_table,
    world_with,
)
from tests.table.test_purchases import deciding, settle


async def test_synonyms_are_read_and_a_conflict_is_asked_about(sqlite_db):
    async with at_table(sqlite_db) as game:
        assert (await roll(game, DC=20))["dc"] == 20
        await game.refused("needs_clarification", "dice_checks", checks=[check(dc=20, target=10)])
        potions = await propose(game, amount=None, price="10", count=2)
        assert (potions["quantity"], potions["total"]) == (2, 1000)


@pytest.mark.parametrize("reason", ["None", "N/A", "無。"])
async def test_a_word_for_nothing_is_no_reason(sqlite_db, reason):
    async with at_table(sqlite_db) as game:
        rolled = await roll(game, advantage="advantage", advantage_reason=reason)
    assert (rolled["dice"], rolled["notes"]) == ([15], ["advantage_without_reason"])


async def test_a_round_needs_no_checks_and_may_hold_a_companions_too(sqlite_db):
    async with at_table(sqlite_db) as game:
        assert "a roll goes in checks" in (await game.ok("dice_checks"))["next"]
        waited = await game.ok("dice_checks", world_time_advance={"minutes": 5})
        assert waited["clock"]["time"] == "23:35"
        dog = check(actor="Biscuit")
        both = await game.ok("dice_checks", checks=[check(), dog])
        assert [c["actor"] for c in both["checks"]] == ["player:ann", "companion:dog"]
        twice = await game.refused("rule_violation", "dice_checks", checks=[dog, dog])
        assert codes(twice) == ["second_check"]


async def test_a_near_miss_of_a_ware_takes_no_money(sqlite_db):
    async with play(sqlite_db, player="ann") as game:
        bandages = await propose(game, "Kelp Bandages", "300")
        assert (bandages["state"], bandages["code"]) == ("unpriced", "unknown_ware")
        assert "Kelp Bandage." in bandages["advice"]
        await game.refused("state_conflict", "settle_purchase", **deciding(bandages, "accept"))


def test_what_counts_as_a_near_miss():
    near = ["kelp bandge", "2x Kelp Bandage", "some bandages for the road", "Kelp", "Kelp-Bandage"]
    assert {near_ware(builtin(), name) for name in near} == {"Kelp Bandage"}
    services = ["A room for the night", "Pier toll", "meal", "Ferry ride", "A bribe", "Beer"]
    assert {near_ware(builtin(), name) for name in services} == {None}
    assert near_ware(world_with(), "兩瓶藥水") == "Potion"


async def test_a_buyers_limit_holds_until_they_change_it_or_buy(sqlite_db):
    async with at_table(sqlite_db, copper=2000) as game:
        await propose(game, amount=None, max_total="4")
        dearer = await propose(game, "药水", "7")
        assert dearer["code"] == "over_max_total" and "400 copper" in dearer["advice"]
        assert (await propose(game, "Dagger", "50"))["state"] == "pending"
        await settle(game, await propose(game, amount="7", max_total="7"), "accept")
        assert (await propose(game, amount="9"))["state"] == "pending"


@pytest.mark.parametrize(
    "changes",
    [
        {"Potion": {"price": 50_000}},
        {"Potion": None, "Smith": {"shop": ()}},
        {"Smith": {"chapter": 2}},
        {"Potion": {"spendable": False}},
    ],
    ids=["dearer", "removed", "shop closed", "unspendable"],
)
async def test_settling_checks_todays_world(sqlite_db, changes):
    async with at_table(sqlite_db, copper=2000) as game:
        pending, begun = await propose(game), await propose(game, deposit_amount="1")
        await settle(game, begun, "accept")
    async with at_table(sqlite_db, edited(world_with(), **changes)) as game:
        for purchase, decision in ((pending, "accept"), (begun, "pay_balance")):
            sent = deciding(purchase, decision)
            reply = await game.refused("state_conflict", "settle_purchase", **sent)
            assert codes(reply) == ["terms_outdated"]
            for _ in range(2):
                assert (await settle(game, purchase, "decline"))["state"] == "declined"
        assert await holdings(game) == {"copper": 2000}


async def test_a_renamed_ware_arrives_under_its_new_name(sqlite_db):
    async with at_table(sqlite_db, copper=500) as game:
        potion = await propose(game)
    renamed = {"name": "Tonic", "aliases": ("Potion",)}
    world = edited(world_with(), Potion=renamed, Smith={"shop": ("Tonic",)})
    async with at_table(sqlite_db, world) as game:
        await settle(game, potion, "accept")
        assert await holdings(game) == {"Tonic": 1}


async def test_a_shop_opens_with_its_keepers_chapter_and_sells_no_standing(sqlite_db):
    world = edited(world_with(), Smith={"chapter": 2}, Dagger={"spendable": False})
    async with at_table(sqlite_db, world) as game:
        assert (await propose(game))["code"] == "shop_not_open"
        assert (await game.ok("get_table_state"))["shops"] == []
        await game.host.ok("set_player_state", chapter=2)
        assert (await propose(game))["state"] == "pending"
        assert (await propose(game, "Dagger", "50"))["code"] == "not_for_sale"


async def test_a_difficulty_is_asked_for_only_where_there_is_a_choice(sqlite_db):
    async with at_table(sqlite_db) as game:
        meadow = await game.ok("attempt_stage", stage_name="Meadow")
        assert meadow["cleared"] and "easy" not in str(meadow)
        mine = await game.refused("needs_clarification", "attempt_stage", stage_name="Mine")
        assert "easy, adventure, brutal, hell" in mine["clarify"]["question"]


async def test_a_world_names_its_own_difficulties_and_coins(sqlite_db):
    world, levels = world_with(), {"calm": 1, "rough": 1}
    stages = Index(replace(stage, levels=levels) for stage in world.stages.values())
    world = replace(world, stages=stages, own_difficulties=("Calm", "Rough"), coins={"sp": 10})
    world = with_table(world, "attempts = { dc = { CALM = 4 }, loot = { Rough = 1.6 } }\n" + TABLE)
    async with at_table(sqlite_db, world) as game:
        calm = await game.ok("attempt_stage", stage_name="Mine", difficulty="Calm")
        rough = await game.ok("attempt_stage", stage_name="Mine", difficulty="rough")
        assert (await propose(game, amount="50", unit="sp"))["total"] == 500
    assert (calm["check"]["dc"], rough["check"]["dc"]) == (4, 16)
    assert calm["loot"] == lines({"Iron Ore": 4, "Old Map": 1})
    assert rough["loot"] == lines({"Iron Ore": 6, "Old Map": 1})
