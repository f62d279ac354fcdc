"""Selling, discounts, and that trade alone never gains."""

from dataclasses import replace
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st
from mcp import types

from mcp_npc_tasks.tabletop.arguments import PurchaseArgument
from mcp_npc_tasks.tabletop.rules.prices import Market, outdated, price
from mcp_npc_tasks.tabletop.rules.shops import asking_price, discount, sale_price
from mcp_npc_tasks.world.names import Index
from tests.support import codes, lines, play
from tests.table.seating import at_table, holdings, propose, seed_giving, ware, world_with
from tests.table.test_purchases import settle

SHOPS = """
shops.sell_share = 0.5
shops.refused_kinds = ["intel"]
shops.friend_discount = 0.1
shops.haggle_discount = 0.2
shops.haggle_attribute = "cha"
"""


def market():
    return world_with(SHOPS)


async def test_an_offer_moves_nothing_and_a_sale_pays_the_worlds_share(db):
    pack = {"Iron Ore": 3, "Old Map": 1, "Meteor Shard": 1, "k_points": 5}
    async with at_table(db, market()) as game:
        await game.host.ok("set_player_state", inventory=lines(pack))
        ore = lines({"iron ore": 1, "Iron Ore": 1})
        offer = await game.ok("sell_items", items=ore)
        assert (offer["state"], offer["npc"], offer["total"]) == ("offered", "Smith", 1000)
        assert await holdings(game) == pack
        assert (await game.ok("sell_items", items=ore, accept=True))["state"] == "sold"
        assert await holdings(game) == pack | {"Iron Ore": 1, "copper": 1000}
        sold = (await game.host.ok("list_events"))["events"][-1]
        assert (sold["type"], sold["paid"]) == ("items_sold", 1000)

        unsold = lines(pack | {"Iron Ore": 2})
        reply = await game.refused("rule_violation", "sell_items", items=unsold, accept=True)
        assert codes(reply) == ["not_held", "not_bought", "not_bought", "not_bought"]
        typo = await game.refused("validation_failed", "sell_items", items=lines({"Irn Ore": 1}))
        assert "Iron Ore" in typo["validation_errors"][0]["fix"]


async def test_the_person_can_stop_a_sale(sqlite_db):
    async def person(context, params):
        assert params.message == "Sell 1 × Dagger for 2500 copper?"
        return types.ElicitResult(action="decline")

    async with at_table(sqlite_db, market(), elicit=person) as game:
        await game.host.ok("set_player_state", inventory=lines(Dagger=1))
        await game.refused("forbidden", "sell_items", items=lines(Dagger=1), accept=True)


async def test_friendship_and_a_won_roll_lower_the_price_for_a_day(sqlite_db):
    async def potion():
        return (await game.ok("get_table_state"))["shops"][0]["prices"]["Potion"]

    async with at_table(sqlite_db, market(), seed=seed_giving(20), copper=1000) as game:
        assert (await propose(game, amount="4"))["code"] == "below_list_price"
        won = await game.ok("haggle_in_shop", npc="Smith")
        assert (won["check"]["success"], won["prices"]["Potion"]) == (True, 400)
        again = await game.refused("rule_violation", "haggle_in_shop", npc="Smith")
        assert codes(again) == ["already_haggled"]
        await game.refused("rule_violation", "haggle_in_shop", npc="Elder")

        await game.acting(npc="Smith").host.ok("set_player_state", affinity=50)
        assert await potion() == 350
        assert "350 copper" in (await propose(game, amount="3.49"))["advice"]
        quote = await propose(game, amount="3.5")
        await game.ok("dice_checks", world_time_advance={"minutes": 30})
        assert await potion() == 450
        assert (await settle(game, quote, "accept"))["paid"] == 350


async def test_a_lost_roll_changes_no_price_and_is_not_rolled_again(sqlite_db):
    async with play(sqlite_db, seed=lambda _: seed_giving(1)) as game:
        lost = await game.ok("haggle_in_shop", npc="Odo")
        assert (lost["check"]["success"], lost["prices"]["Boathook"]) == (False, 3000)
        await game.refused("rule_violation", "haggle_in_shop", npc="Odo")


shares = st.fractions(0, 1, max_denominator=100)


@given(
    st.tuples(shares, shares, shares),
    st.integers(1, 10**6),
    st.lists(st.tuples(st.integers(-30, 8), st.integers(0, 100), st.booleans(), shares)),
)
def test_no_run_of_buying_and_selling_gains(figures, listed, trades):
    """Each trade sells some of the stock, or tries to buy at or under the day's asking price."""
    world, keys = market(), ("sell_share", "friend_discount", "haggle_discount")
    shops = replace(world.ruleset.shops, **dict(zip(keys, figures, strict=True)))
    rules = replace(world.ruleset, shops=shops)
    world = replace(world, items=Index([replace(world.items["Potion"], price=listed)]))
    gold = stock = 0
    for count, affinity, won, bid in trades:
        if count <= 0:
            sold = min(-count, stock)
            gold, stock = gold + sale_price(shops, listed, sold), stock - sold
            continue
        off = discount(shops, affinity, won)
        total = round(asking_price(shops, listed, off) * count * min(1, bid + Fraction(1, 2)))
        sent = PurchaseArgument(**ware(amount=str(total), unit="copper", quantity=count))
        terms = price(world, rules, sent, market=Market(discount=off))
        if terms.delivers:
            assert outdated(world, rules, terms) is None
            gold, stock = gold - terms.total, stock + count
    assert gold + sale_price(shops, listed, stock) <= 0
