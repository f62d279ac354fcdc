"""A database for one caller that keeps nothing: no thread hop per statement, and no syncing."""

import sqlite3
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from mcp_npc_tasks.store.database import Database, Row, T, Transaction, Work
from mcp_npc_tasks.store.sqlite import open_sqlite
from mcp_npc_tasks.store.statements import Statement

_DIALECT = SQLiteDialect_pysqlite(paramstyle="qmark")


@dataclass(frozen=True)
class _Scratch:
    driver: sqlite3.Connection

    async def fetch(self, statement: Statement, values: Mapping[str, Any]) -> Sequence[Row]:
        return self.driver.execute(*statement.bind(_DIALECT, values)).fetchall()

    async def lock(self, name: str) -> None:
        """There is nobody to wait for."""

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
