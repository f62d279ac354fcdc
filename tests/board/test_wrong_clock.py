"""A clock that was ahead, and a dispute that nobody rules on."""

from tests.board.hall import HALL, STOCKED, act, cast, feed, listed, look, post, purse, report
from tests.support import Clock, play, stage


async def test_one_start_a_year_ahead_replays_nothing_and_leaves_no_far_deadline(db):
    async with play(db, STOCKED) as game:
        [ann] = await cast(game, "ann")
        deadline = (await look(ann, *await listed(ann)))["deadline"]
    (ahead := Clock()).advance(days=365)
    async with play(db, STOCKED, clock=ahead) as game:
        assert [e["type"] for e in await feed(game)].count("board_task_posted") == 2
    async with play(db, STOCKED, clock=(clock := Clock())) as game:
        [posting] = await listed(game)
        assert (await look(game, posting))["deadline"] == deadline
        clock.advance(hours=50)
        assert (await look(game, posting))["state"] == "cancelled"


async def test_a_posting_paid_under_a_wrong_clock_returns(db):
    (clock := Clock()).advance(days=365)
    async with play(db, STOCKED, clock=clock) as game:
        await act(game, task := (await listed(game))[0], "claim")
        await report(game, cleared=stage("Mine"), gained=[{"item_name": "Iron Ore", "count": 2}])
        await act(game, task, "submit")
        clock.advance(days=-365)
        await game.engine.tick()
        assert len(await listed(game, state="open")) == 1


async def test_a_dispute_that_times_out_pays_work_that_the_server_checked(db):
    clock, mine = Clock(), {"stage_name": "Mine"}
    async with play(db, HALL, clock=clock) as game:
        ann, bo = await cast(game, "ann", "bo")
        tasks = []
        for checklist in [mine], [mine, {"text": "Neatly"}], [{"stage_name": "Meadow"}]:
            tasks.append(task := await post(ann, checklist=checklist))
            await act(bo, task, "claim")
            await report(bo, cleared=stage("Mine"))
            await act(bo, task, "submit", answers=["Done"] * len(checklist))
            await act(ann, task, "dispute")
        clock.advance(days=7)
        states = [(await look(ann, task))["state"] for task in tasks]
        assert (states, await purse(bo)) == (["settled", "refunded", "refunded"], 1000)
