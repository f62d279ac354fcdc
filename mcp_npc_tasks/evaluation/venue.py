"""The real server, short of its transport, on a throw-away database."""

import shutil
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.engine.dispatch import Dispatcher, Request
from mcp_npc_tasks.engine.registry import HOST, RegisteredTool, Registry
from mcp_npc_tasks.evaluation.records import Briefing, Json
from mcp_npc_tasks.server.tools import describe
from mcp_npc_tasks.store.sqlite import open_sqlite
from mcp_npc_tasks.world.model import World

_PROMPTS = ("task-publishing", "task-bargaining")


@dataclass(frozen=True)
class Visit:
    """One new player with one NPC."""

    dispatcher: Dispatcher
    caller: Caller

    @property
    def world(self) -> World:
        return self.dispatcher.world

    @property
    def writers(self) -> set[str]:
        entries = self.dispatcher.registry.entries
        return {name for name, entry in entries.items() if entry.tool.effect == "writes"}

    def as_host(self) -> "Visit":
        return replace(self, caller=replace(self.caller, roles=self.caller.roles | {HOST}))

    async def call(self, tool: str, arguments: Json) -> Json:
        return await self.dispatcher.call(Request(tool, arguments, self.caller))

    def briefing(self, *, prompts: bool) -> Briefing:
        registry = self.dispatcher.registry
        skills = [registry.library.skills[name] for name in _PROMPTS if prompts]
        system = "\n\n".join([registry.instructions, *map(registry.library.text, skills)])
        return Briefing(system, [_as_function(each) for each in registry.visible_to(self.caller)])


@dataclass(frozen=True)
class Venue:
    world: World
    registry: Registry
    blank: Path  # migrated once, then copied for each visit

    @asynccontextmanager
    async def visit(self, player: str, npc: str) -> AsyncIterator[Visit]:
        now = time.time()
        with TemporaryDirectory(dir=self.blank.parent) as folder:
            path = Path(shutil.copy(self.blank, folder))
            async with open_sqlite(path, self.world.id) as database:
                # The clock stands still, so that nothing expires under a slow model.
                dispatcher = Dispatcher(self.world, database, self.registry, clock=lambda: now)
                await dispatcher.tick()
                yield Visit(dispatcher, Caller(player, npc))


@asynccontextmanager
async def open_venue(world: World, toolsets: Sequence[str]) -> AsyncIterator[Venue]:
    with TemporaryDirectory(prefix="npc-tasks-eval-") as folder:
        blank = Path(folder, "game.sqlite")
        async with open_sqlite(blank, world.id):
            pass
        yield Venue(world, Registry(world, toolsets), blank)


def _as_function(entry: RegisteredTool) -> Json:
    tool = describe(entry)
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    return {"type": "function", "function": function}
