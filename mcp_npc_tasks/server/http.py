"""Serving /mcp, legacy SSE at /sse and the health checks, and stopping with no call cut off."""

import ipaddress
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import anyio
import sqlalchemy as sa
import uvicorn
from mcp.server import Server, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.sse import SseServerTransport
from sse_starlette.sse import AppStatus
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from mcp_npc_tasks.engine.dispatch import Dispatcher
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players.edition import WorldDatabase
from mcp_npc_tasks.server import origins
from mcp_npc_tasks.server.endpoint import McpEndpoint
from mcp_npc_tasks.server.gate import Gate
from mcp_npc_tasks.server.guards import (
    RateLimit,
    checking_body,
    largest_body,
    refusal,
)
from mcp_npc_tasks.store.database import Database, StorageError
from mcp_npc_tasks.store.schema import about
from mcp_npc_tasks.store.statements import Statement

logger = logging.getLogger(__name__)

SSE_NEEDS_ONE_WORKER = (
    "Legacy SSE keeps a session in one process, so it needs --workers 1. "
    "With several workers, use --transport http and connect to /mcp."
)
_PROBE = Statement(sa.select(about.c.key).limit(1))
# Longer than a call waits for a lock.
GRACE_SECONDS = 15


@dataclass(frozen=True)
class HttpOptions:
    host: str
    port: int
    workers: int
    rate_limit: int
    origins: tuple[str, ...] = ()
    public_url: str | None = None  # turns signing in on


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def listen(host: str, port: int, flags: str = "--host or --port") -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another {flags}."
        ) from error
    # Accepted sockets inherit this; without it each reply waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@dataclass(frozen=True)
class _SseEndpoint:
    """Serves one legacy stream. An instance, so that Starlette treats it as a raw ASGI app."""

    server: Server[Any]
    transport: SseServerTransport

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The address for messages becomes relative, so that it keeps a proxy's path prefix.
        scope = {**scope, "root_path": "."}
        try:
            async with self.transport.connect_sse(scope, receive, send) as (reader, writer):
                await self.server.run(reader, writer, self.server.create_initialization_options())
        except ValueError:
            return  # a bad Host or Origin, which the SDK has already answered


def http_app(
    server: Server[Any], dispatcher: Dispatcher, options: HttpOptions, *, needs_token: bool
) -> Starlette:
    world, database = dispatcher.world, dispatcher.database
    security = origins.security(url_host(options.host), options.origins, needs_token)
    max_body = largest_body(dispatcher.registry)
    endpoint = McpEndpoint(server, security, dispatcher.registry)
    sse = SseServerTransport("/messages/", security, max_request_body_size=max_body)
    stream: ASGIApp = _SseEndpoint(server, sse)
    messages: ASGIApp = sse.handle_post_message
    if options.workers > 1:
        stream = messages = refusal(501, SSE_NEEDS_ONE_WORKER)
    own_host = origins.own_host(url_host(options.host))
    rate_limit = RateLimit(world, options.rate_limit)
    gate = Gate(world, database, own_host, rate_limit, needs_token, options.public_url)
    guards = [Middleware(gate.around), Middleware(checking_body, dispatcher.registry)]
    routes = [
        Route("/mcp", endpoint, middleware=guards),
        Route("/sse", stream, methods=["GET"], middleware=guards),
        Mount("/messages/", app=messages, middleware=guards),
        *health_routes(WorldDatabase(database, world)),
    ]
    return Starlette(
        routes=routes, middleware=origins.cross_origin(options.origins), lifespan=endpoint.running
    )


def health_routes(database: Database) -> list[Route]:
    async def alive(request: Request) -> JSONResponse:
        return JSONResponse({"status": "ok"})

    async def ready(request: Request) -> JSONResponse:
        try:
            await database.read(lambda tx: tx.all(_PROBE))
        except StorageError:
            return JSONResponse({"status": "unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    return [Route("/healthz", alive), Route("/readyz", ready)]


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
