"""A SQLite file that several processes can share."""

import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import aiosqlite
import anyio
import sqlalchemy as sa
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store import migrations
from mcp_npc_tasks.store.database import (
    LOCK_WAIT_SECONDS,
    OutcomeUnknownError,
    Row,
    StorageError,
    T,
    Transaction,
    Work,
    taking_a_turn,
)
from mcp_npc_tasks.store.statements import Statement

_DIALECT = SQLiteDialect_pysqlite(paramstyle="qmark")
_BEFORE_THE_LOG_IS_WHOLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)


@dataclass
class _Connection:
    driver: aiosqlite.Connection
    turn: anyio.Semaphore = field(default_factory=lambda: anyio.Semaphore(1, fast_acquire=True))

    async def fetch(self, statement: Statement, values: Mapping[str, Any]) -> Sequence[Row]:
        rows = await self.driver.execute_fetchall(*statement.bind(_DIALECT, values))
        return cast("list[sqlite3.Row]", rows)

    async def lock(self, name: str) -> None:
        """Do nothing, since a writer already holds the whole file."""

    async def transact(self, work: Work[T], *, writable: bool) -> T:
        try:
            async with taking_a_turn(self.turn):
                # A client that hangs up must not leave the connection inside a transaction.
                with anyio.CancelScope(shield=True):
                    result = await self._commit_or_roll_back(work, writable)
            return result
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise StorageError(str(error)) from error

    async def _commit_or_roll_back(self, work: Work[T], writable: bool) -> T:
        try:
            # IMMEDIATE waits for the lock now; a read that asked for it later would fail at once.
            await self.driver.execute_fetchall("BEGIN IMMEDIATE" if writable else "BEGIN")
            result = await work(Transaction(self, writable))
            await self._commit()
        except BaseException:
            await self.driver.rollback()
            raise
        return result

    async def _commit(self) -> None:
        try:
            await self.driver.commit()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode in _BEFORE_THE_LOG_IS_WHOLE:
                raise
            # As when a sync fails: the work is gone now, but recovery after a crash may find it.
            raise OutcomeUnknownError(f"{error} during the commit") from error


@dataclass(frozen=True)
class SqliteDatabase:
    """Runs work on two connections, so that reads go on while a write waits for the file."""

    reader: _Connection
    writer: _Connection

    async def read(self, work: Work[T]) -> T:
        return await self.reader.transact(work, writable=False)

    async def write(self, work: Work[T]) -> T:
        return await self.writer.transact(work, writable=True)


@asynccontextmanager
async def open_sqlite(path: Path, world_id: str | None) -> AsyncIterator[SqliteDatabase]:
    try:
        await anyio.to_thread.run_sync(_prepare, path, world_id)
    except (OSError, sqlite3.Error, sa.exc.DBAPIError) as error:
        raise UserError(
            f"The database {path} cannot be opened: {getattr(error, 'orig', error)}. "
            "Give --db a file of this server's, or a new one in a folder that you can write to."
        ) from error
    async with _connect(path) as reader, _connect(path) as writer:
        yield SqliteDatabase(reader, writer)


@asynccontextmanager
async def _connect(path: Path) -> AsyncIterator[_Connection]:
    driver = await aiosqlite.connect(path, isolation_level=None, timeout=LOCK_WAIT_SECONDS)
    try:
        driver.row_factory = sqlite3.Row
        await driver.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        yield _Connection(driver)
    finally:
        with anyio.CancelScope(shield=True):
            await driver.close()


def copy_file(source: Path, target: Path) -> None:
    """Make a consistent copy, even while other processes write."""
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)


def plain_engine(path: Path) -> sa.Engine:
    """A blocking engine on the file, with no transaction until a BEGIN is sent."""
    return sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        isolation_level="AUTOCOMMIT",
        poolclass=sa.NullPool,
        connect_args={"timeout": LOCK_WAIT_SECONDS},
    )


def _prepare(path: Path, world_id: str | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with plain_engine(path).connect() as connection:
        if migrations.checked_revision(connection, str(path), world_id) != migrations.HEAD:
            _migrate(connection, path, world_id)


def _migrate(connection: sa.Connection, path: Path, world_id: str | None) -> None:
    from filelock import FileLock

    # The switch to WAL does not wait for SQLite's own lock, so processes queue on another.
    with FileLock(f"{path}.lock", timeout=12 * LOCK_WAIT_SECONDS):
        revision = migrations.checked_revision(connection, str(path), world_id)
        if revision == migrations.HEAD:
            return
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        if revision is not None:
            copy_file(path, path.with_name(f"{path.name}.v{revision}.bak"))
        migrations.upgrade(connection, new_world_id=world_id if revision is None else None)
        connection.exec_driver_sql("COMMIT")
