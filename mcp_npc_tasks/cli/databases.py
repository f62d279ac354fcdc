"""Working on the database that a command's options name."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import anyio

from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.engine.games import claim_game, game_location
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import Database, NoDatabaseError, T, Work
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

Use = Callable[[Database], Awaitable[T]]


def locate(world: World | Path | None, db: str | None) -> tuple[str, str | None]:
    """The database and its world's id, loading the world only if one is named or needed."""
    if db and not world:
        return db, None
    loaded = world if isinstance(world, World) else load_world(world)
    return db or game_location(loaded), loaded.id


def use_database(
    world: World | Path | None, db: str | None, use: Use[T], *, read_only: bool = False
) -> T:
    """Runs `use` on a database that exists."""

    async def run() -> T:
        async with open_database(*locate(world, db), create=False, read_only=read_only) as database:
            return await use(database)

    return anyio.run(run)


def read_database(world: World | Path | None, db: str | None, work: Work[T]) -> T:
    return use_database(world, db, lambda database: database.read(work), read_only=True)


def use_or_create_database(world: Path | None, db: str | None, use: Use[T]) -> T:
    async def create(loaded: World) -> T:
        async with open_database(*locate(loaded, db)) as database:
            await claim_game(database, loaded)
            return await use(database)

    try:
        return use_database(world, db, use)
    except NoDatabaseError:
        return anyio.run(create, load_world(world))


def call_as_host(
    world: World, db: str | None, player: str, tool: str, sent: Json, toolsets: Sequence[str] = ()
) -> Json:
    """The reply of one of the game's own tools. A refusal is raised as a UserError."""

    async def run() -> Json:
        async with open_engine(world, db, toolsets=toolsets, background=False) as engine:
            return await engine.session(player, role="host").send(tool, sent)

    if is_refusal(reply := anyio.run(run)):
        raise UserError(f"{reply['message']} {reply['next']}")
    return reply
