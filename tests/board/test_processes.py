"""Several server processes on one database."""

import asyncio
import subprocess
import sys
import time
from collections import Counter

from tests.board.hall import act, cast, differences, feed, listed, look, post, purse
from tests.support import ROOT, Clock, builtin, over_stdio, play


async def test_claims_reviews_and_timers_race_and_each_has_one_winner(db):
    async with over_stdio(db) as first, over_stdio(db) as second:
        [ann] = await cast(first, "ann")
        song = await post(ann)
        rivals = [(first, second)[n % 2].acting(player=f"p{n}") for n in range(50)]
        replies = await asyncio.gather(
            *(rival.call("act_on_board_task", task_id=song, action="claim") for rival in rivals)
        )
        assert Counter(reply["status"] for reply in replies) == {"ok": 1, "state_conflict": 49}
        [winner] = [reply["member"] for reply in replies if reply["status"] == "ok"]
        assert (await look(second, song))["holder"] == winner
        assert len(await listed(first)) == len(builtin().guilds.postings)

        # For the server in this process the review window is over; for the others it is not.
        clock = Clock(int(time.time()))
        async with play(db, clock=clock) as late:
            bo, tasks = second.acting(player="bo"), [await post(ann, reward=10) for _ in range(10)]
            for task in tasks:
                await act(bo, task, "claim")
                await act(bo, task, "submit", text="La")
            clock.advance(hours=49)
            review = {"action": "accept", "verdicts": [True, True]}
            for task in tasks:
                accepted, seen = await asyncio.gather(
                    ann.call("act_on_board_task", task_id=task, **review), look(late, task)
                )
                assert accepted["status"] in ("ok", "state_conflict")
                assert seen["state"] == "settled"
            assert await purse(bo) == 100
            paid = [e["task_id"] for e in await feed(first) if e.get("state") == "settled"]
            assert paid == tasks
            assert await differences(late) == []


async def test_servers_that_tick_together_put_up_each_posting_once(db):
    clock = Clock()
    async with play(db, clock=clock) as first, play(db, clock=clock) as second:
        clock.advance(days=20)
        await asyncio.gather(first.engine.tick(), second.engine.tick())
        assert len(await listed(first)) == len(builtin().guilds.postings)
        assert await differences(first) == []


def test_the_example_of_two_agents(sqlite_db):
    example = [sys.executable, ROOT / "examples" / "board_agents.py", sqlite_db]
    run = subprocess.run(example, capture_output=True, encoding="utf-8", cwd=ROOT, timeout=120)
    assert run.returncode == 0, run.stderr
    assert [line.split(maxsplit=1)[1] for line in run.stdout.splitlines()] == [
        "post: open, purse 3000",
        "claim: claimed, purse 0",
        "submit: submitted, purse 0",
        "reject: rework, purse 3000",
        "submit: submitted, purse 0",
        "accept: settled, purse 3000",
        "is paid: settled, purse 2000",
    ]
