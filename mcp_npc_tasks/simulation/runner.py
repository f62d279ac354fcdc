"""A whole simulation, on a database that is thrown away."""

import sqlite3
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

from anyio.lowlevel import checkpoint
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.simulation.day import play_day
from mcp_npc_tasks.simulation.loops import find_loops
from mcp_npc_tasks.simulation.player import ScriptedPlayer
from mcp_npc_tasks.simulation.records import Plan, Results, Style, Tally
from mcp_npc_tasks.store.database import Database, Row, T, Transaction, Work
from mcp_npc_tasks.store.sqlite import open_sqlite
from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.world.model import World

_FIRST_DAY = 1_800_036_000  # 18:00 UTC
_DAY = 86_400
_DIALECT = SQLiteDialect_pysqlite(paramstyle="qmark")


async def simulate(world: World, plan: Plan, on_day: Callable[[], None]) -> Results:
    """Plays every player's days, then looks for loops. The plan's seed decides all of it."""
    now, tally, order = _FIRST_DAY, Tally(), Random(f"{plan.seed}")
    async with (
        scratch_database(world.id) as db,
        open_engine(world, db, clock=lambda: now, seed=plan.seed, background=False) as engine,
    ):
        players = [
            ScriptedPlayer(
                engine, tally, f"{style}-{number}", style, Random(f"{plan.seed}/{number}")
            )
            for number, style in zip(range(plan.players), cycle(Style))
        ]
        for player in players:
            await player.read_journal()
        for day in range(1, plan.days + 1):
            now = _FIRST_DAY + (day - 1) * _DAY
            await engine.tick()
            order.shuffle(players)  # the first to come have the pick of the board
            for player in players:
                await play_day(player, day)
                on_day()
                await checkpoint()  # nothing else waits, and Ctrl+C needs a pause to land in
        loops = await find_loops(engine)
        return Results(plan, frozenset(engine.registry.entries), tally, loops)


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
async def scratch_database(world_id: str) -> AsyncIterator[Database]:
    with tempfile.TemporaryDirectory(prefix="npc-tasks-simulation-") as folder:
        path = Path(folder, "simulation.sqlite")
        async with open_sqlite(path, world_id):
            pass  # that made the schema
        with closing(sqlite3.connect(path, isolation_level=None)) as driver:
            driver.row_factory = sqlite3.Row
            driver.executescript("PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON")
            yield _Scratch(driver)
