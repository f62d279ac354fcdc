"""Transactions on a pool of connections."""

import hashlib
import logging
import random
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import anyio
import asyncpg
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg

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

DRIVER_ERRORS = (
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    OSError,
)
# How long a silent server is waited for. A read may be `verify` adding up the whole ledger.
_ANSWER_SECONDS = 20.0
_READ_SECONDS = 900.0
_ATTEMPTS = 6
_DIALECT = PGDialect_asyncpg(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]
_BEGIN_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
_BEGIN_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"
# A worker that froze or lost its network must not hold a player's lock for ever. Settings are made
# in each transaction, since a pooler refuses them at the start and shares out the session.
IDLE_LIMIT = "SET LOCAL idle_in_transaction_session_timeout = '60s'"
# These are faults in our own SQL or rules, which no retry cures.
_OUR_FAULTS = (
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.RaiseError,
    asyncpg.SyntaxOrAccessError,
)


class _TryAgainError(StorageError):
    """Nothing was kept, and the same work may well succeed now."""


def lock_sql(name: str) -> str:
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=8).digest()
    return f"SELECT pg_advisory_xact_lock({int.from_bytes(digest, signed=True)})"


@dataclass
class _Connection:
    """One transaction. It begins with its first statement, in one round trip if that is a lock."""

    driver: "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]"
    writable: bool
    begun: bool = False
    wrote: bool = False
    lost: bool = False

    async def fetch(self, statement: Statement, values: Mapping[str, Any]) -> Sequence[Row]:
        sql, arguments = statement.bind(_DIALECT, values)
        if not self.begun:
            await self._execute()
        self.wrote |= statement.writes
        patience = _ANSWER_SECONDS if self.writable else _READ_SECONDS
        self._require_open()
        return await self._answer(self.driver.fetch(sql, *arguments, timeout=patience))

    async def lock(self, name: str) -> None:
        await self._execute(lock_sql(name))

    async def transact(self, work: Work[T]) -> T:
        try:
            result = await work(Transaction(self, self.writable))
            if self.begun:
                await self._commit()
        except Exception:
            if self.begun:
                await self._roll_back()
            raise
        except BaseException:
            self._abandon()
            raise
        return result

    async def _commit(self) -> None:
        self._require_open()
        try:
            outcome = await self._execute("COMMIT")
        except StorageError as error:
            # pg_xact_status cannot settle it: after a crash another transaction may have our id.
            if self.lost and self.wrote:
                raise OutcomeUnknownError("the connection was lost during the commit") from error
            raise
        if outcome != "COMMIT":
            raise StorageError("the database rolled the work back")

    async def _roll_back(self) -> None:
        try:
            await self._execute("ROLLBACK")
        except StorageError:
            self._abandon()
        except BaseException:
            self._abandon()
            raise

    async def _execute(self, *commands: str) -> str:
        self._require_open()
        if not self.begun:
            self.begun = True
            begin = _BEGIN_WRITE if self.writable else _BEGIN_READ
            lock_limit = f"SET LOCAL lock_timeout = {int(LOCK_WAIT_SECONDS * 1000)}"
            commands = (begin, IDLE_LIMIT, lock_limit, *commands)
        return await self._answer(self.driver.execute(";".join(commands), timeout=_ANSWER_SECONDS))

    async def _answer(self, request: Awaitable[T]) -> T:
        try:
            return await request
        except asyncpg.InsufficientPrivilegeError as error:
            raise StorageError(str(error)) from error
        except _OUR_FAULTS:
            raise
        except (asyncpg.DeadlockDetectedError, asyncpg.SerializationError) as error:
            raise _TryAgainError("the database is busy") from error
        except asyncpg.InvalidCachedStatementError as error:
            raise _TryAgainError("the database is being upgraded") from error
        except asyncpg.LockNotAvailableError as error:
            raise StorageError("the database is busy") from error
        except TimeoutError as error:
            self._abandon()
            raise StorageError("the database does not answer") from error
        except DRIVER_ERRORS as error:
            if getattr(error, "severity_en", None) == "ERROR":  # not FATAL: the session goes on
                raise StorageError(str(error).partition("\n")[0]) from error
            self._abandon()
            raise _TryAgainError("the connection to the database was lost") from error

    def _require_open(self) -> None:
        try:
            self.lost = self.lost or self.driver.is_closed()
        except asyncpg.InterfaceError:  # the pool has already taken a closed connection back
            self.lost = True
        if self.lost:
            raise _TryAgainError("the connection to the database was lost")

    def _abandon(self) -> None:
        """Close the connection, on which the server rolls back whatever it left open."""
        self.lost = True
        with suppress(asyncpg.InterfaceError):
            self.driver.terminate()


@dataclass(frozen=True)
class PostgresDatabase:
    pool: "asyncpg.Pool[asyncpg.Record]"
    # First come, first served: the pool's own queue lets a newcomer pass those who wait.
    turns: anyio.Semaphore
    read_only: bool

    async def read(self, work: Work[T]) -> T:
        return await self._transact(work, writable=False)

    async def write(self, work: Work[T]) -> T:
        if self.read_only:
            raise StorageError("attempt to write a readonly database")
        return await self._transact(work, writable=True)

    async def _transact(self, work: Work[T], *, writable: bool) -> T:
        async with taking_a_turn(self.turns):
            for attempt in range(_ATTEMPTS - 1):
                try:
                    return await self._attempt(work, writable)
                except _TryAgainError:
                    await anyio.sleep(random.uniform(0, 0.01 * 2**attempt))
            return await self._attempt(work, writable)

    async def _attempt(self, work: Work[T], writable: bool) -> T:
        # A client that hangs up must not leave the connection inside a transaction.
        with anyio.CancelScope(shield=True):
            try:
                driver = await self.pool.acquire()
            except DRIVER_ERRORS as error:
                # The cause names hosts and users, which are for the operator and not for a model.
                logger.warning("Cannot connect to PostgreSQL: %s", str(error) or "no answer")
                raise StorageError("the database cannot be reached") from None
            connection = _Connection(driver, writable)
            try:
                result = await connection.transact(work)
            finally:
                if connection.lost:  # so, most likely, are the idle ones
                    await self.pool.expire_connections()
                # Whatever was committed stays so, even if the connection breaks now.
                with suppress(*DRIVER_ERRORS):
                    await self.pool.release(driver, timeout=_ANSWER_SECONDS)
        return result
