"""Refusing a request before MCP sees it: too many, too large or unreadable."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcp_npc_tasks.engine.admission import MAX_BYTES, size_in_words
from mcp_npc_tasks.engine.registry import HOST, Registry
from mcp_npc_tasks.server.messages import UnreadableError, read_message
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)

# Room for the largest arguments even if a client escapes each character as six.
MAX_BODY_BYTES = 8 * MAX_BYTES
# A host token carries the calls of all of its game's players.
HOST_ALLOWANCE = 100
MESSAGE = "npc_tasks.message"  # the key in a request's scope of its checked body
_SERVER_ERROR = -32000


def refusal(status: int, message: str, retry_after: int | None = None) -> Response:
    """A refusal as a JSON-RPC error, the form that MCP clients pass on to their users."""
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": _SERVER_ERROR, "message": message}}
    return JSONResponse(body, status, {"Retry-After": str(retry_after)} if retry_after else None)


@dataclass
class Tally:
    """Counts by name in this process, afresh in each window of time."""

    seconds: int
    clock: Callable[[], float] = time.monotonic
    _counts: Counter[Hashable] = field(default_factory=Counter)
    _window_ends: float = -math.inf

    def add(self, name: Hashable, count: int = 1) -> int:
        if (now := self.clock()) >= self._window_ends:
            self._counts.clear()
            self._window_ends = now + self.seconds
        self._counts[name] += count
        return self._counts[name]

    @property
    def seconds_left(self) -> int:
        return max(1, math.ceil(self._window_ends - self.clock()))


@dataclass
class RateLimit:
    """Limits each token's requests. 0 is no limit."""

    world: World
    per_minute: int
    tally: Tally = field(default_factory=lambda: Tally(60))

    def around(self, app: ASGIApp) -> ASGIApp:
        """Limits an app that is reached only with a verified token."""

        async def limited(scope: Scope, receive: Receive, send: Send) -> None:
            user = scope["user"]
            await (self.count(user.username, HOST in user.scopes) or app)(scope, receive, send)

        return limited if self.per_minute else app

    def count(self, token_name: str, is_host: bool) -> Response | None:
        used = self.tally.add(token_name)
        limit = self.per_minute * (HOST_ALLOWANCE if is_host else 1)
        if used <= limit:
            return None
        if used == limit + 1:
            logger.warning("%s passed its limit of %d requests a minute", token_name, limit)
        wait = self.tally.seconds_left
        message = self.world.tell(
            "This token has used its {limit} requests a minute. Nothing changed. Try again in "
            "{wait} s.",
            limit=limit,
            wait=wait,
        )
        return refusal(429, message, wait)


def largest_body(registry: Registry) -> int:
    return max([MAX_BODY_BYTES, *_larger_limits(registry).values()])


def _larger_limits(registry: Registry) -> dict[str, int]:
    """The largest body for each host's tool that takes more than others do, such as a save."""
    return {
        name: entry.schema["x-max-bytes"] + MAX_BODY_BYTES
        for name, entry in registry.entries.items()
        if "x-max-bytes" in entry.schema
    }


def checking_body(app: ASGIApp, registry: Registry) -> ASGIApp:
    """Passes on a POST that the SDK can read. Its own refusals name neither cause nor way out."""
    limits = _larger_limits(registry)
    not_json = refusal(400, "The request needs the header Content-Type: application/json.")

    def too_large(size: int) -> Response:
        limit = size_in_words(size)
        message = registry.world.tell(
            "The request is larger than {limit}. Nothing changed. Send less in one call.",
            limit=limit,
        )
        return refusal(413, message)

    async def read(request: Request) -> dict[str, Any] | Response:
        if not request.headers.get("content-type", "").lower().startswith("application/json"):
            return not_json
        user = request.scope.get("user")
        own_limits = limits if user is None or HOST in user.scopes else {}
        most, body = max([MAX_BODY_BYTES, *own_limits.values()]), bytearray()
        if int(request.headers.get("content-length", 0)) > most:
            return too_large(most)
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                return too_large(most)
        try:
            message = read_message(bytes(body))
        except UnreadableError as error:
            unreadable = JSONResponse(error.answer.model_dump(exclude={"error": {"data"}}), 400)
            return too_large(MAX_BODY_BYTES) if len(body) > MAX_BODY_BYTES else unreadable
        if len(body) > MAX_BODY_BYTES and _tool_of(message) not in own_limits:
            return too_large(MAX_BODY_BYTES)
        return message

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await app(scope, receive, send)
        try:
            message = await read(Request(scope, receive))
        except ClientDisconnect:
            return None
        if isinstance(message, Response):
            return await message(scope, receive, send)
        unread = [message]

        async def replay() -> Message:
            if unread:
                return {"type": "http.request", "body": to_json(unread.pop())}
            return await receive()

        return await app({**scope, MESSAGE: message}, replay, send)

    return checked


def _tool_of(message: dict[str, Any]) -> str:
    params = message.get("params")
    return str(params.get("name")) if isinstance(params, dict) else ""
