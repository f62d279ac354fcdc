"""Opening the database that a command's options name."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path

from mcp_npc_tasks.engine.games import claim_game, game_location
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import Database, NoDatabaseError
from mcp_npc_tasks.world.load import load_world


def locate(world: Path | None, db: str | None) -> tuple[str, str | None]:
    """The database and its world's id, loading the world only if one is named or needed."""
    if db and not world:
        return db, None
    loaded = load_world(world)
    return db or game_location(loaded), loaded.id


def existing_database(
    world: Path | None, db: str | None, *, read_only: bool = False
) -> AbstractAsyncContextManager[Database]:
    return open_database(*locate(world, db), create=False, read_only=read_only)


@asynccontextmanager
async def world_database(world: Path | None, db: str | None) -> AsyncIterator[Database]:
    """The existing database, or else a new one for this world."""
    async with AsyncExitStack() as stack:
        try:
            database = await stack.enter_async_context(existing_database(world, db))
        except NoDatabaseError:
            loaded = load_world(world)
            new = open_database(db or game_location(loaded), loaded.id)
            database = await stack.enter_async_context(new)
            await claim_game(database, loaded)
        yield database
