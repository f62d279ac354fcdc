"""From what the user typed after --db to an open database."""

import re
import sys
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from platformdirs import user_data_path

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.database import Database, NoDatabaseError
from mcp_npc_tasks.store.sqlite import open_sqlite

_FOLDER = "mcp-npc-tasks"


def default_location(world_id: str) -> str:
    """The world's file in the user's data folder, as desktop clients start in an unwritable one."""
    usual = user_data_path(_FOLDER, appauthor=False) / f"{world_id}.sqlite"
    return str(windows_location(usual, Path.home()) if sys.platform == "win32" else usual)


def windows_location(in_app_data: Path, home: Path) -> Path:
    """Where the game already is, or else a place outside AppData.

    The Store build of Claude Desktop redirects its servers' writes to AppData into its own package
    folder, where a terminal does not look and which is removed with Claude.
    """
    outside = home / f".{_FOLDER}" / in_app_data.name
    packages = sorted(in_app_data.parents[1].glob("Packages/Claude_*"))
    redirected = [each / "LocalCache" / "Local" / _FOLDER / in_app_data.name for each in packages]
    return next((path for path in (outside, in_app_data, *redirected) if path.exists()), outside)


def is_postgres(location: str) -> bool:
    return re.match(r"\s*postgres(ql)?(\+\w+)?:", location, re.IGNORECASE) is not None


def sqlite_path(location: str) -> Path:
    path = location.removeprefix("sqlite:///")
    # The location is not quoted back, since a connection string may hold a password.
    if path == ":memory:" or re.search(r"://|(^|\s)(host|dbname|password)=", path):
        raise UserError("A database is the path of a SQLite file, or a postgresql:// URL.")
    return Path(path).expanduser().absolute()


def existing_sqlite_path(location: str) -> Path:
    path = sqlite_path(location)
    if not path.exists():
        raise NoDatabaseError(f"There is no database at {path}. Name the one that `serve` uses.")
    return path


def open_database(
    location: str, world_id: str | None, *, create: bool = True, read_only: bool = False
) -> AbstractAsyncContextManager[Database]:
    """Open a database, and migrate an older one. With no `world_id`, any existing one opens.

    `read_only` never creates, migrates or writes it. An older SQLite file is read through a
    temporary copy, and an older PostgreSQL database is refused.
    """
    create = create and not read_only
    if is_postgres(location):
        from mcp_npc_tasks.store.postgres.opening import open_postgres, parse_address

        return open_postgres(parse_address(location), world_id, create=create, read_only=read_only)
    path = sqlite_path(location) if create and world_id else existing_sqlite_path(location)
    return open_sqlite(path, world_id, read_only=read_only)
