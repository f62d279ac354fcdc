"""Refusing a request before MCP sees it: too many of them, or too large."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcp_npc_tasks.server.admission import MAX_BYTES
from mcp_npc_tasks.server.registry import HOST
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)

# Room for the largest arguments even if a client escapes each character as six.
MAX_BODY_BYTES = 8 * MAX_BYTES
# A host token carries the calls of all of its game's players.
HOST_ALLOWANCE = 100
_WINDOW_SECONDS = 60
_SERVER_ERROR = -32000


def refusal(status: int, message: str, retry_after: int | None = None) -> Response:
    """As a JSON-RPC error, which is the form that MCP clients pass on to their users."""
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": _SERVER_ERROR, "message": message}}
    return JSONResponse(body, status, {"Retry-After": str(retry_after)} if retry_after else None)


@dataclass
class RateLimit:
    """Counts each token's requests in this process, afresh each minute. 0 is no limit."""

    world: World
    per_minute: int
    clock: Callable[[], float] = time.monotonic
    _counts: Counter[str] = field(default_factory=Counter)
    _window_ends: float = -math.inf

    def around(self, app: ASGIApp) -> ASGIApp:
        """For an app that is reached only with a verified token."""

        async def limited(scope: Scope, receive: Receive, send: Send) -> None:
            user = scope["user"]
            await (self.count(user.username, HOST in user.scopes) or app)(scope, receive, send)

        return limited if self.per_minute else app

    def count(self, token_name: str, is_host: bool) -> Response | None:
        if (now := self.clock()) >= self._window_ends:
            self._counts.clear()
            self._window_ends = now + _WINDOW_SECONDS
        self._counts[token_name] += 1
        limit = self.per_minute * (HOST_ALLOWANCE if is_host else 1)
        if self._counts[token_name] <= limit:
            return None
        if self._counts[token_name] == limit + 1:
            logger.warning("%s passed its limit of %d requests a minute", token_name, limit)
        wait = math.ceil(self._window_ends - now)
        message = self.world.say(
            f"This token has used its {limit} requests a minute. Nothing changed. "
            f"Try again in {wait} s.",
            f"此令牌已用完每分钟 {limit} 次的请求额度。没有任何改动。请在 {wait} 秒后重试。",
        )
        return refusal(429, message, wait)


def explaining_size_limit(app: ASGIApp, world: World) -> ASGIApp:
    """The SDK enforces the limit, but its refusal names neither the limit nor the way out."""
    limit = f"{MAX_BODY_BYTES // 2**20} MB"
    too_large = refusal(
        413,
        world.say(
            f"The request is larger than {limit}. Nothing changed. Send less in one call.",
            f"请求超过 {limit}。没有任何改动。请精简后再发送。",
        ),
    )

    async def explained(scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def reworded(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == too_large.status_code:
                replaced = True
                await too_large(scope, receive, send)
            elif not replaced:
                await send(message)

        await app(scope, receive, reworded)

    return explained
