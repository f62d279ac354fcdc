"""Applying what falls due while nobody is calling."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio

from mcp_npc_tasks.server.dispatch import Dispatcher
from mcp_npc_tasks.store.database import StorageError

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1.0


@asynccontextmanager
async def keeping_time(dispatcher: Dispatcher) -> AsyncIterator[None]:
    """The first tick is over before any call, so that the first caller finds the world set up."""
    await _tick(dispatcher)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_tick_for_ever, dispatcher)
        yield
        tasks.cancel_scope.cancel()


async def _tick_for_ever(dispatcher: Dispatcher) -> None:
    while True:
        await anyio.sleep(_TICK_SECONDS)
        await _tick(dispatcher)


async def _tick(dispatcher: Dispatcher) -> None:
    """A timer that fails stays stored, and the next tick tries it again."""
    try:
        await dispatcher.tick()
    except StorageError as error:
        logger.warning("Timers wait for the database: %s", error)
    except Exception:
        logger.exception("Timers failed")
