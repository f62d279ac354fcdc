"""The game in the browser."""

import sys
from typing import Annotated, Any

import anyio
import typer

from mcp_npc_tasks.apps.play.app import TOOLSETS, play_app, with_table
from mcp_npc_tasks.cli.options import (
    DbOption,
    LangOption,
    ModelModeOption,
    ModelOption,
    ModelTimeoutOption,
    ModelUrlOption,
    PlayerOption,
    WorldOption,
    model_arguments,
)
from mcp_npc_tasks.converse.modes import DEFAULT_TIMEOUT, Mode
from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.server.pages import serve_pages
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World


def command(
    world: WorldOption = None,
    db: DbOption = None,
    player: PlayerOption = "player",
    lang: LangOption = None,
    port: Annotated[
        int,
        # NPC_TASKS_PORT is the port of `serve`, which may run beside this.
        typer.Option(min=0, max=65535, allow_from_autoenv=False, help="0 picks a free port."),
    ] = 8002,
    browser: Annotated[bool, typer.Option(help="Open the page, when run in a terminal.")] = True,
    model_url: ModelUrlOption = None,
    model: ModelOption = None,
    model_mode: ModelModeOption = Mode.GUIDED,
    model_timeout: ModelTimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Play a world in the browser. It needs no model and no key."""
    voice = model_arguments(model_url, model, model_mode, model_timeout)
    playable = with_table(load_world(world, lang))
    anyio.run(_serve, playable, db, player, port, browser and sys.stdout.isatty(), voice)


async def _serve(
    world: World, db: str | None, player: str, port: int, browser: bool, voice: dict[str, Any]
) -> None:
    def announce(address: str) -> None:
        print(
            world.say(
                "Play {world} at {address} (Ctrl+C stops it)", world=world.name, address=address
            ),
            flush=True,
        )
        if browser:
            typer.launch(address)

    async with open_engine(world, db, toolsets=TOOLSETS, **voice) as engine:
        model_seconds = voice["model_timeout"] if voice.get("model_url") else 0
        app = await play_app(engine, player, model_seconds)
        await serve_pages(app, port, announce)
