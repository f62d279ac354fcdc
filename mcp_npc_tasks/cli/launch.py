"""What every serving process does first, whatever its transport."""

import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from mcp_npc_tasks.cli.assembly import Setup, open_dispatcher
from mcp_npc_tasks.server.call_log import logging_calls
from mcp_npc_tasks.server.dispatch import Dispatcher
from mcp_npc_tasks.server.logs import LogFormat, log_call, start_logging
from mcp_npc_tasks.server.timers import keeping_time
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launch:
    setup: Setup
    log_format: LogFormat
    log_calls: bool

    def start(self, *, warn: bool = True) -> World:
        start_logging(self.log_format)
        world = load_world(self.setup.world, self.setup.lang)
        for warning in world.warnings if warn else ():
            logger.warning("%s", warning)
        # The world and the imports live as long as the process: spare the collector the walk.
        gc.freeze()
        return world

    @asynccontextmanager
    async def running(self, world: World) -> AsyncIterator[Dispatcher]:
        async with (
            open_dispatcher(self.setup, world) as plain,
            keeping_time(plain),
            logging_calls(plain) as dispatcher,
        ):
            logged = replace(dispatcher, listeners=[*dispatcher.listeners, log_call])
            yield logged if self.log_calls else dispatcher
