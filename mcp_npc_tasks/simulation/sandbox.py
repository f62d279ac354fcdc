"""An engine on a database that is thrown away, with a clock of its own."""

import sqlite3
import tempfile
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from mcp_npc_tasks.engine.assembly import Engine, open_engine
from mcp_npc_tasks.store.database import Row, T, Transaction, Work
from mcp_npc_tasks.store.sqlite import open_sqlite
from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.world.model import World

_FIRST_DAY = 1_800_036_000  # 18:00 UTC
DAY = 86_400
_DIALECT = SQLiteDialect_pysqlite(paramstyle="qmark")


@dataclass
class Sandbox:
    driver: sqlite3.Connection
    now: int = _FIRST_DAY
    engine: Engine = field(init=False)

    async def pass_days(self, days: int = 1) -> None:
        self.now += days * DAY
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
