"""Serving until asked to stop, and then answering the calls in flight first."""

import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import anyio
import uvicorn
from mcp.server import ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from sse_starlette.sse import AppStatus
from starlette.types import ASGIApp, Receive, Scope, Send

logger = logging.getLogger(__name__)

# Longer than a call waits for a lock.
GRACE_SECONDS = 15


def stop_signal() -> Callable[[], bool]:
    """Tells whether SIGTERM or Ctrl+C has come. A second Ctrl+C ends the process at once."""
    received: list[int] = []

    def note(number: int, frame: object) -> None:
        received.append(number)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), note)
    return lambda: bool(received)


@dataclass
class InFlight:
    """Counts POSTs and also MCP requests, since over legacy SSE a request outlives its POST."""

    count: int = 0

    def around(self, app: ASGIApp) -> ASGIApp:
        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            with self._counting(scope.get("method") == "POST"):
                await app(scope, receive, send)

        return counted

    async def __call__(
        self, ctx: ServerRequestContext[Any, Any], call_next: CallNext
    ) -> HandlerResult:
        with self._counting(1):
            return await call_next(ctx)

    @contextmanager
    def _counting(self, weight: int) -> Iterator[None]:
        self.count += weight
        try:
            yield
        finally:
            self.count -= weight


class HttpServer(uvicorn.Server):
    def __init__(
        self, app: ASGIApp, in_flight: InFlight, should_stop: Callable[[], bool], workers: int
    ) -> None:
        config = uvicorn.Config(
            in_flight.around(app),
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
            workers=workers,  # starts none; Windows needs it to use a socket that is shared
        )
        super().__init__(config)
        self._in_flight, self._should_stop = in_flight, should_stop

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals alone: uvicorn would raise one again, and end with a failure's code."""
        yield

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._should_stop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("Stopping")
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._end_streams_when_idle)
            await super().shutdown(sockets)
            tasks.cancel_scope.cancel()

    async def _end_streams_when_idle(self) -> None:
        """Ends the event streams that replies travel on, which never end by themselves."""
        idle_checks = 0
        while idle_checks < 2:  # the second lets the last reply leave
            await anyio.sleep(0.05)
            idle_checks = 0 if self._in_flight.count else idle_checks + 1
        AppStatus.should_exit = True
