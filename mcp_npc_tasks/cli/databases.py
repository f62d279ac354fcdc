"""Opening the database that a command's options name."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path

from mcp_npc_tasks.store.connect import default_location, open_database
from mcp_npc_tasks.store.database import Database, NoDatabaseError
from mcp_npc_tasks.world.load import load_world


def existing_database(
    world: Path | None, db: str | None, *, read_only: bool = False
) -> AbstractAsyncContextManager[Database]:
    """Opens an existing database, loading the world only if that is needed to find it."""
    world_id = None if db and not world else load_world(world).id
    return open_database(
        db or default_location(world_id or ""), world_id, create=False, read_only=read_only
    )


@asynccontextmanager
async def world_database(world: Path | None, db: str | None) -> AsyncIterator[Database]:
    """The existing database, or else a new one for this world."""
    async with AsyncExitStack() as stack:
        try:
            database = await stack.enter_async_context(existing_database(world, db))
        except NoDatabaseError:
            world_id = load_world(world).id
            new = open_database(db or default_location(world_id), world_id)
            database = await stack.enter_async_context(new)
        yield database
