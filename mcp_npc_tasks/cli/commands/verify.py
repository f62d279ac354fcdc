"""Checking that a database adds up."""

import anyio
import typer

from mcp_npc_tasks.cli.databases import existing_database
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.engine.registry import audit


def command(world: WorldOption = None, db: DbOption = None) -> None:
    """Recompute every balance, escrow and die roll. Exits with 1 on a difference."""

    async def run() -> list[str]:
        async with existing_database(world, db) as database:
            return await database.read(audit)

    found = anyio.run(run)
    for line in found:
        print(line)
    if found:
        print(f"Differences: {len(found)}. Restore the database from a backup.")
        raise typer.Exit(1)
    print("Everything adds up.")
