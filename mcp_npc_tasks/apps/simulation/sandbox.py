"""An engine on a database that is thrown away, with a clock of its own."""

import sqlite3
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from anyio.lowlevel import checkpoint
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from mcp_npc_tasks.apps.scripted_player import ScriptedPlayer
from mcp_npc_tasks.engine.assembly import Engine, open_engine
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.store.database import Row, T, Transaction, Work
from mcp_npc_tasks.store.sqlite import open_sqlite
from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.world.model import World

_FIRST_DAY = 1_800_036_000  # 18:00 UTC
_DIALECT = SQLiteDialect_pysqlite(paramstyle="qmark")


@dataclass
class Sandbox:
    driver: sqlite3.Connection
    now: int = _FIRST_DAY
    engine: Engine = field(init=False)
    calls: int = 0
    refusals: Counter[tuple[str, str]] = field(default_factory=Counter)  # by code and player

    def player(self, name: str, random: Random) -> ScriptedPlayer:
        world, tools = self.engine.world, self.engine.registry.entries
        return ScriptedPlayer(world, partial(self._send, name), tools, name, random)

    async def _send(self, player: str, tool: str, arguments: Json, as_host: bool) -> Json:
        session = self.engine.session(player, role=HOST if as_host else "player")
        reply = await session.send(tool, arguments)
        self.calls += 1
        if not self.calls % 100:
            await checkpoint()  # nothing else waits, and Ctrl+C needs a pause to land in
        if reply["status"] == "unavailable":  # figures with calls missing would mislead
            raise UserError(f"The simulation stopped at {tool}: {reply['message']}")
        if is_refusal(reply):
            codes = [error["code"] for error in reply.get("validation_errors") or ()]
            self.refusals[codes[0] if codes else reply["status"], player] += 1
        return reply

    async def pass_hours(self, hours: int) -> None:
        self.now += hours * 3600
        await self.engine.tick()

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Takes back all that happens in the block, the passing of time included."""
        now = self.now
        with closing(sqlite3.connect(":memory:")) as before:
            self.driver.backup(before)
            yield
            before.backup(self.driver)
        self.now = now


@dataclass(frozen=True)
class _Scratch:
    """A database for one caller that keeps nothing: no thread hop a statement, no syncing."""

    driver: sqlite3.Connection

    async def fetch(self, statement: Statement, values: Mapping[str, Any]) -> Sequence[Row]:
        return self.driver.execute(*statement.bind(_DIALECT, values)).fetchall()

    async def lock(self, name: str) -> None:
        """Does nothing, since there is nobody to wait for."""

    async def read(self, work: Work[T]) -> T:
        return await work(Transaction(self, False))

    async def write(self, work: Work[T]) -> T:
        with self.driver:
            self.driver.execute("BEGIN")
            return await work(Transaction(self, True))


@asynccontextmanager
async def open_sandbox(world: World, seed: int) -> AsyncIterator[Sandbox]:
    with tempfile.TemporaryDirectory(prefix="npc-tasks-simulation-") as folder:
        path = Path(folder, "simulation.sqlite")
        async with open_sqlite(path, world.id):
            pass  # that made the schema
        with closing(sqlite3.connect(path, isolation_level=None)) as driver:
            driver.row_factory = sqlite3.Row
            driver.executescript(
                "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON"
            )
            box = Sandbox(driver)
            async with open_engine(
                world, _Scratch(driver), clock=lambda: box.now, seed=seed, background=False
            ) as box.engine:
                yield box
