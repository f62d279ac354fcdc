"""Our tokens, behind the SDK's bearer support."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from mcp.server.auth.middleware.bearer_auth import (
    AuthenticatedUser,
    BearerAuthBackend,
    RequireAuthMiddleware,
)
from mcp.server.auth.provider import AccessToken
from starlette.authentication import AuthenticationError
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.types import ASGIApp

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.identity import Credentials
from mcp_npc_tasks.server.limits import refusal
from mcp_npc_tasks.server.tools import Context
from mcp_npc_tasks.store.database import Database, StorageError
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Verifier:
    """Asks the database on every request, so that a revocation holds at once on every worker."""

    database: Database

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            found = await self.database.read(lambda tx: tokens.find(tx, token))
        except StorageError as error:
            logger.warning("A token could not be checked: %s", error)
            raise AuthenticationError from error
        if found is None:
            return None
        return AccessToken(
            token=token, client_id=f"token-{found.id}", subject=found.player, scopes=[*found.roles]
        )


def requiring_token(app: ASGIApp, database: Database, world: World) -> ASGIApp:
    # Not 401, on which a client would throw a good token away.
    message = world.say(
        "The token cannot be checked, because storage failed. Nothing changed. Try again shortly.",
        "存储失败，无法验证令牌。没有任何改动。请稍后重试。",
    )
    return AuthenticationMiddleware(
        RequireAuthMiddleware(app, []),
        BearerAuthBackend(Verifier(database)),
        on_error=lambda connection, error: refusal(503, message, retry_after=1),
    )


def token_credentials(npc: str | None) -> Callable[[Context], Credentials]:
    """From the request that carried this message; over SSE that is not the one that connected."""

    def credentials(ctx: Context) -> Credentials:
        user = ctx.request.scope.get("user") if ctx.request else None
        if not isinstance(user, AuthenticatedUser) or user.access_token.subject is None:
            raise PermissionError("A request reached the server without a verified token.")
        caller = Caller(user.access_token.subject, npc, frozenset(user.scopes))
        return Credentials(caller, from_token=True)

    return credentials
