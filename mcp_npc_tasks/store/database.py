"""What a service may ask of a database, whichever one it is."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import anyio
import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.statements import Statement, insert_many

P = ParamSpec("P")
T = TypeVar("T")
LOCK_WAIT_SECONDS = 10.0
_BATCHES = (50, 7, 1)  # rows to a statement: few sizes, since each is compiled


class StorageError(UserError):
    """The database could not do the work, and none of it was kept."""


class OutcomeUnknownError(StorageError):
    """A commit was cut off or not synced, so all of the work may have been kept after all."""


class NoDatabaseError(UserError):
    """A command that only uses a database was pointed at a place that has none."""


class NeedsWriteError(Exception):
    """Work that began as a read found that it must write; run it again as a write."""


class Row(Protocol):
    def __getitem__(self, column: str, /) -> Any: ...


class Connection(Protocol):
    async def fetch(self, statement: Statement, values: Mapping[str, Any]) -> Sequence[Row]: ...
    async def lock(self, name: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Transaction:
    connection: Connection
    writable: bool
    # What `read_once` has loaded: by the tables that it came from, and then by the request.
    loaded: dict[frozenset[sa.Table], dict[object, Any]] = field(default_factory=dict, kw_only=True)

    async def all(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        if not statement.writes:
            return await self.connection.fetch(statement, values)
        self.require_write()
        rows = await self.connection.fetch(statement, values)
        for tables, results in self.loaded.items():
            if statement.table is None or statement.table in tables:
                results.clear()
        return rows

    async def first(self, statement: Statement, /, **values: Any) -> Row | None:
        rows = await self.all(statement, **values)
        return rows[0] if rows else None

    async def one(self, statement: Statement, /, **values: Any) -> Row:
        [row] = await self.all(statement, **values)
        return row

    async def run(self, statement: Statement, /, **values: Any) -> None:
        await self.all(statement, **values)

    async def lock(self, name: str) -> None:
        """Wait until no other transaction holds this name, and hold it to the end.

        Lock before reading what a write depends on: the caller's player first, then anything else.
        """
        self.require_write()
        await self.connection.lock(name)
        self.loaded.clear()  # whoever held it may have changed anything

    def require_write(self) -> None:
        if not self.writable:
            raise NeedsWriteError


Loader = Callable[Concatenate[Transaction, P], Awaitable[T]]


def read_once(*tables: sa.Table) -> Callable[[Loader[P, T]], Loader[P, T]]:
    """Runs a loader once in a transaction, and again only after a write to one of its tables."""
    sources = frozenset(tables)

    def decorate(load: Loader[P, T]) -> Loader[P, T]:
        async def loaded(tx: Transaction, /, *args: P.args, **kwargs: P.kwargs) -> T:
            results, request = tx.loaded.setdefault(sources, {}), (load, *args, *kwargs.items())
            if request not in results:
                results[request] = await load(tx, *args, **kwargs)
            result: T = results[request]
            return result

        return loaded

    return decorate


async def insert_rows(tx: Transaction, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Adds rows that all have the same columns, leaving out any that a unique index refuses."""
    done = 0
    for size in _BATCHES:
        while len(batch := rows[done : done + size]) == size:
            values = {f"{c}_{n}": value for n, row in enumerate(batch) for c, value in row.items()}
            await tx.run(insert_many(table, size, *batch[0]), **values)
            done += size


Work = Callable[[Transaction], Awaitable[T]]


class Database(Protocol):
    async def read(self, work: Work[T]) -> T:
        """Run the work on one consistent snapshot."""

    async def write(self, work: Work[T]) -> T:
        """Commit the work before returning, or keep none of it. It may be run more than once."""


@asynccontextmanager
async def taking_a_turn(turns: anyio.Semaphore) -> AsyncIterator[None]:
    """Hold one of the turns, first come first served, or fail as busy after a bounded wait."""
    try:
        turns.acquire_nowait()
    except anyio.WouldBlock:
        with anyio.move_on_after(LOCK_WAIT_SECONDS) as waiting:
            await turns.acquire()
        if waiting.cancelled_caught:
            raise StorageError("the database is busy") from None
    try:
        yield
    finally:
        turns.release()
