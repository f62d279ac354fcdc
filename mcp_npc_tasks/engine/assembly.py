"""`open_engine`, the one place where an engine is put together."""

import hashlib
import logging
import os
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from mcp_npc_tasks.calls.call import Options
from mcp_npc_tasks.engine.call_log import logging_calls
from mcp_npc_tasks.engine.dispatch import Dispatcher, Listener, Request, repeating
from mcp_npc_tasks.engine.dispatch import Session as Session
from mcp_npc_tasks.engine.identity import named_caller
from mcp_npc_tasks.engine.registry import DEFAULT_TOOLSETS, Registry
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.players.rules import Start
from mcp_npc_tasks.store.connect import default_location, open_database
from mcp_npc_tasks.store.database import Database
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import MAX_LEVEL, World

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1.0


class Engine(Dispatcher):
    """A world and its database, open for calls."""

    def session(
        self, player: str = "player", npc: str | None = None, role: str = "player"
    ) -> Session:
        """A session for this player, which `npc` fixes to one NPC."""
        return Session(self, named_caller(self.world, player, npc, role))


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
    clock: Callable[[], float] = time.time,
    seed: int | str | Callable[[str], bytes] | None = None,
    background: bool = True,
    listeners: Sequence[Listener] = (),
) -> AsyncIterator[Engine]:
    """Opens a world on a database. docs/engine.md describes each argument."""
    world = _loaded(world, lang)
    for name, value, most in (
        ("chapter", chapter, len(world.chapters)),
        ("level", level, MAX_LEVEL),
    ):
        if not 1 <= value <= most:
            raise UserError(f"The {name} (--{name}) must be from 1 to {most} in {world.name}.")
    if sync_game and world.format != "cfn":
        raise UserError("sync_game (--sync-game) needs a Crazy Flash Night data folder.")
    registry, options = Registry(world, toolsets), Options(Start(chapter, level), ask_player)
    if seed is not None:
        options = replace(options, new_seed=seed if callable(seed) else _seeds_from(seed))
    async with AsyncExitStack() as stack:
        if db is None or isinstance(db, str | Path):
            location = os.fspath(db or default_location(world.id))
            db = await stack.enter_async_context(open_database(location, world.id))
        if sync_game:
            listeners = [_exporter(db, world), *listeners]
        engine = Engine(world, db, registry, options, clock, listeners)
        # Before any call, so that the first caller finds the world set up.
        await (engine.try_tick() if background else engine.tick())
        if background:
            await stack.enter_async_context(repeating(engine.try_tick, _TICK_SECONDS))
            engine = await stack.enter_async_context(logging_calls(engine))
        yield engine


def _loaded(world: World | Path | str | None, lang: str | None) -> World:
    if lang is not None and lang not in list(Language):
        raise UserError(f"lang must be one of: {', '.join(Language)}.")
    if not isinstance(world, World):
        return load_world(Path(world) if world else None, Language(lang) if lang else None)
    if lang not in (None, world.language):
        raise UserError("lang cannot change a loaded world. Give it to load_world.")
    return world


def _seeds_from(seed: int | str) -> Callable[[str], bytes]:
    return lambda campaign: hashlib.sha256(f"{seed}/{campaign}".encode()).digest()


def _exporter(database: Database, world: World) -> Listener:
    """A listener that exports after each confirmation, and warns in the reply if it cannot."""
    from mcp_npc_tasks.quests.export import export_quests

    async def after_reply(request: Request, reply: Json) -> None:
        if reply["status"] == "confirmed" and (cause := await _export(reply["task_id"])):
            logger.warning("The game's files were not updated: %s", cause)
            reply["warnings"] = [cause]
            reply["next"] = world.say(
                "The quest is saved, but the game cannot show it yet. Tell the player so; "
                "the same call again retries the export.",
                "任务已保存，但游戏里暂时还看不到。请如实告诉玩家；再次发送同一调用会重试导出。",
            )

    async def _export(task_id: str) -> str | None:
        """Why this quest is not in the game."""
        try:
            report = await export_quests(database, world)
        except (UserError, OSError) as error:
            return str(error)
        return next((str(lost) for lost in report.left_out if lost.task_id == task_id), None)

    return after_reply
