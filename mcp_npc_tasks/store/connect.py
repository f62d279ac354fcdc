"""From what the user typed after --db to an open database."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path

from platformdirs import user_data_path

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.database import Database, NoDatabaseError
from mcp_npc_tasks.store.sqlite import open_sqlite


def default_location(world_id: str) -> str:
    """Absolute and per user, because desktop clients start servers in an unwritable folder."""
    return str(user_data_path("mcp-npc-tasks", appauthor=False) / f"{world_id}.sqlite")


def sqlite_path(location: str) -> Path:
    path = location.removeprefix("sqlite:///")
    if "://" in path or path == ":memory:":
        raise UserError("--db takes the path of a SQLite file.")
    return Path(path).expanduser().absolute()


def open_database(
    location: str, world_id: str | None, *, create: bool = True
) -> AbstractAsyncContextManager[Database]:
    """Migrates an older database. With no `world_id`, any world's existing database opens."""
    path = sqlite_path(location)
    if not (create and world_id) and not path.exists():
        raise NoDatabaseError(
            f"There is no database at {path}. Give --db the one that `serve` uses."
        )
    return open_sqlite(path, world_id)
