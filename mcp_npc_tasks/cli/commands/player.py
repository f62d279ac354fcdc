"""Save, load or reset one player, with no game attached."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from mcp_npc_tasks.cli.databases import call_as_host, read_database
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.host.saving import blank_save, read_content
from mcp_npc_tasks.readers.json_file import replace_file
from mcp_npc_tasks.saves import document
from mcp_npc_tasks.saves.players import known_players
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

_DEFAULT = "player"
Whose = Annotated[
    str | None,
    typer.Option(help=f"Whose state. Default: `{_DEFAULT}`, where nobody else can be meant."),
]


def save(
    file: Annotated[Path | None, typer.Argument(help="Where to write. Default: stdout.")] = None,
    player: Whose = None,
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Write all of a player's state as one JSON object."""
    saved = _current(load_world(world), db, player)
    text = saved.model_dump_json() + "\n"
    if file is None:
        print(text, end="")
        return
    file = file.expanduser()
    if file.is_file() and file.stat().st_size:
        old = _read(file, "Name another file, or delete this one.")
        if (old["world"], old["player"]) != (saved.world, saved.player):
            raise UserError(
                f"{file} is the save of {old['player']} in {old['world']}, not of {saved.player} "
                f"in {saved.world}. Name another file, or delete this one."
            )
    try:
        replace_file(file, text.encode(), private=True)
    except OSError as error:
        raise UserError(f"{file} cannot be written: {error.strerror}.") from error
    print(f"Saved {saved.player} to {file}.")


def load(
    file: Annotated[Path, typer.Argument(help="What `player save` wrote.")],
    player: Whose = None,
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Replace all of a player's state with a save."""
    saved = _read(file.expanduser(), "Name a file from `player save`.")
    if not player and saved["player"] != _DEFAULT:
        raise UserError(
            f"{file} is the save of {saved['player']}. Say whose state it replaces, as in "
            f"--player {saved['player']}."
        )
    reply = call_as_host(load_world(world), db, player or _DEFAULT, "load_player", {"save": saved})
    print(f"Loaded {file} into {player or _DEFAULT}.")
    for old, new in reply["task_ids"].items():
        if old != new:
            print(f"{old} is {new}.")


def reset(player: Whose = None, world: WorldOption = None, db: DbOption = None) -> None:
    """Erase all of a player's state, so that they start anew."""
    loaded = load_world(world)
    player = read_database(loaded, db, lambda tx: _meant(tx, player))
    call_as_host(loaded, db, player, "load_player", {"save": blank_save(loaded.id).model_dump()})
    print(f"Reset {player}.")


async def _meant(tx: Transaction, player: str | None) -> str:
    """The player named, who must have played. The default holds only where it is the only one."""
    known = await known_players(tx)
    if player in known or (not player and known == {_DEFAULT}):
        return player or _DEFAULT
    if not known:
        raise UserError("Nobody has played in this database. Name the one that `serve` uses.")
    likely = sorted(known, key=lambda name: (name.casefold() != (player or "").casefold(), name))
    cause = f"This database has no player {player!r}." if player else "Say whose state is meant."
    raise UserError(f"{cause} Give --player one of its players, such as {', '.join(likely[:10])}.")


def _current(world: World, db: str | None, player: str | None) -> document.Save:
    async def read(tx: Transaction) -> document.Content:
        return await read_content(tx, world.id, await _meant(tx, player))

    try:
        return document.pack(read_database(world, db, read))
    except document.TooLargeError:
        raise UserError("That is too much for one save. Back up the database instead.") from None


def _read(file: Path, way_out: str) -> dict[str, Any]:
    try:
        return document.Save.model_validate(json.loads(file.read_bytes())).model_dump()
    except OSError as error:
        raise UserError(f"{file} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file} is not a save. {way_out}") from error


command = {"save": save, "load": load, "reset": reset}
