"""A real MCP client on a real server and database, in memory or in another process."""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import httpx2
import sqlalchemy as sa
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.identity import Credentials
from mcp_npc_tasks.engine.scripting import handshake
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.world.load import load_world
from tests import forked

ROOT = Path(__file__).parents[1]
SHIPPED = {
    "lowwater": ROOT / "mcp_npc_tasks/world/builtin",
    "init": ROOT / "mcp_npc_tasks/world/template",
    "qingshi": ROOT / "examples/worlds/qingshi",
    "hollow-fen": ROOT / "examples/worlds/hollow-fen",
}
COMMAND = [sys.executable, "-m", "mcp_npc_tasks"]


@cache
def builtin():
    return load_world()


@dataclass
class Clock:
    now: int = 1_800_000_000  # 08:00 UTC

    def __call__(self):
        return self.now

    def advance(self, *, seconds=0, minutes=0, hours=0, days=0):
        self.now += seconds + 60 * (minutes + 60 * (hours + 24 * days))


@dataclass(frozen=True)
class Game:
    client: Client
    engine: object = None  # only for a server in this process
    meta: dict = field(default_factory=dict)

    def acting(self, **keys):
        """The same connection, with `_meta` such as player="bo", npc="Smith" or role="host"."""
        return replace(self, meta=self.meta | {f"npc-tasks/{k}": v for k, v in keys.items()})

    @property
    def host(self):
        return self.acting(role="host")

    async def call(self, tool, /, **arguments):
        """The reply, after checking what holds for every reply."""
        result = await self.client.call_tool(tool, arguments, meta=self.meta or None)
        reply = result.structured_content
        assert [json.loads(block.text) for block in result.content] == [reply]
        assert result.is_error == is_refusal(reply)
        assert reply["next"]
        return reply

    async def ok(self, tool, /, **arguments):
        reply = await self.call(tool, **arguments)
        assert not is_refusal(reply), reply
        return reply

    async def refused(self, status, tool, /, **arguments):
        """Also checks, for a server in this process, that nothing stored has changed."""
        before = self.engine and await self.stored()
        reply = await self.call(tool, **arguments)
        assert reply["status"] == status, reply
        assert before == (self.engine and await self.stored())
        return reply

    async def stored(self):
        """Every row of every table."""

        async def dump(tx):
            return {
                name: sorted([repr(tuple(row)) for row in await tx.all(_everything_in(name))])
                for name in metadata.tables
            }

        return await self.engine.database.read(dump)


@cache
def _everything_in(table):
    return Statement(sa.select(metadata.tables[table]))


@asynccontextmanager
async def play(
    db, world=None, *, clock=None, mode="auto", elicit=None, player="player", npc=None, **options
):
    """A server in this process. `options` are those of `open_engine`, such as chapter=2."""
    role = "host" if "host" in options.get("toolsets", ()) else "player"
    options = {"clock": clock or Clock(), "background": False} | options
    async with open_engine(world or builtin(), db, **options) as engine:
        credentials = Credentials(engine.session(player, npc, role).caller)
        server = build_server(engine, lambda ctx: credentials)
        async with Client(server, mode=mode, elicitation_callback=elicit) as client:
            yield Game(client, engine)


@asynccontextmanager
async def over_stdio(db, *flags, **client_options):
    """A server in a process of its own."""
    arguments = [*COMMAND[1:], "serve", "--db", db, *map(str, flags)]
    process = StdioServerParameters(command=COMMAND[0], args=arguments, cwd=ROOT)
    async with Client(process, **client_options) as client:
        yield Game(client)


@contextmanager
def http_server(db, *flags):
    """A server process on a free loopback port. Yields its address, without /mcp or /sse."""
    command = [*COMMAND, "serve", "--transport", "http", "--port", "0", "--db", db]
    # On Windows a server that was just ended may hold its files a moment longer.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("wb") as stderr:
            process = subprocess.Popen([*command, *map(str, flags)], stderr=stderr, cwd=ROOT)
        try:
            while not (found := re.search(r"(http://\S+)/mcp", log.read_text(encoding="utf-8"))):
                assert process.poll() is None, log.read_text(encoding="utf-8")
                time.sleep(0.05)
            yield found[1]
        finally:
            process.terminate()
            process.wait()


@asynccontextmanager
async def over_http(url, token=None, *, sse=False, **client_options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx2.AsyncClient(headers=headers, timeout=60) as http:
        if sse:
            transport = sse_client(f"{url}/sse", headers=headers)
        else:
            transport = streamable_http_client(f"{url}/mcp", http_client=http)
        async with Client(transport, **client_options) as client:
            yield Game(client)


def run_cli(*arguments, **options):
    if forked.IS_POSSIBLE and not options:
        return forked.run([*map(str, arguments)], ROOT, timeout=120)
    options = {"cwd": ROOT, "stdin": subprocess.DEVNULL, "timeout": 120} | options
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )


def lines(counts=None, **more):
    """Item lines: lines(gold=5) or lines({"Iron Ore": 2})."""
    return [{"item_name": name, "count": n} for name, n in ((counts or {}) | more).items()]


def stage(name, difficulty="easy"):
    return [{"stage_name": name, "difficulty": difficulty}]


def codes(reply):
    return [error["code"] for error in reply["validation_errors"]]


async def publish(game, **terms):
    return await game.ok(
        "confirm_agent_task", **handshake(await game.ok("draft_agent_task", **terms))
    )
