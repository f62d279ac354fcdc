"""Timers: at their own times, whoever applies them and however late."""

from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.rules import MAX_BALANCE
from mcp_npc_tasks.world.model import ItemLine
from tests.board.hall import (
    HALL,
    STOCKED,
    act,
    cast,
    differences,
    feed,
    listed,
    look,
    notices,
    post,
    purse,
)
from tests.support import Clock, play


async def test_two_missed_checkpoints_in_a_row_lose_the_task(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        ann, bo = await cast(game, "ann", "bo")
        song = await post(ann)
        await act(bo, song, "claim")
        clock.advance(hours=23)
        await game.engine.tick()
        assert (await notices(bo))[0].startswith("A checkpoint is due at 2027-01-16T08:00:00Z.")
        clock.advance(hours=7)
        missed = await look(bo, song)
        assert missed["missed_checkpoints"] == 1
        assert missed["timers"][0] == {"action": "checkpoint_miss", "at": "2027-01-17T08:00:00Z"}
        assert "missed_checkpoints" not in await act(bo, song, "checkpoint")
        clock.advance(hours=48, seconds=-1)
        assert (await look(bo, song))["state"] == "claimed"
        clock.advance(seconds=1)
        assert await listed(bo) == [song]


async def test_holds_that_ran_out_do_not_count_against_a_claim(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        ann, bo = await cast(game, "ann", "bo")
        for _ in range(3):
            await act(bo, await post(ann, deadline="1h"), "claim")
        fourth = await post(ann)
        clock.advance(hours=1)
        assert (await act(bo, fourth, "claim"))["state"] == "claimed"


async def test_a_silent_publisher_is_warned_and_then_pays(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        ann, bo = await cast(game, "ann", "bo")
        song = await post(ann)
        await act(bo, song, "claim")
        await act(bo, song, "submit", text="La")
    clock.advance(hours=46)
    async with play(db, HALL, clock=clock) as game:
        ann, bo = game.acting(player="ann"), game.acting(player="bo")
        assert "or the server settles it" in (await notices(ann))[0]
        assert await purse(bo) == 0
        clock.advance(hours=2)
        await game.engine.tick()
        assert await purse(bo) == 1000


async def test_the_earliest_complete_entry_wins_a_contest_that_nobody_judges(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        ann, bo, cy, di = await cast(game, "ann", "bo", "cy", "di")
        won, lost = [await post(ann, template="contest") for _ in range(2)]
        for entrant in bo, cy, di:
            await act(entrant, won, "enter")
        for entrant, answers in (bo, ["Yes", " "]), (di, ["Yes", "Yes"]), (cy, ["Yes", "Yes"]):
            await act(entrant, won, "submit", answers=answers)
        await act(bo, lost, "enter")
        clock.advance(days=13)
        assert (await look(ann, won))["winner"] == "player:di"
        assert (await look(ann, lost))["state"] == "refunded"
        assert await purse(ann) == 9000


async def test_rework_and_disputes_time_out_only_where_the_guild_says_so(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        ann, bo = await cast(game, "ann", "bo")
        tasks = []
        for guild in "Hall", "Annex":
            for action, details in ("reject", {"verdicts": [False, True]}), ("dispute", {}):
                tasks.append(task := await post(ann, guild=guild))
                await act(bo, task, "claim")
                await act(bo, task, "submit", text="La")
                await act(ann, task, action, **details)
        clock.advance(days=7)
        states = [(await look(ann, task))["state"] for task in tasks]
        assert states == ["open", "refunded", "rework", "disputed"]


async def test_a_long_backlog_shows_no_stale_task(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        [ann] = await cast(game, "ann")
        for _ in range(75):
            await post(ann, reward=1, deadline="1h")
        clock.advance(hours=1)
        assert await listed(ann) == []
        await game.engine.tick()
        assert await purse(ann) == 10_000


async def test_a_full_purse_holds_up_only_its_own_payment(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        ann, bo = await cast(game, "ann", "bo")
        song, other = await post(ann), await post(ann, deadline="3d")
        await act(bo, song, "claim")
        await act(bo, song, "submit", text="La")

        async def move(source, target):
            everything = [ItemLine("gold", MAX_BALANCE)]
            await game.engine.database.write(
                lambda tx: ledger.move(tx, source, target, everything, "test", 0)
            )

        await move(ledger.WORLD, "player:bo")
        clock.advance(days=3)
        await game.engine.tick()
        assert [(await look(ann, t))["state"] for t in (song, other)] == ["submitted", "cancelled"]
        await move("player:bo", ledger.WORLD)
        clock.advance(hours=1)
        await game.engine.tick()
        assert await purse(bo) == 1000


async def test_a_week_off_ends_where_a_tick_each_minute_does(new_sqlite_db):
    async def a_week(minutes_between_ticks):
        clock = Clock()
        async with play(new_sqlite_db(), STOCKED, clock=clock) as game:
            ann, bo = await cast(game, "ann", "bo")
            submit, reject = (bo, "submit"), (ann, "reject")
            for template, deadline, steps in [
                ("piecework", "2d", []),
                ("piecework", "30h", [(bo, "claim")]),
                ("piecework", "9d", [(bo, "claim")]),
                ("piecework", "1d", [(bo, "claim"), submit]),
                ("piecework", "1d", [(bo, "claim"), submit, reject]),
                ("piecework", "1d", [(bo, "claim"), submit, (bo, "dispute")]),
                ("contest", "1d", [(bo, "enter"), submit]),
                ("contest", "50h", [(bo, "enter")]),
            ]:
                task = await post(ann, template=template, deadline=deadline)
                for player, action in steps:
                    await act(player, task, action, answers=["a", "b"], verdicts=[False, True])
            for _ in range(7 * 24 * 60 // minutes_between_ticks):
                clock.advance(minutes=minutes_between_ticks)
                await game.engine.tick()
            assert await differences(game) == []
            events = [event for event in await feed(game) if event["type"] != "progress_reported"]
            stored = await game.stored()
            return events, {t: rows for t, rows in stored.items() if t.startswith(("board", "bal"))}

    events, stored = await a_week(7 * 24 * 60)
    assert (events, stored) == await a_week(1)
    assert {event["action"] for event in events if event.get("by") == "clock"} == {
        "open_expire",
        "checkpoint_miss",
        "hold_timeout",
        "contest_close",
        "review_auto_accept",
        "rework_timeout",
        "dispute_timeout",
    }
