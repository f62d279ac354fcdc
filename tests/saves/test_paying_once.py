"""The recipes of "Paying exactly once", run as the docs have them."""

import copy
import re
import shutil
import uuid
from collections import Counter
from types import SimpleNamespace

from tests.board.hall import feed
from tests.saves.editing import FIRST, edited, id_of, ore_quest
from tests.support import ROOT, Clock, lines, play, publish, stage
from tests.village import NO_LIMITS, errand, village

_PAGE = (ROOT / "docs/attaching-a-game.md").read_text(encoding="utf-8")
_SECTION = _PAGE.split("## Paying exactly once")[1].split("\n## ")[0]
_names = {"copy": copy, "uuid": uuid}
exec("\n".join(re.findall(r"```python\n(.*?)```", _SECTION, re.S)), _names)
docs = SimpleNamespace(**_names)

WORLD = village(journal="game", limits=NO_LIMITS)
PAY = 20_000


def new_game():
    return {"inventory": Counter(), "last_paid": 0}


def host_of(server, player="player"):
    return server.engine.session(player, role="host")


async def new_quest(server):
    return (await publish(server, **errand(gold=PAY)))["task_id"]


async def test_a_quest_finished_again_after_a_load_pays_once(db):
    async with play(db, WORLD, npc="Smith") as server:
        host, game, quest = host_of(server), new_game(), await new_quest(server)
        before = await docs.save_slot(host, game)
        for _ in range(2):
            await docs.turn_in(host, game, quest)
            await docs.turn_in(host, game, quest)
            assert game["inventory"]["gold"] == PAY
            after = await docs.save_slot(host, game)
            game = await docs.load_slot(host, before)
            assert game["inventory"]["gold"] == 0
            # A game that still pays from the feed finds nothing to pay either.
            assert "task_completed" not in [event["type"] for event in await feed(server)]
        for who in host, host_of(server, "slot"):
            game = await docs.load_slot(who, after)
            assert game["inventory"]["gold"] == PAY
        types = [event["type"] for event in await feed(server)]
        assert (types.count("task_completed"), types.count("task_undone")) == (1, 1)


async def test_a_slot_saved_before_collecting_is_paid_on_loading_in_any_database(new_db):
    async with play(new_db(), WORLD, npc="Smith") as server:
        host, quest = host_of(server), await new_quest(server)
        await host.call("report_progress", event_id="done", completed=[quest])
        slot = await docs.save_slot(host, new_game())
    async with play(new_db(), WORLD, npc="Smith", clock=Clock(1_700_000_000)) as server:
        game = await docs.load_slot(host := host_of(server), slot)
        await docs.turn_in(host, game, await new_quest(server))
        assert game["inventory"]["gold"] == 2 * PAY


async def test_a_game_that_never_rewinds_survives_a_crash_and_a_restored_database(new_sqlite_db):
    db, backup, game = new_sqlite_db(), new_sqlite_db(), new_game()
    async with play(db, WORLD):
        pass
    shutil.copy(db, backup)
    async with play(db, WORLD, npc="Smith") as server:
        host, on_disk = host_of(server), copy.deepcopy(game)
        await docs.turn_in(host, game, await new_quest(server))
        game = on_disk
        for _ in range(2):
            await docs.collect(host, game)
            assert game["inventory"]["gold"] == PAY
        await docs.collect(host_of(server, "bo"), other := new_game())
        assert other == new_game()
    async with play(backup, WORLD, npc="Smith", clock=Clock(Clock.now + 1)) as server:
        await docs.turn_in(host_of(server), game, await new_quest(server))
        assert game["inventory"]["gold"] == 2 * PAY


async def test_a_payout_has_todays_names_and_the_id_of_a_removed_item(db):
    async with play(db, FIRST, npc="Smith") as game:
        first = await ore_quest(game)
        terms = errand(rewards=lines({"gold": 19_000, "Potion": 1}))
        second = (await publish(game, **terms))["task_id"]
        work = {"cleared": stage("Mine"), "gained": lines({"Iron Ore": 2})}
        await game.host.ok("report_progress", event_id="work", **work)
        await game.ok("turn_in_task", task_id=first)
    async with play(db, edited({"Iron Ore": "Bog Iron"}, without=["Potion"]), npc="Smith") as game:
        await game.ok("turn_in_task", task_id=second)
        ore, potion = (await game.host.ok("list_payouts"))["payouts"]
        [*_, event] = (each for each in await feed(game) if each["type"] == "task_completed")
        await game.refused("forbidden", "list_payouts")
    assert ore["handed_in"] == [{"item_name": "Bog Iron", "item_id": id_of("Iron Ore"), "count": 2}]
    for each in potion, event:
        assert each["rewards"][1] == {"item_name": "Potion", "item_id": id_of("Potion"), "count": 1}
