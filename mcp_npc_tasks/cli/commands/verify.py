"""Checking that a database adds up."""

import typer

from mcp_npc_tasks.cli.databases import use_database
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.engine.registry import audit
from mcp_npc_tasks.store.database import Database
from mcp_npc_tasks.store.sqlite import SqliteDatabase


def command(world: WorldOption = None, db: DbOption = None) -> None:
    """Check the file, and recompute every balance, escrow and die roll. Exits with 1 on a fault."""
    found = use_database(world, db, _differences, read_only=True)
    for line in found:
        print(line)
    if found:
        print(f"Differences: {len(found)}. Restore the database from a backup.")
        raise typer.Exit(1)
    print("Everything adds up.")


async def _differences(database: Database) -> list[str]:
    damage = await database.damage() if isinstance(database, SqliteDatabase) else []
    return damage or await database.read(audit)
