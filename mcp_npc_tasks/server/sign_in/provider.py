"""What the SDK's handlers ask of us, for one request. They check PKCE, the client and expiry."""

import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    RegistrationError,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull as Described
from mcp.shared.auth import OAuthToken
from pydantic import AnyUrl

from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.sign_in import clients, grants
from mcp_npc_tasks.store.database import Database, Transaction


@dataclass
class Provider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    database: Database
    url: str
    sent: Mapping[str, Any]  # the request's query or form
    client: clients.Client | None = None  # as /authorize has found it
    asked: AuthorizationCode | None = None  # once /authorize has passed its checks

    async def get_client(self, client_id: str) -> Described | None:
        """Only /authorize reads a document, so a sign-in outlasts an outage of its host."""
        if self.client or not clients.has_document(client_id):
            return self.client or clients.registered(client_id)
        return clients.Client(client_id=client_id)

    async def register_client(self, client_info: Described) -> None:
        try:
            client = clients.register(client_info)
        except clients.UnusableClientError as error:
            raise RegistrationError("invalid_redirect_uri", str(error)) from None
        # The SDK answers with the record that it passed in.
        client_info.client_id, client_info.redirect_uris = client.client_id, client.redirect_uris
        client_info.token_endpoint_auth_method = "none"
        client_info.client_secret = client_info.client_secret_expires_at = None

    def _other_resource(self) -> str | None:
        """The fault, if the client wants a token for another server. Old clients name none."""
        with suppress(ValueError):
            wanted = AnyUrl(str(self.sent.get("resource") or self.url))
            if str(wanted).rstrip("/").removesuffix("/mcp") == self.url:
                return None
        return f"The resource must be {self.url}/mcp."

    async def authorize(self, client: Described, params: AuthorizationParams) -> str:
        if fault := self._other_resource():
            raise AuthorizeError("invalid_target", fault)
        if len(params.code_challenge) != 43:
            raise AuthorizeError(
                "invalid_request", "code_challenge must be a SHA-256 in base64url."
            )
        kept = params.model_dump(exclude={"state", "scopes", "resource"})
        self.asked = AuthorizationCode(
            code="", scopes=[], expires_at=0, client_id=client.client_id, **kept
        )
        return str(params.redirect_uri)

    async def load_authorization_code(
        self, client: Described, authorization_code: str
    ) -> AuthorizationCode | None:
        row = await self.database.read(lambda tx: grants.by_code(tx, authorization_code))
        if not row or row["audience"] != self.url:
            return None
        found = {"code": authorization_code, "expires_at": row["ends_at"]}
        return grants.request_of(row).model_copy(update=found)

    async def load_refresh_token(
        self, client: Described, refresh_token: str
    ) -> RefreshToken | None:
        row = await self.database.read(lambda tx: grants.by_refresh_token(tx, refresh_token))
        if not row or row["audience"] != self.url:
            return None
        return RefreshToken(
            token=refresh_token,
            client_id=grants.request_of(row).client_id,
            scopes=str(self.sent.get("scope", "")).split(),  # which grant nothing
            expires_at=row["ends_at"],
            subject=str(row["id"]),
        )

    async def exchange_authorization_code(
        self, client: Described, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        return await self._spend(grants.spend_code, authorization_code.code)

    async def exchange_refresh_token(
        self, client: Described, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        return await self._spend(grants.spend_refresh_token, refresh_token.token)

    async def _spend(
        self, spend: Callable[[Transaction, str, int], Awaitable[OAuthToken | None]], secret: str
    ) -> OAuthToken:
        if fault := self._other_resource():
            raise TokenError("invalid_target", fault)
        if renewed := await self.database.write(lambda tx: spend(tx, secret, int(time.time()))):
            return renewed
        raise TokenError("invalid_grant", "This was used before, so the sign-in has ended.")

    async def load_access_token(self, token: str) -> AccessToken | None:
        """Only for /revoke. The gate checks the tokens of calls."""
        row = await self.database.read(
            lambda tx: tx.first(tokens.BY_DIGEST, digest=tokens.digest(token))
        )
        if not row or not row["request"]:
            return None
        client_id = grants.request_of(row).client_id
        return AccessToken(token=token, client_id=client_id, scopes=[], subject=str(row["id"]))

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        token_id = int(token.subject or 0)
        await self.database.write(lambda tx: tokens.revoke(tx, token_id, int(time.time())))
