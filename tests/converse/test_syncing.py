"""sync_player, on the Godot demo's world."""

import shutil

import pytest

from mcp_npc_tasks.world.load import load_world
from tests.support import ROOT, lines, play

MORE = """
[quests.first]
giver = "Warden Ash"
title = "First"
offer = "Flour."
steps = [{ action = "hand_in", target = "Flour", count = 2 }]
reward_choices = [{ coins = 5 }, { coins = 6 }]

[quests.second]
giver = "Warden Ash"
title = "Second"
offer = "More flour."
steps = [{ action = "hand_in", target = "Flour", count = 2 }]
rewards = { coins = 7 }
"""


@pytest.fixture
def world(tmp_path):
    pack = shutil.copytree(ROOT / "examples/godot/world", tmp_path / "world")
    with (pack / "quests.toml").open("a", encoding="utf-8") as quests:
        quests.write(MORE)
    (pack / "locale").mkdir()
    names = 'msgctxt "name"\nmsgid "Nell"\nmsgstr "内尔"\n'
    (pack / "locale/zh.po").write_text(names, encoding="utf-8")
    return load_world(pack)


def rats(event_id, count=1, target="rat"):
    return {"event_id": event_id, "did": [{"action": "defeat", "target": target, "count": count}]}


async def take(host, npc):
    for choice in ("ask_for_work", "accept"):
        reply = await host.ok("sync_player", turn={"npc": npc, "choice": choice})
    return reply


async def test_a_turn_in_is_paid_in_the_same_call_and_once_if_it_is_sent_again(db, world):
    async with play(db, world, toolsets=["converse"]) as game:
        await take(game.host, "nell")
        met = await game.host.ok("sync_player", reports=[rats("a", 2)], turn={"npc": "ash"})
        [button] = [each for each in met["turn"]["choices"] if each.get("ending") == "reported"]
        host = game.host.acting(idempotency_key="press")
        turn = {"npc": "ash", "choice": button["choice"]}
        first = await host.ok("sync_player", turn=turn)
        [payout] = first["payouts"]
        assert (payout["ending"], payout["rewards"][0]["count"]) == ("reported", 70)
        assert (first["quests"], first["again"], "hand_in" in first["turn"]) == ([], False, False)

        behind = await host.ok("sync_player", turn=turn)
        assert (behind["payouts"], behind["again"], "turn" in behind) == ([payout], True, False)
        last = await host.ok("sync_player", turn=turn, after=payout["id"])
        assert (last["payouts"], last["turn"]) == ([], first["turn"])

        await game.host.ok("load_player", save=(await game.host.ok("save_player"))["save"])
        assert (await game.host.ok("sync_player"))["payouts"] == [payout]


async def test_goods_that_the_game_has_yet_to_take_do_not_pay_a_second_quest(db, world):
    async with play(db, world, toolsets=["converse"]) as game:
        await take(game.host, "ash")
        await take(game.host, "ash")
        state = {"inventory": lines(Flour=2)}
        met = await game.host.ok("sync_player", state=state, turn={"npc": "ash"})
        _, six, second = (x["choice"] for x in met["turn"]["choices"] if x["act"] == "turn_in")
        for choice in (six, second):
            turn = {"npc": "ash", "choice": choice}
            reply = await game.host.ok("sync_player", state=state, turn=turn)
            assert [payout["rewards"][0]["count"] for payout in reply["payouts"]] == [6]
        assert [quest["title"] for quest in reply["quests"]] == ["Second"]


async def test_a_bad_part_holds_up_no_other(sqlite_db, world):
    async with play(sqlite_db, world, toolsets=["converse"]) as game:
        await take(game.host, "nell")
        reports = [rats("a", -1), rats("b", target="cat"), rats("c"), rats("c")]
        reply = await game.host.acting(lang="zh").ok(
            "sync_player", reports=reports, state={"chapter": 9}, turn={"npc": "Nel"}
        )
        paths = [each["path"] for each in reply["rejected"]]
        assert paths == ["reports.0", "reports.1", "state", "turn"]
        [quest] = reply["quests"]
        assert (quest["giver"], quest["giver_id"]) == ("内尔", "nell")
        assert quest["objectives"][0]["have"] == 1
        await game.refused("forbidden", "sync_player")


async def test_a_new_game_has_to_be_asked_for(sqlite_db, world):
    async with play(sqlite_db, world, toolsets=["converse"]) as game:
        assert (await take(game.host, "nell"))["quests"]
        await game.host.refused("needs_clarification", "load_player")
        await game.host.ok("load_player", new_game=True)
        assert (await game.host.ok("sync_player"))["quests"] == []
