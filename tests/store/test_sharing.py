"""Two server processes on one database, as Claude Desktop starts them."""

import asyncio

from tests.support import handshake, lines, over_stdio, run_cli
from tests.village import errand


async def test_two_processes_start_together_and_publish_and_pay_once(db):
    ready, done = asyncio.Queue(), asyncio.Event()

    async def serve():
        async with over_stdio(db, "--npc", "Odo Finch") as game:
            await ready.put(game)
            await done.wait()

    async def fifty(tool, **arguments):
        return await asyncio.gather(*(games[n % 2].ok(tool, **arguments) for n in range(50)))

    async with asyncio.TaskGroup() as servers:
        for _ in range(2):
            servers.create_task(serve())
        games = [await ready.get(), await ready.get()]
        drafts = await fifty("draft_agent_task", **errand(gold=200))
        assert len({draft["draft_id"] for draft in drafts}) == 50
        pending = (await games[0].ok("talk_to_npc"))["pending_draft"]
        confirmed = await fifty("confirm_agent_task", **handshake(pending))
        paid = await fifty("turn_in_task", task_id=confirmed[0]["task_id"])
        assert confirmed == confirmed[:1] * 50 and paid == paid[:1] * 50
        done.set()

    async with over_stdio(db) as restarted:
        [task] = (await restarted.ok("list_tasks"))["tasks"]
        assert (task["status"], task["rewards"]) == ("completed", lines(gold=200))
        assert (await restarted.ok("get_journal"))["purse"]["gold"] == 200
    assert run_cli("verify", "--db", db).returncode == 0
