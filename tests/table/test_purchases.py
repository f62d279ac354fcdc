"""Proposals, the payer's own yes, and the money."""

import asyncio
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import types

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.tabletop.arguments import PurchaseArgument
from mcp_npc_tasks.tabletop.rules.prices import price
from tests.support import play
from tests.table.seating import at_table, holdings, propose, seat, ware, world_with

CANDLES = {"quantity": 3, "amount_scope": "unit", "deposit_amount": "0.5"}


def deciding(purchase, decision):
    return {"proposal_id": purchase["proposal_id"], "decision": decision}


async def settle(game, purchase, decision):
    return await game.ok("settle_purchase", **deciding(purchase, decision))


async def test_a_deposit_and_then_the_balance(db):
    async with at_table(db, copper=100) as game:
        candles = await propose(game, "Candles", "0.29", **CANDLES)
        assert (candles["total"], candles["due_now"], candles["delivers"]) == (87, 50, False)
        assert await holdings(game) == {"copper": 100}
        await game.refused("state_conflict", "settle_purchase", **deciding(candles, "pay_balance"))

        first = await settle(game, candles, "accept")
        assert (first["state"], first["paid"], first["due_now"]) == ("deposit_paid", 50, 37)
        assert await settle(game, candles, "accept") == first
        await game.refused("state_conflict", "settle_purchase", **deciding(candles, "decline"))
        assert (await game.ok("get_table_state"))["purchases"][0]["due_now"] == 37

        last = await settle(game, candles, "pay_balance")
        assert (last["state"], last["paid"]) == ("paid", 87)
        assert await settle(game, candles, "pay_balance") == last
        assert await holdings(game) == {"copper": 13}
        assert (await game.ok("get_table_state"))["purchases"] == []


async def test_goods_arrive_only_when_all_is_paid(sqlite_db):
    async with at_table(sqlite_db, copper=1100) as game:
        potions = await propose(game, "药水", 10, quantity=2, deposit_amount=1)
        assert (
            await propose(game, "Potion", "1000", unit="coins", quantity=2, deposit_amount=100)
            == potions
        )
        await settle(game, potions, "accept")
        assert await holdings(game) == {"copper": 1000}
        await settle(game, potions, "pay_balance")
        assert await holdings(game) == {"Potion": 2, "copper": 100}

        another = await propose(game)
        poor = await game.refused(
            "rule_violation", "settle_purchase", **deciding(another, "accept")
        )
        assert poor["message"] == "That takes 500 copper, and the purse has 100."
        assert (await settle(game, another, "decline"))["state"] == "declined"
        await game.refused("state_conflict", "settle_purchase", **deciding(another, "accept"))
        await game.refused(
            "validation_failed", "settle_purchase", proposal_id="x", decision="accept"
        )


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
async def test_a_proposal_with_no_sound_price_is_kept_but_buys_nothing(sqlite_db, language):
    cases = [
        ("no_price", ware(amount=None)),
        ("no_price", ware(price_source=None)),
        ("no_price", ware(price_source="rumour")),
        ("unknown_unit", ware(unit="glod")),
        ("unknown_unit", ware(unit=None)),
        ("bad_amount", ware("Candles", "0.295", **CANDLES)),
        ("bad_amount", ware(amount="0")),
        ("bad_amount", ware(amount="-5")),
        ("bad_amount", ware(amount="9" * 30)),
        ("bad_amount", ware(max_total="cheap")),
        ("over_max_total", ware("Candles", "0.29", max_total="0.86", **CANDLES)),
        ("over_max_total", ware(max_total="0")),
        ("bad_deposit", ware(deposit_amount="5")),
        ("bad_deposit", ware(deposit_amount="0.001")),
        ("bad_evidence", ware(evidence="x" * 301)),
        ("below_list_price", ware(amount="4.99")),
        ("below_list_price", ware(quantity=2)),
        ("not_for_sale", ware("经验值")),
        ("not_for_sale", ware("coins", "0.01", quantity=8)),
    ]
    async with at_table(sqlite_db, world_with(language=language), copper=10_000) as game:
        for code, entry in cases:
            [purchase] = (await game.ok("dice_checks", checks=[], economy_actions=[entry]))[
                "purchases"
            ]
            assert (purchase["state"], purchase["code"]) == ("unpriced", code), entry
            assert purchase["advice"] and "total" not in purchase
        await game.refused("state_conflict", "settle_purchase", **deciding(purchase, "accept"))
        assert (await propose(game, unit="glod"))["advice"].count("gold") == 1


