"""Putting a running server together from what the user asked for."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from mcp_npc_tasks.calls.call import Caller, Options
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.players.rules import PLAYER_ID_RULE, Start, is_player_id
from mcp_npc_tasks.server.dispatch import Dispatcher, Listener
from mcp_npc_tasks.server.identity import Credentials
from mcp_npc_tasks.server.registry import DEFAULT_TOOLSETS, HOST, Registry
from mcp_npc_tasks.store.connect import default_location, open_database
from mcp_npc_tasks.world.model import World


@dataclass(frozen=True)
class Setup:
    """The options of `serve` that do not depend on the transport."""

    world: Path | None = None
    db: str | None = None
    lang: Language | None = None
    player: str = "player"
    npc: str | None = None
    chapter: int = 1
    level: int = 1
    toolsets: tuple[str, ...] = DEFAULT_TOOLSETS
    ask_player: bool = False
    sync_game: bool = False


def local_credentials(setup: Setup, world: World) -> Credentials:
    """For a connection with no token, which is trusted as far as the flags say."""
    if not is_player_id(setup.player):
        raise UserError(f"--player must be {PLAYER_ID_RULE[0]}.")
    npc = world.npcs.find(setup.npc) if setup.npc else None
    if setup.npc and npc is None:
        near = ", ".join(world.npcs.nearest_or_first(setup.npc))
        raise UserError(f"--npc: {world.name} has no NPC {setup.npc!r}. Try: {near}.")
    roles = {"player", HOST} if HOST in setup.toolsets else {"player"}
    return Credentials(Caller(setup.player, npc.name if npc else None, frozenset(roles)))


@asynccontextmanager
async def open_dispatcher(
    setup: Setup, world: World, clock: Callable[[], float] = time.time
) -> AsyncIterator[Dispatcher]:
    if not 1 <= setup.chapter <= len(world.chapters):
        raise UserError(f"--chapter must be from 1 to {len(world.chapters)} in {world.name}.")
    if setup.sync_game and world.format != "cfn":
        raise UserError("--sync-game needs --world to be a Crazy Flash Night data folder.")
    registry = Registry(world, setup.toolsets)
    options = Options(Start(setup.chapter, setup.level), setup.ask_player)
    location = setup.db or default_location(world.id)
    async with open_database(location, world.id) as database:
        listeners: list[Listener] = []
        if setup.sync_game:
            from mcp_npc_tasks.server.sync_game import sync_game

            listeners.append(sync_game(database, world))
        yield Dispatcher(world, database, registry, options, clock, listeners)
