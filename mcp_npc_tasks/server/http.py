"""Serving Streamable HTTP at /mcp and legacy SSE at /sse, from one app."""

import ipaddress
import socket
from dataclasses import dataclass
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.provider import TokenVerifier
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from mcp_npc_tasks.errors import UserError

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from error
    # Accepted sockets inherit this; without it each reply waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@dataclass(frozen=True)
class _SseEndpoint:
    """An instance, so that Starlette treats it as a raw ASGI app."""

    server: Server[Any]
    transport: SseServerTransport

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with self.transport.connect_sse(scope, receive, send) as (reader, writer):
                await self.server.run(reader, writer, self.server.create_initialization_options())
        except ValueError:
            return  # a bad Host or Origin, which the SDK has already answered


def http_app(server: Server[Any], host: str, verifier: TokenVerifier | None) -> Starlette:
    """With a verifier, every route needs a token."""
    # Any web page can reach a loopback port, so both transports check Host and Origin. A page
    # cannot know a token, so with tokens any Host will do, as it must behind a proxy.
    hosts = [name + port for name in {*_LOOPBACK_NAMES, url_host(host)} for port in ("", ":*")]
    security = TransportSecuritySettings(
        allowed_hosts=hosts,
        allowed_origins=[f"http://{name}" for name in hosts],
        validate_host=verifier is None,
    )
    sessions = StreamableHTTPSessionManager(server, stateless=True, security_settings=security)
    sse = SseServerTransport("/messages/", security_settings=security)

    def guarded(endpoint: ASGIApp) -> ASGIApp:
        return RequireAuthMiddleware(endpoint, []) if verifier else endpoint

    middleware = (
        [Middleware(AuthenticationMiddleware, BearerAuthBackend(verifier))] if verifier else []
    )
    routes = [
        Route("/mcp", guarded(StreamableHTTPASGIApp(sessions))),
        Route("/sse", guarded(_SseEndpoint(server, sse)), methods=["GET"]),
        Mount("/messages/", app=guarded(sse.handle_post_message)),
    ]
    return Starlette(routes=routes, middleware=middleware, lifespan=lambda app: sessions.run())


async def serve_http(app: Starlette, listener: socket.socket) -> None:
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5)
    await uvicorn.Server(config).serve([listener])
