"""One app for Streamable HTTP at /mcp, legacy SSE at /sse, and the health checks."""

import ipaddress
import socket
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from mcp.server import Server
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from mcp_npc_tasks.engine.dispatch import Dispatcher
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server.guards import (
    MAX_BODY_BYTES,
    RateLimit,
    explaining_size_limit,
    refusal,
    requiring_token,
)
from mcp_npc_tasks.store.database import Database, StorageError
from mcp_npc_tasks.store.schema import about
from mcp_npc_tasks.store.statements import Statement

SSE_NEEDS_ONE_WORKER = (
    "Legacy SSE keeps a session in one process, so it needs --workers 1. "
    "With several workers, use --transport http and connect to /mcp."
)
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_PROBE = Statement(sa.select(about.c.key).limit(1))


@dataclass(frozen=True)
class HttpOptions:
    host: str
    port: int
    workers: int
    rate_limit: int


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
        try:
            async with self.transport.connect_sse(scope, receive, send) as (reader, writer):
                await self.server.run(reader, writer, self.server.create_initialization_options())
        except ValueError:
            return  # a bad Host or Origin, which the SDK has already answered


def http_app(
    server: Server[Any], dispatcher: Dispatcher, options: HttpOptions, *, needs_token: bool
) -> Starlette:
    world, database = dispatcher.world, dispatcher.database
    security = _security(options.host, needs_token)
    sessions = StreamableHTTPSessionManager(
        server, stateless=True, security_settings=security, max_request_body_size=MAX_BODY_BYTES
    )
    sse = SseServerTransport("/messages/", security, max_request_body_size=MAX_BODY_BYTES)
    stream: ASGIApp = _SseEndpoint(server, sse)
    messages: ASGIApp = sse.handle_post_message
    if options.workers > 1:
        stream = messages = refusal(501, SSE_NEEDS_ONE_WORKER)
    guards = [Middleware(explaining_size_limit, world)]
    if needs_token:
        rate_limit = RateLimit(world, options.rate_limit)
        guards = [
            Middleware(requiring_token, database, world),
            Middleware(rate_limit.around),
            *guards,
        ]
    routes = [
        Route("/mcp", StreamableHTTPASGIApp(sessions), middleware=guards),
        Route("/sse", stream, methods=["GET"], middleware=guards),
        Mount("/messages/", app=messages, middleware=guards),
        *health_routes(database),
    ]
    return Starlette(routes=routes, lifespan=lambda app: sessions.run())


def _security(host: str, needs_token: bool) -> TransportSecuritySettings:
    # Any web page can reach a loopback port, so both transports check Host and Origin. A page
    # cannot know a token, so with tokens any Host will do, as it must behind a proxy.
    hosts = [name + port for name in {*_LOOPBACK_NAMES, url_host(host)} for port in ("", ":*")]
    return TransportSecuritySettings(
        allowed_hosts=hosts,
        allowed_origins=[f"http://{name}" for name in hosts],
        validate_host=not needs_token,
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