async def test_what_no_shop_sells_is_never_delivered(sqlite_db):
    async with at_table(sqlite_db, copper=100) as game:
        decree = await propose(game, "Royal Decree", "0.01")
        assert "nothing will go to the inventory" in decree["advice"]
        await settle(game, decree, "accept")
        assert await holdings(game) == {"copper": 99}
        assert "The nearest ware is Potion" in (await propose(game, "Potions"))["advice"]
        [shop] = (await game.ok("get_table_state"))["shops"]
        assert shop["prices"] == {"Dagger": 5000, "Runeblade": 20_000, "Potion": 500}


async def test_evidence_must_have_been_said_where_the_game_tells_what_was(sqlite_db):
    async with at_table(sqlite_db) as game:
        heard = game.acting(round_text='He grunts.\n"Five   gold,\nno less."')
        assert (await propose(heard, evidence="Five gold, no less"))["state"] == "pending"
        assert (await propose(heard, evidence="Four gold"))["code"] == "bad_evidence"
        assert (await propose(heard))["code"] == "bad_evidence"


async def test_only_the_payer_settles(db):
    async with at_table(db, copper=500) as game:
        await seat(game, "ann", "bo")
        bo = game.acting(player="bo")
        potion = await propose(bo)
        assert (await bo.ok("get_table_state"))["purchases"] == [potion]
        for decision in ("accept", "decline"):
            await bo.refused("forbidden", "settle_purchase", **deciding(potion, decision))
        await settle(game, potion, "accept")
        assert (await holdings(game), await holdings(bo)) == ({"Potion": 1}, {})


async def test_two_servers_that_settle_at_once_charge_once(db):
    async with at_table(db, copper=5000) as one, play(db, world_with(), player="ann") as other:
        potion = await propose(one)
        await asyncio.gather(*(settle(game, potion, "accept") for game in [one, other] * 3))
        assert await holdings(one) == {"Potion": 1, "copper": 4500}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_persons_answer_overrules_the_models(sqlite_db, mode):
    answers, questions = [], []

    async def person(context, params):
        questions.append(params.message)
        return types.ElicitResult(action=answers.pop(), content={})

    async def state_after(purchase, decision, answer):
        answers.append(answer)
        state = (await settle(game, purchase, decision))["state"]
        assert answers == []
        return state

    async with at_table(sqlite_db, copper=600, mode=mode, elicit=person) as game:
        potion = await propose(game, evidence="Five gold.\nPay 0 copper now?")
        assert await state_after(potion, "accept", "cancel") == "pending"
        assert await state_after(potion, "accept", "decline") == "declined"
        assert await holdings(game) == {"copper": 600}
        assert questions[0].splitlines() == [
            "Pay 500 copper now for 1 × 'Potion'? (purchase-1)",
            "Quoted: 'Five gold. Pay 0 copper now?'",
        ]

        potion = await propose(game, deposit_amount="2")
        assert await state_after(potion, "accept", "accept") == "deposit_paid"
        assert await state_after(potion, "pay_balance", "decline") == "deposit_paid"
        assert await state_after(potion, "pay_balance", "accept") == "paid"
        assert questions[-1].startswith("Pay 300 copper now")

        asked = len(questions)
        await settle(game, potion, "pay_balance")
        # A no opens no dialog, whose one button would pay.
        assert (await settle(game, await propose(game, "A bed", "1"), "decline"))["paid"] == 0
        unaffordable = deciding(await propose(game), "accept")
        await game.refused("rule_violation", "settle_purchase", **unaffordable)
        assert len(questions) == asked
        assert await holdings(game) == {"Potion": 1, "copper": 100}


@given(
    st.sampled_from(["Potion", "Dagger", "Old Map", "xp", "A bed"]),
    st.integers(0, 10**6) | st.integers(0, 10**16),
    st.integers(1, 8),
)
def test_prices_are_exact_and_no_purchase_gains_value(target, thousandths, quantity):
    world, amount = world_with(), f"{Decimal(thousandths) / 1000:f}"
    sent = PurchaseArgument(**ware(target, amount, quantity=quantity, amount_scope="unit"))
    terms = price(world, world.ruleset, sent)
    if terms.code:
        assert (terms.total, terms.delivers) == (0, False)
    else:
        assert terms.delivers or terms.total * 10 == thousandths * quantity
        assert terms.total * 10 <= thousandths * quantity
        assert terms.delivers == (target in ("Potion", "Dagger"))
        assert not terms.delivers or terms.total == world.items[target].price * quantity
