"""Which saved game is a world's.

A pack with no `id` takes its folder's name, which another pack may have too. So a database
remembers the folder that it was last played from, and what it holds tells a pack that was moved
from one that is unrelated."""

import json
import os
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players.edition import read_about, write_about
from mcp_npc_tasks.players.naming import tables_of
from mcp_npc_tasks.players.tables import relations
from mcp_npc_tasks.readers.pack.reader import is_pack
from mcp_npc_tasks.store.backup import snapshot
from mcp_npc_tasks.store.connect import default_location
from mcp_npc_tasks.store.database import Database, Transaction
from mcp_npc_tasks.store.schema import about
from mcp_npc_tasks.world.model import World

_FOLDER, _NAMES = "folder", "names"


@dataclass(frozen=True)
class _Game:
    folder: str | None
    things: list[dict[str, str]]

    def is_played_from(self, world: World) -> bool:
        return self.folder == _address(world)

    def has_lost_its_pack(self) -> bool:
        return self.folder is None or not is_pack(_path(self.folder))

    def resembles(self, world: World) -> bool:
        """Whether most of the smaller one is in the other. Every world has the currencies."""
        tables = {kind: tables_of(world)[kind] for kind in ("item", "stage", "npc", "target")}
        known = [t for t in self.things if t["kind"] in tables and not t.get("role")]
        kept = sum(
            any(tables[t["kind"]].find(t[key]) for key in ("name", "id") if t.get(key))
            for t in known
        )
        today = sum(map(len, tables.values())) - len(world.currencies)
        return not known or 2 * kept > min(len(known), today)


def game_location(world: World) -> str:
    """The world's database where the user names none. It may not exist yet."""
    if world.has_own_id:
        return default_location(world.id)
    later = Path(default_location(f"{world.id}~2")).parent.glob(f"{world.id}~*.sqlite")
    paths = [Path(default_location(world.id)), *sorted(p for p in later if _is_numbered(p))]
    games = {path: _game_at(path) for path in paths if path.exists()}
    own = [path for path, game in games.items() if game.is_played_from(world)]
    own = own or [
        p for p, game in games.items() if game.has_lost_its_pack() and game.resembles(world)
    ]
    if own:
        return str(own[0])
    names = (f"{world.id}~{number}" if number > 1 else world.id for number in count(1))
    return next(path for path in map(default_location, names) if not Path(path).exists())


async def claim_game(database: Database, world: World) -> None:
    """Notes the world's folder in the database, or refuses the game of an unrelated pack."""

    async def is_noted(tx: Transaction) -> bool:
        return await read_about(tx, _FOLDER) == _address(world)

    async def claim(tx: Transaction) -> None:
        game = _Game(
            await read_about(tx, _FOLDER), json.loads(await read_about(tx, _NAMES) or "[]")
        )
        is_its_own = world.has_own_id or game.is_played_from(world) or game.resembles(world)
        if game.folder and not is_its_own:
            raise UserError(
                f"This database holds the game of the pack in {_path(game.folder)}, which has "
                "little in common with this one. Give --db another database. If they are the "
                f'same world, put id = "{world.id}" at the top of world.toml.'
            )
        await write_about(tx, _FOLDER, _address(world))

    if world.format == "pack" and not await database.read(is_noted):
        await database.write(claim)


def _address(world: World) -> str:
    """Quoted, since a folder's name need not be text that a database can hold."""
    return quote(os.fsencode(world.folder))


def _path(address: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(address)))


def _is_numbered(path: Path) -> bool:
    """A backup stands beside its database, with a date after the number."""
    return path.stem.rpartition("~")[2].isdecimal()


def _game_at(path: Path) -> _Game:
    try:
        with snapshot(path) as connection:
            facts = {row.key: row.value for row in connection.execute(sa.select(about))}
            if _NAMES in facts:
                return _Game(facts.get(_FOLDER), json.loads(facts[_NAMES]))
            # The oldest databases list no names.
            met = connection.scalars(sa.select(relations.c.npc).distinct())
            return _Game(facts.get(_FOLDER), [{"kind": "npc", "name": name} for name in met])
    except (UserError, sa.exc.DBAPIError):
        # It is new and empty, or else opening it will say what is wrong.
        return _Game(None, [])
