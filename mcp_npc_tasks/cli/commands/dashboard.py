"""The dashboard."""

import logging
from contextlib import closing
from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.apps.dashboard.app import Dashboard
from mcp_npc_tasks.cli.options import DbOption, LangOption, WorldOption
from mcp_npc_tasks.engine.games import game_location
from mcp_npc_tasks.server.pages import serve_pages
from mcp_npc_tasks.store import sqlite
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World


def command(
    world: WorldOption = None,
    db: DbOption = None,
    port: Annotated[
        int,
        # NPC_TASKS_PORT is the port of `serve`, which runs beside this.
        typer.Option(min=0, max=65535, allow_from_autoenv=False, help="0 picks a free port."),
    ] = 8001,
    lang: LangOption = None,
) -> None:
    """Follow quests, players, refusals, rolls and the board on read-only local pages."""
    anyio.run(_serve, load_world(world, lang), db, port)


async def _serve(world: World, db: str | None, port: int) -> None:
    location = db or game_location(world)
    async with open_database(location, world.id, read_only=True):
        # What there is to say of the file has been said, and every page opens it again.
        sqlite.logger.setLevel(logging.ERROR)
    with closing(Dashboard(world, location)) as dashboard:
        await serve_pages(dashboard.app, port, _announce)


def _announce(address: str) -> None:
    print(f"The dashboard is at {address} (Ctrl+C stops it)", flush=True)
