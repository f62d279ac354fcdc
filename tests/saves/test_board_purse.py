"""No sequence of saves and loads makes or loses gold for others."""

import random
from dataclasses import dataclass

from mcp_npc_tasks.host.saving import blank_save
from mcp_npc_tasks.store.connect import is_postgres
from tests.board.hall import HALL, act, differences, look, post, purse, report
from tests.saves.editing import load, save_of
from tests.support import lines, play

MOVES = ["earn", "pay", "paid", "post", "slot", "reset", *["save"] * 2, *["load"] * 3]


async def pay(payer, friend, gold):
    task = await post(payer, reward=gold)
    await act(friend, task, "claim")
    await act(friend, task, "submit", text="La")
    await act(payer, task, "accept", verdicts=[True, True])


async def test_a_save_from_another_database_brings_its_own_purse(new_db):
    async with play(new_db(), HALL) as game:
        await report(game, gained=lines(gold=1000))
        save = await save_of(game)
    async with play(new_db(), HALL) as game:
        bo = game.acting(player="bo")
        for player in game, bo:
            await report(player, gained=lines(gold=5000))
        await pay(game, bo, 900)
        await pay(bo, game, 3900)
        own = await save_of(game)
        for each, gold in (save, 1000), (own, 8000), (save, 1000):
            await load(game, each)
            assert await purse(game) == gold
        assert await differences(game) == []


async def test_a_round_trip_through_a_slot_charges_escrow_once(db):
    async with play(db, HALL) as game:
        await report(game, gained=lines(gold=3000))
        task, slot = await post(game), game.acting(player="slot")
        for _ in range(2):
            await load(slot, await save_of(game))
            await load(game, await save_of(slot))
            assert (await purse(game), (await look(game, task))["state"]) == (2000, "open")
        await act(game, task, "cancel")
        assert await purse(game) == 3000


async def test_gold_that_was_paid_to_a_friend_cannot_be_earned_and_paid_again(db):
    async with play(db, HALL) as game:
        bo, save = game.acting(player="bo"), await save_of(game)
        await report(game, gained=lines(gold=250))
        await pay(game, bo, 250)
        reply = await game.host.refused("state_conflict", "load_player", save=save)
        assert "250" in reply["message"]
        await load(game, blank_save(HALL.id).model_dump())
        await game.host.refused("state_conflict", "load_player", save=save)
        assert (await purse(game), await purse(bo)) == (0, 250)


@dataclass
class Playthrough:
    """What no load may change: the gold that it has had from bo, less what it has paid bo."""

    from_bo: int = 0


async def test_a_game_holds_what_it_earned_and_was_paid_less_what_it_paid(db):
    dice = random.Random(is_postgres(db))
    async with play(db, HALL) as ann:
        bo, slot, bos = ann.acting(player="bo"), ann.acting(player="slot"), 10**6
        await report(bo, gained=lines(gold=bos))
        game, earned, posted = Playthrough(), 0, {}
        saves = [(await save_of(ann), game, earned)]
        for _ in range(40):
            gold, held = dice.randint(1, 9) * 100, await purse(ann)
            match dice.choice(MOVES):
                case "earn":
                    await report(ann, gained=lines(gold=gold))
                    earned += gold
                case "pay" if held:
                    await pay(ann, bo, held)
                    game.from_bo, bos = game.from_bo - held, bos + held
                case "paid":
                    await pay(bo, ann, gold)
                    game.from_bo, bos = game.from_bo + gold, bos - gold
                case "post" if held >= gold:
                    posted[await post(ann, reward=gold)] = gold
                case "save":
                    saves.append((await save_of(ann), game, earned))
                case "slot":
                    save, *facts = dice.choice(saves)
                    await load(slot, save)
                    saves.append((await save_of(slot), *facts))
                case "load":
                    save, its_game, its_earnings = dice.choice(saves)
                    if its_earnings + its_game.from_bo < 0:
                        await ann.host.refused("state_conflict", "load_player", save=save)
                    else:
                        await load(ann, save)
                        game, earned = its_game, its_earnings
                case "reset":
                    await load(ann, blank_save(HALL.id).model_dump())
                    game, earned = Playthrough(), 0
            posted = {t: n for t, n in posted.items() if (await look(ann, t))["state"] == "open"}
            assert await purse(ann) + sum(posted.values()) == earned + game.from_bo
        assert await purse(bo) == bos
        assert await differences(ann) == []
