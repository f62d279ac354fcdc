"""Copying a SQLite database while it is being served."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.cli.databases import locate
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.backup import back_up
from mcp_npc_tasks.store.connect import existing_sqlite_path, is_postgres


def command(
    world: WorldOption = None,
    db: DbOption = None,
    to: Annotated[
        str | None,
        typer.Option(help="A new file, or a folder. Default: a dated file beside the database."),
    ] = None,
) -> None:
    """Copy a SQLite database, even while it is being served."""
    if db and is_postgres(db):
        raise UserError("backup copies SQLite files. For PostgreSQL, use its own pg_dump.")
    if to and is_postgres(to):
        raise UserError("backup writes a file. To move to PostgreSQL, use `db copy`.")
    db, world_id = locate(world, db)
    source = existing_sqlite_path(db)
    target = Path(to).expanduser().absolute() if to else source.parent
    if target.is_dir() or (to or "").endswith(("/", "\\")):
        target /= f"{source.stem}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}{source.suffix}"
    back_up(source, target, world_id)
    print(target)
