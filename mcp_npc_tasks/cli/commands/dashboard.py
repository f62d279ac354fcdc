"""The dashboard."""

from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.dashboard.app import HOST, dashboard_app
from mcp_npc_tasks.server.http import HttpServer, InFlight, listen, stop_signal
from mcp_npc_tasks.store.connect import default_location, open_database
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
) -> None:
    """Show drafts, negotiations, the board, purses and rolls on a read-only local page."""
    anyio.run(_serve, load_world(world), db, port)


async def _serve(world: World, db: str | None, port: int) -> None:
    location = db or default_location(world.id)
    async with open_database(location, world.id, read_only=True) as database:
        with listen(HOST, port, "--port") as listener:
            server = HttpServer(dashboard_app(world, database), InFlight(), stop_signal(), 1)
            address = f"http://{HOST}:{listener.getsockname()[1]}/"
            print(f"The dashboard is at {address} (Ctrl+C stops it)", flush=True)
            await server.serve([listener])
