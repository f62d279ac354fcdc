"""A SQLite file that several processes can share."""

import logging
import os
import shutil
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, cast
from urllib.parse import quote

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

logger = logging.getLogger(__name__)

CHECKPOINT_BYTES = 4_000_000  # about SQLite's own 1,000 pages
_DIALECT = SQLiteDialect_pysqlite(paramstyle="qmark")
_BEFORE_THE_LOG_IS_WHOLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)
_NO_PLACE_FOR_A_LOG = (sqlite3.SQLITE_READONLY_DIRECTORY, sqlite3.SQLITE_CANTOPEN)
_Mode = Literal["ro", "rw", "rwc"]


@dataclass
class _Connection:
    driver: aiosqlite.Connection
    files: Mapping[Path, os.stat_result]  # as they were when it opened them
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
        self._require_same_files()
        try:
            # IMMEDIATE waits for the lock now; a read that asked for it later would fail at once.
            await self.driver.execute_fetchall("BEGIN IMMEDIATE" if writable else "BEGIN")
            result = await work(Transaction(self, writable))
            if writable:
                self._require_same_files()
            await self._commit()
        except BaseException:
            await self.driver.rollback()
            raise
        return result

    def _require_same_files(self) -> None:
        """Refuse to go on in a file that has lost its name, where no next start would look."""
        for path, opened in self.files.items():
            with suppress(OSError):
                if os.path.samestat(path.stat(), opened):
                    continue
            raise StorageError(
                "the database file was deleted, moved or replaced, and must be put back "
                "or the server restarted"
            )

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

    path: Path
    log: Path
    reader: _Connection
    writer: _Connection

    async def read(self, work: Work[T]) -> T:
        return await self.reader.transact(work, writable=False)

    async def write(self, work: Work[T]) -> T:
        with suppress(FileNotFoundError):
            if self.log.stat().st_size > CHECKPOINT_BYTES:
                await self.writer.transact(self._checkpoint, writable=True)
        return await self.writer.transact(work, writable=True)

    async def _checkpoint(self, holding_the_write_lock: Transaction) -> None:
        """Move the log into the file, while no other process can write.

        SQLite's automatic checkpoint runs without that lock, and before 3.51.3 it can lose a
        commit that another process makes as it starts: "the WAL-reset bug".
        """
        # Like the automatic one, a checkpoint that fails is left to a later write.
        with suppress(sqlite3.OperationalError):
            async with aiosqlite.connect(_uri(self.path, "rw"), uri=True) as beside:
                await beside.execute_fetchall("PRAGMA wal_checkpoint(PASSIVE)")

    async def damage(self) -> list[str]:
        """What SQLite finds wrong with the file's pages, indexes and constraints."""
        try:
            async with taking_a_turn(self.reader.turn):
                rows = await self.reader.driver.execute_fetchall("PRAGMA integrity_check(10)")
            faults = [" ".join(verdict.split()) for [verdict] in rows if verdict != "ok"]
        except sqlite3.OperationalError as error:
            raise StorageError(f"{self.path} cannot be checked: {error}.") from error
        except sqlite3.DatabaseError as error:
            faults = [str(error)]
        return [f"The file is damaged: {fault}" for fault in faults]


@asynccontextmanager
async def open_sqlite(
    path: Path, world_id: str | None, *, read_only: bool = False
) -> AsyncIterator[SqliteDatabase]:
    async with AsyncExitStack() as stack:
        try:
            if not read_only:
                await anyio.to_thread.run_sync(_prepare, path, world_id)
            else:
                path = await anyio.to_thread.run_sync(_file_to_read, path, world_id, stack)
            mode: _Mode = "ro" if read_only else "rw"
            reader, writer = [await stack.enter_async_context(_connect(path, mode)) for _ in "rw"]
        except (OSError, sqlite3.Error, sa.exc.DBAPIError) as error:
            raise UserError(
                f"The database {path} cannot be opened: {getattr(error, 'orig', error)}. "
                "Give --db a file of this server's, or a new one in a folder that you can write to."
            ) from error
        yield SqliteDatabase(path, log_of(path), reader, writer)


