"""Who may call over HTTP: a program on this machine, until the database has a token."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from mcp.server.auth.middleware.bearer_auth import (
    AuthenticatedUser,
    BearerAuthBackend,
    RequireAuthMiddleware,
)
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.routes import build_resource_metadata_url
from mcp.server.transport_security import TransportSecurityMiddleware
from pydantic import AnyHttpUrl
from starlette.authentication import AuthenticationError
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.engine.identity import Credentials, Trust
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.guards import RateLimit, refusal
from mcp_npc_tasks.server.tools import Context
from mcp_npc_tasks.store.database import Database, StorageError
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)

_LOCAL = "npc_tasks.local"  # the key in the scope of a request that was let in without a token
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "via", "x-real-ip", "cf-connecting-ip")


@dataclass
class Gate:
    world: World
    database: Database
    own_host: TransportSecurityMiddleware
    rate_limit: RateLimit
    needs_token: bool
    public_url: str | None
    _looked_at: float = field(default=-math.inf, init=False)

    def around(self, app: ASGIApp) -> ASGIApp:
        with_token = self._requiring_token(self.rate_limit.around(app))

        async def gated(scope: Scope, receive: Receive, send: Send) -> None:
            if await self._has_tokens():
                return await with_token(scope, receive, send)
            refused = await self._unless_local(Request(scope))
            return await (refused or app)({**scope, _LOCAL: True}, receive, send)

        return gated

    async def _has_tokens(self) -> bool:
        now = time.monotonic()
        if not self.needs_token and now - self._looked_at >= tokens.NOTICED_WITHIN_SECONDS:
            with suppress(StorageError):  # the call meets the same failure, and reports it
                if await self.database.read(tokens.are_in_use):
                    self.needs_token = True
                self._looked_at = now
        return self.needs_token

    async def _unless_local(self, request: Request) -> Response | None:
        if refused := await self.own_host.validate_request(request):
            return refused
        if not is_forwarded(request):
            return None
        message = self.world.tell(
            "This request seems to have come through a proxy, and a server with no tokens serves "
            "only its own machine. Run `mcp-npc-tasks token create`, and send that token."
        )
        return refusal(403, message)

    def _requiring_token(self, app: ASGIApp) -> ASGIApp:
        # Not 401, on which a client would throw a good token away.
        message = self.world.tell(
            "The token cannot be checked, because storage failed. Nothing changed. Try again "
            "shortly."
        )
        metadata = (
            build_resource_metadata_url(AnyHttpUrl(f"{self.public_url}/mcp"))
            if self.public_url
            else None
        )
        return AuthenticationMiddleware(
            RequireAuthMiddleware(app, [], metadata),
            BearerAuthBackend(self),
            on_error=lambda connection, error: refusal(503, message, retry_after=1),
        )

    async def verify_token(self, token: str) -> AccessToken | None:
        """Checks a token in the database on every request, so that a revocation holds at once."""
        try:
            found = await self.database.read(lambda tx: tokens.find(tx, token))
        except StorageError as error:
            logger.warning("A token could not be checked: %s", error)
            raise AuthenticationError from error
        if found is None or found.audience not in (None, self.public_url):
            return None
        return AccessToken(
            token=token,
            client_id=f"token-{found.id}",
            subject=found.player,
            scopes=[*found.roles],
            expires_at=found.access_ends_at,
        )


def is_forwarded(request: Request) -> bool:
    """Whether a proxy left its mark. Unless told otherwise, nginx leaves none but HTTP/1.0."""
    is_old = request.scope.get("http_version") == "1.0"
    return is_old or any(name.startswith(_PROXY_HEADERS) for name in request.headers)


def request_credentials(local: Credentials) -> Callable[[Context], Credentials]:
    """Reads the token of each message's request: over SSE, not the one that connected."""

    def credentials(ctx: Context) -> Credentials:
        scope = ctx.request.scope if ctx.request else {}
        if scope.get(_LOCAL):
            return local
        user = scope.get("user")
        if not isinstance(user, AuthenticatedUser) or user.access_token.subject is None:
            raise PermissionError("A request reached the server without passing the gate.")
        caller = Caller(user.access_token.subject, local.caller.npc, frozenset(user.scopes))
        return Credentials(caller, Trust.TOKEN)

    return credentials
