"""What a game needs to keep each player's own place in the feed, and to send what it has."""

from mcp_npc_tasks.host import feed
from tests.support import lines, play
from tests.village import VILLAGE


async def read_all(game, **filters):
    ids, page = [], {"next_after": 0, "has_more": True}
    while page["has_more"]:
        cursor = {"after": page["next_after"], "stamp": page.get("next_stamp")}
        page = await game.host.ok("list_events", **cursor, **filters)
        ids += [event["id"] for event in page["events"]]
    return ids, page["next_after"]


async def test_a_filtered_feed_misses_nothing_and_moves_past_what_it_leaves_out(db, monkeypatch):
    monkeypatch.setattr(feed, "_PAGE", 2)
    monkeypatch.setattr(feed, "_SIFTED", 3)
    async with play(db, VILLAGE) as game:
        assert await read_all(game, of_player="ann") == ([], 0)
        for number, player in enumerate(["ann", "ann", "ann", "bo", "bo", "bo", "bo"]):
            await game.host.acting(player=player).ok("report_progress", event_id=str(number))
        for player in ("ann", "bo"):
            await game.host.acting(player=player).ok("set_player_state", level=2)

        assert await read_all(game, of_player="ann") == ([1, 2, 3, 8], 9)
        assert await read_all(game, types=["player_state_set", "notice"]) == ([8, 9], 9)
        assert await read_all(game, of_player="bo", types=["player_state_set"]) == ([9], 9)
        assert await read_all(game, types=["progress"]) == ([], 9)
        assert await read_all(game) == (list(range(1, 10)), 9)


async def test_an_inventory_may_hold_what_the_world_lacks(sqlite_db):
    held = lines({"Lava Lamp": 1, "Iron Ore": 3})
    async with play(sqlite_db, VILLAGE) as game:
        await game.host.refused("validation_failed", "set_player_state", inventory=held)
        reply = await game.host.ok("set_player_state", inventory=held, skip_unknown=True)
        assert ["Lava Lamp" in each["reason"] for each in reply["rejected"]] == [True]
        assert (await game.ok("get_journal"))["inventory"] == held[1:]
        idle = await game.host.ok("set_player_state", skip_unknown=True)
        assert idle["next"].startswith("Nothing was set")


async def test_a_clock_that_runs_back_is_told_so(sqlite_db):
    async with play(sqlite_db, VILLAGE) as game:
        assert "rejected" not in await game.host.ok("report_progress", event_id="a", game_minutes=9)
        [back] = (await game.host.ok("report_progress", event_id="b", game_minutes=5))["rejected"]
        assert "stays at 9" in back["reason"]
