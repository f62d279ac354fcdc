"""The server."""

import gc
import logging
import sys
from enum import StrEnum
from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.cli.assembly import Setup, local_credentials, open_dispatcher
from mcp_npc_tasks.cli.options import DbOption, LangOption, NpcOption, PlayerOption, WorldOption
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.server.registry import ALL_TOOLSETS, DEFAULT_TOOLSETS
from mcp_npc_tasks.server.stdio import serve_stdio
from mcp_npc_tasks.server.timers import keeping_time
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import MAX_LEVEL, World

logger = logging.getLogger(__name__)


class Transport(StrEnum):
    STDIO = "stdio"
    SSE = "sse"
    HTTP = "http"


def command(
    transport: Annotated[
        Transport, typer.Option(help="sse and http both serve /mcp and /sse.")
    ] = Transport.STDIO,
    world: WorldOption = None,
    db: DbOption = None,
    player: PlayerOption = "player",
    npc: NpcOption = None,
    chapter: Annotated[
        int, typer.Option(min=1, help="The chapter of a player who has none saved.")
    ] = 1,
    level: Annotated[
        int, typer.Option(min=1, max=MAX_LEVEL, help="The level of a player who has none saved.")
    ] = 1,
    toolsets: Annotated[
        str, typer.Option(help=f"Comma-separated, out of: {', '.join(ALL_TOOLSETS)}.")
    ] = ",".join(DEFAULT_TOOLSETS),
    lang: LangOption = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    sync_game: Annotated[
        bool, typer.Option("--sync-game", help="Export to the game after each confirmation.")
    ] = False,
    ask_player: Annotated[
        bool, typer.Option("--ask-player", help="Have the client ask before a quest is confirmed.")
    ] = False,
) -> None:
    """Run the MCP server."""
    logging.basicConfig(stream=sys.stderr, format="%(levelname)s %(message)s")
    logging.getLogger("mcp_npc_tasks").setLevel(logging.INFO)
    names = tuple(toolsets.lower().replace(",", " ").split())
    setup = Setup(world, db, lang, player, npc, chapter, level, names, ask_player, sync_game)
    loaded = load_world(world, lang)
    for warning in loaded.warnings:
        logger.warning("%s", warning)
    # The world and the imports live as long as the process: spare the collector from walking them.
    gc.freeze()
    if transport is Transport.STDIO:
        anyio.run(_over_stdio, setup, loaded)
    else:
        anyio.run(_over_http, setup, loaded, host, port)


async def _over_stdio(setup: Setup, world: World) -> None:
    credentials = local_credentials(setup, world)
    async with open_dispatcher(setup, world) as dispatcher, keeping_time(dispatcher):
        await serve_stdio(build_server(dispatcher, lambda ctx: credentials))


async def _over_http(setup: Setup, world: World, host: str, port: int) -> None:
    from mcp_npc_tasks.server import bearer, http, tokens

    local = local_credentials(setup, world)
    async with open_dispatcher(setup, world) as dispatcher, keeping_time(dispatcher):
        if await dispatcher.database.read(tokens.are_in_use):
            server = build_server(dispatcher, bearer.token_credentials(local.caller.npc))
            app = http.http_app(server, host, bearer.Verifier(dispatcher.database))
        elif http.is_loopback(host):
            app = http.http_app(build_server(dispatcher, lambda ctx: local), host, None)
        else:
            raise UserError(
                f"--host {host} would let anyone in, since this database has no tokens. "
                "Run `mcp-npc-tasks token create --player NAME` first, or use 127.0.0.1."
            )
        with http.listen(host, port) as listener:
            url = f"http://{http.url_host(host)}:{listener.getsockname()[1]}"
            logger.info("Serving %s at %s/mcp and %s/sse", world.name, url, url)
            await http.serve_http(app, listener)
