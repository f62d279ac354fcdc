"""Starting a process that serves, whatever its transport."""

import gc
import logging
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcp_npc_tasks.engine.assembly import Engine, open_engine
from mcp_npc_tasks.engine.identity import Credentials, named_caller
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.server.logs import LogFormat, log_call, start_logging
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launch:
    """The options of `serve` that do not depend on the transport."""

    world: Path | None
    lang: Language | None
    player: str
    npc: str | None
    log_format: LogFormat
    log_calls: bool
    engine_options: Mapping[str, Any]

    def start(self, *, warn: bool = True) -> World:
        """Starts the log and loads the world."""
        start_logging(self.log_format)
        world = load_world(self.world, self.lang)
        for warning in world.warnings if warn else ():
            logger.warning("%s", warning)
        # The world and the imports live as long as the process: spare the collector the walk.
        gc.freeze()
        return world

    def credentials(self, world: World) -> Credentials:
        """Who calls on a connection with no token, which is trusted as far as the flags say."""
        role = HOST if HOST in self.engine_options["toolsets"] else "player"
        return Credentials(named_caller(world, self.player, self.npc, role))

    def open(self, world: World) -> AbstractAsyncContextManager[Engine]:
        listeners = [log_call] if self.log_calls else []
        return open_engine(world, listeners=listeners, **self.engine_options)
