"""The feed after a restore, and the size of its pages."""

from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.store.connect import open_database
from tests.support import Clock, play
from tests.village import VILLAGE


async def report(game, count):
    for number in range(count):
        await game.host.ok("report_progress", event_id=str(number))


async def test_a_restore_is_noticed_before_and_after_the_ids_catch_up(new_db):
    clock = Clock()
    async with play(new_db(), VILLAGE, clock=clock) as game:
        await report(game, 3)
        last = (await game.host.ok("list_events"))["events"][-1]
        cursor = {"after": last["id"], "stamp": last["stamp"]}
        assert (await game.host.ok("list_events", **cursor))["events"] == []
    clock.advance(seconds=1)
    async with play(new_db(), VILLAGE, clock=clock) as restored:  # from before the first event
        await restored.host.refused("state_conflict", "list_events", after=1)
        await report(restored, 2)
        await restored.host.refused("state_conflict", "list_events", after=3)
        await report(restored, 4)  # the same reports again, and one more
        await restored.host.refused("state_conflict", "list_events", **cursor)
        assert (await restored.host.ok("list_events", after=3))["next_after"] == 4


async def test_a_cursor_far_beyond_the_feed_is_refused_while_events_wait(db):
    async with play(db, VILLAGE) as game:
        await report(game, 1)
        await game.host.refused("state_conflict", "list_events", after=10**12)


async def test_events_that_wait_for_their_ids_are_not_taken_for_lost(db):
    async with play(db, VILLAGE) as game:
        await report(game, 106)
        feed = await game.host.ok("list_events", after=104)
    assert [event["id"] for event in feed["events"]] == [105, 106]


async def test_a_page_is_bounded_in_bytes_and_the_pages_miss_nothing(sqlite_db):
    async def long_events(tx):
        for size in (*[30_000] * 4, 120_000, 1):
            await record_event(tx, 0, "note", None, text="x" * size)

    async with play(sqlite_db, VILLAGE) as game, open_database(sqlite_db, None) as database:
        await database.write(long_events)
        pages, feed = [], {"next_after": 0, "has_more": True}
        while feed["has_more"]:
            feed = await game.host.ok("list_events", after=feed["next_after"])
            pages.append([event["id"] for event in feed["events"]])
    assert pages == [[1, 2, 3], [4], [5], [6]]