@asynccontextmanager
async def _connect(path: Path, mode: _Mode) -> AsyncIterator[_Connection]:
    driver = await aiosqlite.connect(
        _uri(path, mode), uri=True, isolation_level=None, timeout=LOCK_WAIT_SECONDS
    )
    try:
        driver.row_factory = sqlite3.Row
        await driver.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 0; "
            # The log shrinks to this when it starts again, so a longer one needs a checkpoint.
            f"PRAGMA journal_size_limit = {CHECKPOINT_BYTES}; "
            "SELECT count(*) FROM sqlite_master"  # opens the log
        )
        files = {file: file.stat() for file in (path, log_of(path)) if file.exists()}
        yield _Connection(driver, files)
    finally:
        with anyio.CancelScope(shield=True):
            await driver.close()


def log_of(path: Path) -> Path:
    """The write-ahead log, which holds the newest commits. SQLite keeps it by a link's target."""
    return Path(f"{path.resolve()}-wal")


def _uri(path: Path, mode: _Mode) -> str:
    # Path.as_uri would make the server of a Windows share a host, which SQLite refuses.
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


def copy_file(source: Path, target: Path, mode: _Mode = "rw") -> None:
    """Make a consistent copy, even while other processes write. It needs no log beside it."""
    _create_privately(target)
    with (
        closing(sqlite3.connect(_uri(source, mode), uri=True)) as live,
        closing(sqlite3.connect(target)) as copy,
    ):
        live.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def _create_privately(path: Path) -> None:
    """A database holds dice seeds and players' words. SQLite gives its logs the same mode."""
    with suppress(FileExistsError):
        path.resolve().touch(0o600, exist_ok=False)


def plain_engine(path: Path, mode: _Mode = "rwc") -> sa.Engine:
    """A blocking engine on the file, with no transaction until a BEGIN is sent."""
    return sa.create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(_uri(path, mode), uri=True, timeout=LOCK_WAIT_SECONDS),
        isolation_level="AUTOCOMMIT",
        poolclass=sa.NullPool,
    )


def _file_to_read(path: Path, world_id: str | None, stack: AsyncExitStack) -> Path:
    """The file itself or, if reading it takes a write, a copy that lasts as long as the stack."""
    try:
        with plain_engine(path, "ro").connect() as connection:
            revision = migrations.checked_revision(connection, str(path), world_id, create=False)
    except sa.exc.OperationalError as error:
        if getattr(error.orig, "sqlite_errorcode", None) not in _NO_PLACE_FOR_A_LOG:
            raise
        revision = None
    if revision == migrations.HEAD:
        return path
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
    if revision:
        copy_file(path, copy, "ro")
    else:  # no process has it open, or its log would have an index to read through
        shutil.copyfile(path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(log_of(path), log_of(copy))
    with plain_engine(copy).connect() as connection:
        found = migrations.checked_revision(connection, str(path), world_id, create=False)
        if found != migrations.HEAD:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            migrations.upgrade(connection)
            connection.exec_driver_sql("COMMIT")
    cause = "has an older format" if revision else "is in a read-only folder"
    logger.warning("%s %s, so a temporary copy of it is read.", path, cause)
    return copy


def _prepare(path: Path, world_id: str | None) -> None:
    """Create or migrate the file, and give it the log that lets processes share it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _create_privately(path)
    with plain_engine(path).connect() as connection:
        revision = migrations.checked_revision(connection, str(path), world_id)
        journal = connection.exec_driver_sql("PRAGMA journal_mode").scalar()
        if (revision, journal) != (migrations.HEAD, "wal"):
            _migrate(connection, path, world_id)


def _migrate(connection: sa.Connection, path: Path, world_id: str | None) -> None:
    from filelock import FileLock

    # The switch to WAL does not wait for SQLite's own lock, so processes queue on another.
    with FileLock(f"{path}.lock", timeout=12 * LOCK_WAIT_SECONDS):
        revision = migrations.checked_revision(connection, str(path), world_id)
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if revision == migrations.HEAD:
            return
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        if revision is not None:
            copy_file(path, path.with_name(f"{path.name}.v{revision}.bak"))
        migrations.upgrade(connection, new_world_id=world_id if revision is None else None)
        connection.exec_driver_sql("COMMIT")
    migrations.announce(str(path), revision)
