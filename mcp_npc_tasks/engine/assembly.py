"""`open_engine`, the one place where an engine is put together."""

import hashlib
import os
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mcp_npc_tasks.calls.call import Options
from mcp_npc_tasks.converse.modes import DEFAULT_TIMEOUT, Mode
from mcp_npc_tasks.engine.call_log import logging_calls
from mcp_npc_tasks.engine.dispatch import Dispatcher, Listener, repeating
from mcp_npc_tasks.engine.dispatch import Session as Session
from mcp_npc_tasks.engine.games import claim_game, game_location
from mcp_npc_tasks.engine.identity import named_caller
from mcp_npc_tasks.engine.registry import DEFAULT_TOOLSETS, Registry
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.players.rules import Start
from mcp_npc_tasks.saves.edits import carry_over
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import Database
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import MAX_LEVEL, World

if TYPE_CHECKING:
    from mcp_npc_tasks.converse.chat import Model

_TICK_SECONDS = 1.0


class Engine(Dispatcher):
    """A world and its database, open for calls."""

    def session(
        self,
        player: str = "player",
        npc: str | None = None,
        role: str = "player",
        lang: str | None = None,
    ) -> Session:
        """A session for this player, which `npc` fixes to one NPC."""
        engine = replace(self, world=_loaded(self.world, lang)) if lang else self
        return Session(engine, named_caller(self.world, player, npc, role))


@asynccontextmanager
async def open_engine(
    world: World | Path | str | None = None,
    db: Database | Path | str | None = None,
    *,
    lang: Language | str | None = None,
    toolsets: Sequence[str] = DEFAULT_TOOLSETS,
    chapter: int = 1,
    level: int = 1,
    ask_player: bool = False,
    sync_game: bool = False,
    model_url: str | None = None,
    model: "str | Model | None" = None,
    model_mode: Mode | str = Mode.GUIDED,
    model_timeout: float = DEFAULT_TIMEOUT,
    clock: Callable[[], float] = time.time,
    seed: int | str | Callable[[str], bytes] | None = None,
    background: bool = True,
    listeners: Sequence[Listener] = (),
) -> AsyncIterator[Engine]:
    """Opens a world on a database. docs/engine.md describes each argument."""
    world = _loaded(world, lang)
    check_options(world, chapter, level, sync_game)
    options = Options(Start(chapter, level), ask_player)
    if seed is not None:
        options = replace(options, new_seed=seed if callable(seed) else _seeds_from(seed))
    async with AsyncExitStack() as stack:
        made = []
        if model_url or model:
            from mcp_npc_tasks.converse.tools import toolset
            from mcp_npc_tasks.converse.voices import open_voice

            voice = open_voice(model_url, model, model_mode, model_timeout)
            made.append(toolset(await stack.enter_async_context(voice)))
        registry = Registry(world, toolsets, made)
        if db is None or isinstance(db, str | Path):
            location = os.fspath(db or game_location(world))
            db = await stack.enter_async_context(open_database(location, world.id))
        if world.format == "cfn":
            from mcp_npc_tasks.engine.sync_game import game_files_listener

            listeners = [game_files_listener(db, world, sync_game), *listeners]
        await claim_game(db, world)
        await carry_over(db, world, int(clock()))
        engine = Engine(world, db, registry, options, clock, listeners)
        # Before any call, so that the first caller finds the world set up.
        await (engine.try_tick() if background else engine.tick())
        if background:
            await stack.enter_async_context(repeating(engine.try_tick, _TICK_SECONDS))
            engine = await stack.enter_async_context(logging_calls(engine))
        yield engine


def check_options(world: World, chapter: int, level: int, sync_game: bool) -> None:
    """Raises UserError for an option that does not fit this world."""
    for name, value, most in (
        ("chapter", chapter, len(world.chapters)),
        ("level", level, MAX_LEVEL),
    ):
        if not 1 <= value <= most:
            raise UserError(f"The {name} (--{name}) must be from 1 to {most} in {world.name}.")
    if sync_game and world.format != "cfn":
        raise UserError("sync_game (--sync-game) needs a Crazy Flash Night data folder.")


def _loaded(world: World | Path | str | None, lang: str | None) -> World:
    try:
        lang = Language(lang) if lang else None
    except ValueError as error:
        raise UserError(f"lang: {error}.") from None
    if not isinstance(world, World):
        return load_world(Path(world) if world else None, lang)
    return world.speaking(lang) if lang else world


def _seeds_from(seed: int | str) -> Callable[[str], bytes]:
    return lambda campaign: hashlib.sha256(f"{seed}/{campaign}".encode()).digest()
