"""What every part of a page is read with. A list is one page of rows, found by an index."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

from mcp_npc_tasks.apps.dashboard.search import Search
from mcp_npc_tasks.calls.call import Call, Caller, Options
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.statements import LIMIT, Statement
from mcp_npc_tasks.world.model import World

T = TypeVar("T")

NEWEST = 2**62  # past every key, with room for a query to add to it
_UPTO = sa.bindparam("upto", type_=sa.BigInteger)


@dataclass(frozen=True)
class Query:
    """What an address asks for."""

    player: str = ""
    q: str = ""
    state: str = ""
    upto: int = NEWEST  # the key of the first row
    start: str = ""  # the first name, in a list of names


@dataclass(frozen=True)
class Page(Generic[T]):
    rows: Sequence[T]
    following: int | str | None = None  # the key of the first row that is left out


@dataclass(frozen=True)
class Reading:
    """One snapshot of the database, and how much of it is wanted."""

    tx: Transaction
    registry: Registry
    search: Search
    now: int
    query: Query
    size: int

    @property
    def world(self) -> World:
        return self.registry.world

    def call_as(self, player: str) -> Call:
        """A call in this snapshot, for the functions that the tools themselves use."""
        return Call(
            tool="dashboard",
            world=self.world,
            caller=Caller(player),
            tx=self.tx,
            now=self.now,
            options=Options(),
            library=self.registry.library,
            toolsets=self.registry.at_work,
            meta={},
            rejected=[],
            positions={},
            answers=None,
        )

    async def found(self, name: str) -> Page[int]:
        """The ids of one page of what the search finds."""
        query, size = self.query, self.size
        ids = await self.search.find(self.tx, name, query.q, query.upto, size + 1)
        return Page(ids[:size], ids[size] if len(ids) > size else None)

    async def page(self, statement: Statement, key: str = "id", **values: object) -> Page[Row]:
        asked = vars(self.query) | {"limit": self.size + 1} | values
        rows = await self.tx.all(statement, **asked)
        return Page(rows[: self.size], rows[-1][key] if len(rows) > self.size else None)


def newest(key: sa.Column[int], *conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
    """One page of the key's table, newest first."""
    return sa.select(key.table).where(key <= _UPTO, *conditions).order_by(key.desc()).limit(LIMIT)
