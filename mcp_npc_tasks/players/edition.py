"""Keeping a process from working on state that has moved on to another edition of its world."""

import hashlib
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic_core import to_json

from mcp_npc_tasks.players.naming import tables_of
from mcp_npc_tasks.store.database import Database, StorageError, T, Transaction, Work
from mcp_npc_tasks.store.schema import about
from mcp_npc_tasks.store.statements import Statement, select, upsert
from mcp_npc_tasks.world.model import World, per_world

# Keys of `about`: the digest below, every entry that the database has met, and its own random id.
EDITION, NAMES, DATABASE_ID = "edition", "names", "id"
_EDITION_FORMAT = "2:"  # rises when stored state gains a kind of name
_READ, _WRITE = select(about, "key"), upsert(about, "value")
# Every transaction of an engine reads this table, so the lock waits for them all, and they for it.
LOCK_OUT_CALLS = Statement(
    lambda dialect: sa.text("LOCK TABLE about" if dialect.name == "postgresql" else "SELECT 1")
)


class WorldEditedError(StorageError):
    def __init__(self) -> None:
        super().__init__("the world has been edited since this server started; restart it")


@dataclass(frozen=True, slots=True)
class WorldTransaction(Transaction):
    """A transaction in which every stored name is known to be this world's."""

    world: World


@per_world
def edition_of(world: World) -> str:
    """A digest of all that decides what a stored name means, and whether a task can be done."""
    facts = [
        [
            [(e.name, e.id, e.aliases) for e in table.values()]
            for table in tables_of(world).values()
        ],
        {role: item.name for role, item in world.currencies.items()},
        [list(stage.levels) for stage in world.stages.values()],
        [target.actions for target in world.targets.values()],
        world.guilds is not None,
    ]
    return _EDITION_FORMAT + hashlib.sha256(to_json(facts)).hexdigest()


async def stored_edition(tx: Transaction) -> str | None:
    """The edition that the database is in, unless this release has yet to open it."""
    edition = await read_about(tx, EDITION) or ""
    return edition if edition.startswith(_EDITION_FORMAT) else None


async def read_about(tx: Transaction, key: str) -> str | None:
    row = await tx.first(_READ, key=key)
    return str(row["value"]) if row else None


async def write_about(tx: Transaction, key: str, value: str) -> None:
    await tx.run(_WRITE, key=key, value=value)


async def in_world(tx: Transaction, world: World) -> WorldTransaction:
    """The same transaction, unless another process has opened an edited world since."""
    if await read_about(tx, EDITION) != edition_of(world):
        raise WorldEditedError
    return WorldTransaction(tx.connection, tx.writable, world, loaded=tx.loaded)


@dataclass(frozen=True)
class WorldDatabase:
    """A database whose every transaction goes through `in_world`."""

    database: Database
    world: World

    async def read(self, work: Work[T]) -> T:
        return await self.database.read(self._checked(work))

    async def write(self, work: Work[T]) -> T:
        return await self.database.write(self._checked(work))

    def _checked(self, work: Work[T]) -> Work[T]:
        async def checked(tx: Transaction) -> T:
            return await work(await in_world(tx, self.world))

        return checked
