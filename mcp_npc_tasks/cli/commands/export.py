"""Confirmed quests, written out for a game."""

from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.cli.databases import use_database
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.quests.export import export_quests
from mcp_npc_tasks.world.load import load_world


def command(
    world: WorldOption = None,
    db: DbOption = None,
    to: Annotated[
        Path | None,
        typer.Option(help="The folder to write in. Default for Crazy Flash Night: the game's own."),
    ] = None,
) -> None:
    """Write confirmed quests into Crazy Flash Night's files or, for a pack, as one JSON file."""
    loaded, folder = load_world(world), to.expanduser().absolute() if to else None
    report = use_database(loaded, db, lambda database: export_quests(database, loaded, folder))
    for added in report.added:
        print(f"Added {added.task_id} as task {added.game_id}: {added.title}")
    unchanged = "" if report.changed else " Nothing had to change."
    print(f"Quests in {report.path}: {report.exported}.{unchanged}")
    if report.left_out:
        raise UserError("\n".join(map(str, report.left_out)))
