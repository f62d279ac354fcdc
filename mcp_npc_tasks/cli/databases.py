"""Opening the database that a command's options name."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path

from mcp_npc_tasks.store.connect import default_location, open_database
from mcp_npc_tasks.store.database import Database
from mcp_npc_tasks.world.load import load_world


def existing_database(world: Path | None, db: str | None) -> AbstractAsyncContextManager[Database]:
    """For a command that needs no world except to find its default database."""
    world_id = None if db and not world else load_world(world).id
    return open_database(db or default_location(world_id or ""), world_id, create=False)
