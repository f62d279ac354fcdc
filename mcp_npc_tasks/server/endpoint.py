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

from mcp_npc_tasks.server.guards import MESSAGE

_JSON = "application/json"
_TRANSPORT = TransportContext(kind="streamable-http", can_send_request=False)


class McpEndpoint:
    def __init__(
        self, server: Server[Any], security: TransportSecuritySettings, max_body: int
    ) -> None:
        self._server, self._security = server, TransportSecurityMiddleware(security)
        self._streaming, self._plain = (
            StreamableHTTPSessionManager(
                server,
                json_response=plain,
                stateless=True,
                security_settings=security,
                max_request_body_size=max_body,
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
        if _JSON not in accepted or "text/event-stream" in accepted:
            await self._streaming.handle_request(scope, receive, send)
        elif is_call and version in HANDSHAKE_PROTOCOL_VERSIONS:
            request = Request(scope, receive)
            refusal = await self._security.validate_request(request, is_post=True)
            await (refusal or await self._answer(request, message, version))(scope, receive, send)
        else:
            await self._plain.handle_request(scope, receive, send)

    async def _answer(self, request: Request, call: Mapping[str, Any], version: str) -> Response:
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
        return Response(to_json(answer, exclude_none=True), media_type=_JSON)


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
