"""A quest from offer to payout, played against the real server."""

import logging
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import Annotated

import anyio
import typer
from mcp import Client, StdioServerParameters
from rich.console import Console

import mcp_npc_tasks
from mcp_npc_tasks.apps.demo import script
from mcp_npc_tasks.apps.demo.teller import Teller
from mcp_npc_tasks.apps.scripted_player import ScriptedPlayer
from mcp_npc_tasks.cli.options import LangOption, WorldOption
from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.translations import renaming
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.settings import ANY_ACTION

_WIDEST = 100
_MOST_ATTEMPTS = 200


def command(
    world: WorldOption = None,
    lang: LangOption = None,
    full: Annotated[
        bool, typer.Option("--full", help="With no game attached: travel, dice and a purchase.")
    ] = False,
) -> None:
    """Play a quest from offer to payout against the real server. Nothing is saved."""
    loaded = load_world(world, lang)
    if full and not (
        loaded.keeps_journal and loaded.ruleset and loaded.ruleset.dice_system != "none"
    ):
        raise UserError(
            f"{loaded.name} cannot be played with no game attached: that takes a table.toml with "
            'dice, and journal = "server". Run the demo without --full.'
        )
    # The host's tools are unlisted on purpose, and the SDK warns of each call to one.
    logging.getLogger("client").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory(prefix="npc-tasks-demo-") as folder:
        db = Path(folder, "demo.sqlite")
        anyio.run(_create, loaded, db)
        anyio.run(_play, loaded, _server(loaded, world, db), full)


async def _create(world: World, db: Path) -> None:
    """Makes the database, which the server would otherwise announce above the first line."""
    async with open_engine(world, db, background=False):
        pass


def _server(world: World, path: Path | None, db: Path) -> StdioServerParameters:
    """How to start the server. The SDK passes on no NPC_TASKS_* variable to redirect it."""
    arguments = ["-m", "mcp_npc_tasks", "serve", "--db", str(db), "--lang", world.language]
    if path:
        arguments += ["--world", str(path.expanduser().absolute())]
    package_home = Path(mcp_npc_tasks.__file__).parents[1]
    return StdioServerParameters(command=sys.executable, args=arguments, cwd=package_home)


async def _play(world: World, server: StdioServerParameters, full: bool) -> None:
    console = Console()
    console.width = min(console.width, _WIDEST)
    async with Client(server) as client:
        own_names = {text: own for own, text in world.language.content.items()}
        story = Teller(client, console, world.language, renaming(world, own_names))
        story.narrate(
            story.tell(
                "{world}. A script plays you and the model. The server is real, and each name and "
                "figure comes from its replies.",
                world=world.name,
            )
        )
        tools = {tool.name for tool in (await client.list_tools()).tools} if full else ()
        player = ScriptedPlayer(world, story.send, tools, "player", Random(), _MOST_ATTEMPTS)
        await script.play(story, player, _types_to_try(world, full))


def _types_to_try(world: World, full: bool) -> list[str]:
    """A story comes first and mere talk last. The full demo needs a stage to attempt."""
    types = {key: world.settings.task_types[key] for key in world.enabled_types}
    fitting = (key for key, own in types.items() if CLEAR.action in own.actions or not full)
    stories = {key for key, own in types.items() if ANY_ACTION in own.actions and own.min_steps}
    return sorted(fitting, key=lambda key: (key not in stories, not types[key].actions))
