"""Checking that a database adds up."""

import anyio
import typer

from mcp_npc_tasks.cli.databases import existing_database
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.engine.registry import audit
from mcp_npc_tasks.store.sqlite import SqliteDatabase


def command(world: WorldOption = None, db: DbOption = None) -> None:
    """Check the file, and recompute every balance, escrow and die roll. Exits with 1 on a fault."""

    async def run() -> list[str]:
        async with existing_database(world, db, read_only=True) as database:
            damage = await database.damage() if isinstance(database, SqliteDatabase) else []
            return damage or await database.read(audit)

    found = anyio.run(run)
    for line in found:
        print(line)
    if found:
        print(f"Differences: {len(found)}. Restore the database from a backup.")
        raise typer.Exit(1)
    print("Everything adds up.")
