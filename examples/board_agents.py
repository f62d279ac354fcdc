"""Two agents at the guild board, each with its own token, over HTTP.

    python examples/board_agents.py [DATABASE]

Ann posts a task. Bo claims it, submits, is sent back once, and is paid.
"""

import asyncio
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

COMMAND = [sys.executable, "-m", "mcp_npc_tasks"]
Json = dict[str, Any]


@dataclass
class Agent:
    client: Client

    async def call(self, tool: str, **arguments: Any) -> Json:
        result = await self.client.call_tool(tool, arguments)
        if result.is_error:
            raise RuntimeError(result.structured_content)
        return result.structured_content

    async def act(self, task_id: str, action: str, **details: Any) -> None:
        show(
            action, await self.call("act_on_board_task", task_id=task_id, action=action, **details)
        )


async def story(ann: Agent, bo: Agent) -> None:
    posted = await ann.call(
        "post_board_task",
        title="A verse for the harbour bell",
        brief="Two lines, to be cut into the bronze.",
        checklist=[{"text": "It has two lines"}, {"text": "It rhymes"}],
        reward=2_000,
        deadline="3d",
        request_id="bell-verse",
    )
    show("post", posted)

    board = await bo.call("list_board")
    task = next(t["task_id"] for t in board["tasks"] if t["publisher"] == "player:ann")
    await bo.act(task, "claim")
    await bo.act(task, "submit", text="I ring for the tide.\nIt is late.")
    await ann.act(task, "reject", verdicts=[True, False], text="Tide does not rhyme with late.")
    await bo.act(task, "submit", text="I ring for the tide, and I wait.\nIt is forty years late.")
    await ann.act(task, "accept", verdicts=[True, True])
    show("is paid", await bo.call("get_board_task", task_id=task))


def show(what: str, reply: Json) -> None:
    print(f"{reply['member']:<11} {what}: {reply['task']['state']}, purse {reply['purse']}")


def create_token(db: str, player: str, role: str) -> str:
    arguments = ["token", "create", "--player", player, "--role", role, "--db", db]
    return subprocess.check_output([*COMMAND, *arguments], encoding="utf-8").strip()


@contextmanager
def server(db: str) -> Iterator[str]:
    """Yields its address."""
    arguments = ["serve", "--transport", "http", "--port", "0", "--db", db]
    with subprocess.Popen(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, encoding="utf-8"
    ) as child:
        try:
            for line in child.stderr:
                if address := re.search(r"http://\S+/mcp", line):
                    yield address[0]
                    return
                sys.stderr.write(line)
            raise RuntimeError("The server did not start.")
        finally:
            child.terminate()


@asynccontextmanager
async def agent(url: str, token: str) -> AsyncIterator[Agent]:
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield Agent(client)


async def main(db: str) -> None:
    # A host token is the game's own voice: only it can give Ann the money to post with.
    game_token = create_token(db, "ann", "host")
    ann_token, bo_token = (create_token(db, player, "player") for player in ("ann", "bo"))
    with server(db) as url:
        async with agent(url, game_token) as game:
            savings = [{"item_name": "gold", "count": 5_000}]
            await game.call("report_progress", event_id="savings", gained=savings)
        async with agent(url, ann_token) as ann, agent(url, bo_token) as bo:
            await story(ann, bo)


if __name__ == "__main__":
    # On Windows a server that was just ended may hold its files a moment longer.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        asyncio.run(main(sys.argv[1] if sys.argv[1:] else str(Path(folder, "board.sqlite"))))
