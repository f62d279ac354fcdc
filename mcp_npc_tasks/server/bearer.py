"""Our tokens, behind the SDK's bearer support."""

from collections.abc import Callable
from dataclasses import dataclass

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.identity import Credentials
from mcp_npc_tasks.server.tools import Context
from mcp_npc_tasks.store.database import Database


@dataclass(frozen=True)
class Verifier:
    """Asks the database on every request, so that a revocation holds at once on every worker."""

    database: Database

    async def verify_token(self, token: str) -> AccessToken | None:
        found = await self.database.read(lambda tx: tokens.find(tx, token))
        if found is None:
            return None
        return AccessToken(
            token=token, client_id=f"token-{found.id}", subject=found.player, scopes=[*found.roles]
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
