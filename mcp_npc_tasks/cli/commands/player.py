"""Save, load or reset one player, with no game attached."""

import json
from pathlib import Path
from typing import Annotated, Any

import anyio
import typer

from mcp_npc_tasks.cli.options import DbOption, PlayerOption, WorldOption
from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.host.saving import blank_save
from mcp_npc_tasks.store.connect import default_location, open_database
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World


def save(
    file: Annotated[Path | None, typer.Argument(help="Where to write. Default: stdout.")] = None,
    player: PlayerOption = "player",
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Write all of a player's state as one JSON object."""
    text = json.dumps(_call(load_world(world), db, player, "save_player")["save"]) + "\n"
    if file is None:
        print(text, end="")
        return
    unfinished = file.with_name(f"{file.name}.part")  # so that a full disk spares an older save
    try:
        unfinished.write_text(text, encoding="utf-8")
        unfinished.replace(file)
    except OSError as error:
        raise UserError(f"{file} cannot be written: {error.strerror}.") from error
    print(f"Saved {player} to {file}.")


def load(
    file: Annotated[Path, typer.Argument(help="What `player save` wrote.")],
    player: PlayerOption = "player",
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Replace all of a player's state with a save."""
    try:
        saved = json.loads(file.read_bytes())
    except OSError as error:
        raise UserError(f"{file} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file} is not a save. Name a file from `player save`.") from error
    reply = _call(load_world(world), db, player, "load_player", create=True, save=saved)
    print(f"Loaded {file} into {player}.")
    for old, new in reply["task_ids"].items():
        if old != new:
            print(f"{old} is {new}.")


def reset(player: PlayerOption = "player", world: WorldOption = None, db: DbOption = None) -> None:
    """Erase all of a player's state, so that they start anew."""
    loaded = load_world(world)
    _call(loaded, db, player, "load_player", save=blank_save(loaded.id).model_dump())
    print(f"Reset {player}.")


def _call(
    world: World, db: str | None, player: str, tool: str, *, create: bool = False, **arguments: Any
) -> Json:
    async def run() -> Json:
        async with (
            open_database(db or default_location(world.id), world.id, create=create) as database,
            open_engine(world, database, toolsets=(), background=False) as engine,
        ):
            return await engine.session(player, role="host").send(tool, arguments)

    if is_refusal(reply := anyio.run(run)):
        raise UserError(f"{reply['message']} {reply['next']}")
    return reply


command = {"save": save, "load": load, "reset": reset}
