"""The route /mcp: an event stream for MCP clients, and plain JSON for whoever asks for that."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.connection import Connection
from mcp.server.runner import modern_error_data, serve_one
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from mcp.shared.exceptions import NoBackChannelError
from mcp.shared.message import ServerMessageMetadata
from mcp.shared.transport_context import TransportContext
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from mcp_npc_tasks.calls.tool import Composed
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.server.guards import MESSAGE, largest_body

_JSON, _STREAM = "application/json", "text/event-stream"
_TRANSPORT = TransportContext(kind="streamable-http", can_send_request=False)


class McpEndpoint:
    def __init__(
        self, server: Server[Any], security: TransportSecuritySettings, registry: Registry
    ) -> None:
        self._quick = {
            name
            for name, each in registry.entries.items()
            if not isinstance(each.tool.handler, Composed)
        }
        self._server, self._security = server, TransportSecurityMiddleware(security)
        self._streaming, self._plain = (
            StreamableHTTPSessionManager(
                server,
                json_response=plain,
                stateless=True,
                security_settings=security,
                max_request_body_size=largest_body(registry),
            )
            for plain in (False, True)
        )

    @asynccontextmanager
    async def running(self, app: Starlette) -> AsyncIterator[None]:
        async with self._streaming.run(), self._plain.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, message = MutableHeaders(scope=scope), scope.get(MESSAGE, {})
        headers.setdefault("accept", _JSON)
        accepted = ",".join(headers.getlist("accept")).lower()
        version = headers.get("mcp-protocol-version", types.DEFAULT_NEGOTIATED_VERSION)
        is_call = message.get("method") == "tools/call" and "id" in message
        wants_stream = _JSON not in accepted or _STREAM in accepted
        needs_stream = wants_stream and not (_JSON in accepted and self._is_one_event(message))
        if is_call and version in HANDSHAKE_PROTOCOL_VERSIONS and not needs_stream:
            request = Request(scope, receive)
            response = await self._security.validate_request(request, is_post=True)
            if response is None:
                answer = await self._answer(request, message, version)
                response = _as_event(answer) if wants_stream else Response(answer, media_type=_JSON)
            await response(scope, receive, send)
        else:
            manager = self._streaming if wants_stream else self._plain
            await manager.handle_request(scope, receive, send)

    def _is_one_event(self, call: Mapping[str, Any]) -> bool:
        """Whether a stream would hold only the answer: no progress, and no pings while it waits."""
        params = call.get("params") or {}
        meta = params.get("_meta") or {}
        is_silent = isinstance(meta, dict) and "progressToken" not in meta
        return is_silent and str(params.get("name")) in self._quick

    async def _answer(self, request: Request, call: Mapping[str, Any], version: str) -> bytes:
        """Answers in this task. The SDK would set up a connection, with its streams, each time."""
        answer = {"jsonrpc": "2.0", "id": call["id"]}
        try:
            answer["result"] = await serve_one(
                self._server,
                _OneAnswer(call["id"], ServerMessageMetadata(request_context=request)),
                call["method"],
                call.get("params"),
                connection=Connection.from_envelope(version, None, None),
                lifespan_state={},
            )
        except Exception as error:
            answer["error"] = modern_error_data(error)
        return to_json(answer, exclude_none=True)


def _as_event(answer: bytes) -> Response:
    event = b"event: message\r\ndata: %b\r\n\r\n" % answer
    return Response(
        event, headers={"Content-Type": _STREAM, "Cache-Control": "no-cache, no-transform"}
    )


@dataclass
class _OneAnswer:
    """The SDK's context for a request whose caller hears nothing but the answer."""

    request_id: types.RequestId
    message_metadata: ServerMessageMetadata
    transport: TransportContext = _TRANSPORT
    cancel_requested: anyio.Event = field(default_factory=anyio.Event)
    can_send_request: bool = False

    async def send_raw_request(self, method: str, *args: Any, **more: Any) -> dict[str, Any]:
        raise NoBackChannelError(method)

    async def notify(self, *args: Any, **more: Any) -> None:
        pass

    async def progress(self, *args: Any, **more: Any) -> None:
        pass
