"""Confirmed quests, written out for a game."""

from pathlib import Path
from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.engine.games import game_location
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.quests.export import ExportReport, export_quests
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World


def command(
    world: WorldOption = None,
    db: DbOption = None,
    to: Annotated[
        Path | None,
        typer.Option(help="The folder to write in. Default for Crazy Flash Night: the game's own."),
    ] = None,
) -> None:
    """Write confirmed quests into Crazy Flash Night's files or, for a pack, as one JSON file."""
    loaded = load_world(world)
    report = anyio.run(_export, loaded, db, to.expanduser().absolute() if to else None)
    for added in report.added:
        print(f"Added {added.task_id} as task {added.game_id}: {added.title}")
    unchanged = "" if report.changed else " Nothing had to change."
    print(f"Quests in {report.path}: {report.exported}.{unchanged}")
    if report.left_out:
        raise UserError("\n".join(map(str, report.left_out)))


async def _export(world: World, db: str | None, to: Path | None) -> ExportReport:
    location = db or game_location(world)
    async with open_database(location, world.id, create=False) as database:
        return await export_quests(database, world, to)
