"""The routes of signing in: the SDK's handlers, their limits, and the page that asks for a code."""

import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment
from mcp.server.auth.handlers.authorize import AuthorizationHandler, AuthorizationRequest
from mcp.server.auth.handlers.metadata import MetadataHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.provider import AuthorizationCode, construct_redirect_uri
from mcp.server.auth.routes import build_metadata, cors_middleware, create_protected_resource_routes
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from mcp.server.transport_security import RequestBodyLimitMiddleware
from pydantic import AnyHttpUrl, AnyUrl
from starlette.datastructures import URL, QueryParams
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players import display_names
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.guards import Tally
from mcp_npc_tasks.server.pages import page_headers
from mcp_npc_tasks.server.sign_in import clients, grants
from mcp_npc_tasks.server.sign_in.provider import Provider
from mcp_npc_tasks.store.database import Database, StorageError, Transaction
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import loose

# From one address, in a minute and in a day.
WRONG_CODES = (10, 100)
INTRODUCTIONS = (200, 2000)  # registrations, and fetches of a client's document
_REGISTRATION = ClientRegistrationOptions(enabled=True)
_HEADERS = page_headers("style-src-elem 'unsafe-inline'")


def parse_public_url(typed: str) -> str:
    """The origin in --public-url, as clients spell it."""
    with suppress(ValueError):
        url = AnyUrl(typed.strip())
        if clients.is_safe(url) and (url.path or "").strip("/") in ("", "mcp") and not url.query:
            return str(url).removesuffix(url.path or "")
    raise UserError(
        f"--public-url {typed!r} must be the HTTPS address of your proxy or tunnel, with no path: "
        "https://game.example. To try it on this machine, give http://localhost:PORT."
    )


class _Refused(Exception):
    """Ends a request, and any transaction that it is in."""

    def __init__(self, status: int, message: str, wait: int | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, {"Retry-After": str(wait)} if wait else {}


class SignInSite:
    def __init__(self, world: World, database: Database, url: str) -> None:
        self._world, self._database, self._url = world, database, url
        self._issuer = AnyHttpUrl(url)  # clients compare it letter by letter, closing slash and all
        self._tallies = Tally(60), Tally(86400)
        page = (files(__package__) / "page.html").read_text(encoding="utf-8")
        self._page = Environment(autoescape=True).from_string(page)

    def routes(self) -> list[Route]:
        metadata = build_metadata(
            self._issuer, None, _REGISTRATION, RevocationOptions(enabled=True)
        )
        metadata.client_id_metadata_document_supported = True
        metadata.authorization_response_iss_parameter_supported = True
        metadata.token_endpoint_auth_methods_supported = ["none"]
        metadata.revocation_endpoint_auth_methods_supported = ["none"]
        bounded = [Middleware(RequestBodyLimitMiddleware, clients.LARGEST_DOCUMENT)]

        def for_clients(
            path: str, method: str, handle: Callable[[Request], Awaitable[Response]]
        ) -> Route:
            methods = [method, "OPTIONS"]
            return Route(
                path, cors_middleware(handle, methods), methods=methods, middleware=bounded
            )

        return [
            *create_protected_resource_routes(
                AnyHttpUrl(f"{self._url}/mcp"), [self._issuer], resource_name=self._world.name
            ),
            for_clients(
                "/.well-known/oauth-authorization-server", "GET", MetadataHandler(metadata).handle
            ),
            for_clients("/register", "POST", self._register),
            for_clients("/token", "POST", partial(self._exchange, TokenHandler)),
            for_clients("/revoke", "POST", partial(self._exchange, RevocationHandler)),
            Route("/authorize", self._authorize, methods=["GET", "POST"], middleware=bounded),
        ]

    def _limit(self, request: Request, limits: tuple[int, int], count: int = 1) -> None:
        # Addresses share 65,536 counters, which bounds the memory and the total of all of them.
        name = limits, hash(request.client and request.client.host) % 2**16
        for tally, limit in zip(self._tallies, limits, strict=True):
            if tally.add(name, 0) >= limit:
                wait = tally.seconds_left
                message = self._world.say(
                    "There were too many tries from your address. Try again in {wait} s.", wait=wait
                )
                raise _Refused(429, message, wait)
        for tally in self._tallies:
            tally.add(name, count)

    async def _register(self, request: Request) -> Response:
        try:
            self._limit(request, INTRODUCTIONS)
        except _Refused as refused:
            return _unavailable(refused)
        return await RegistrationHandler(
            Provider(self._database, self._url, {}), _REGISTRATION
        ).handle(request)

    async def _exchange(
        self, handler: type[TokenHandler | RevocationHandler], request: Request
    ) -> Response:
        provider = Provider(self._database, self._url, await request.form())
        try:
            return await handler(provider, ClientAuthenticator(provider)).handle(request)
        except StorageError:
            return _unavailable(self._storage_failed())

    def _storage_failed(self) -> _Refused:
        return _Refused(503, self._world.say("Storage failed. Try again shortly."), 1)

    async def _authorize(self, request: Request) -> Response:
        """The page, and its form. Each carries the client's whole request, and is checked anew."""
        form = await request.form(max_files=0)
        sent = request.query_params if request.method == "GET" else form
        provider = Provider(self._database, self._url, sent)
        shown: dict[str, Any] = {"name": " ".join(str(form.get("name", "")).split())}
        try:
            client = await self._client(request, provider)
            answer = await AuthorizationHandler(provider).handle(request)
            if (asked := provider.asked) is None:
                raise self._bad_request(answer, shown)
            back = partial(
                construct_redirect_uri,
                str(asked.redirect_uri),
                state=str(sent.get("state", "")) or None,
                iss=str(self._issuer),
            )
            shown |= {"client": client, "host": asked.redirect_uri.host}
            shown |= {
                "back": back(error="access_denied"),
                "is_on_device": clients.is_on_device(asked.redirect_uri),
            }
            shown["fields"] = {
                key: sent[key] for key in AuthorizationRequest.model_fields if key in sent
            }
            if "invitation" not in form:
                return self._show(shown)
            code = await self._redeem(request, str(form["invitation"]), asked, shown)
            return RedirectResponse(back(code=code), 303, _HEADERS)
        except _Refused as refused:
            return self._show(shown | {"error": str(refused)}, refused.status, refused.headers)

    def _show(
        self, shown: dict[str, Any], status: int = 200, headers: dict[str, str] | None = None
    ) -> Response:
        page = self._page.render(shown, world=self._world, longest=display_names.LONGEST)
        return HTMLResponse(page, status, _HEADERS | (headers or {}))

    async def _client(self, request: Request, provider: Provider) -> clients.Client:
        client_id = str(provider.sent.get("client_id", ""))
        if clients.has_document(client_id):
            self._limit(request, INTRODUCTIONS)
            try:
                provider.client = await clients.published(client_id)
            except clients.UnusableClientError as error:
                raise self._unusable(str(error)) from None
        provider.client = provider.client or clients.registered(client_id)
        if provider.client is None:
            raise self._unusable("The client_id is missing or unknown.")
        return provider.client

    def _bad_request(self, answer: Response, shown: dict[str, Any]) -> _Refused:
        """The SDK would redirect. But anybody can register any address, so the player decides."""
        if location := answer.headers.get("location"):
            shown |= {
                "back": construct_redirect_uri(location, iss=str(self._issuer)),
                "host": URL(location).hostname,
            }
            return self._unusable(QueryParams(URL(location).query)["error_description"])
        return self._unusable(json.loads(bytes(answer.body))["error_description"])

    def _unusable(self, cause: str) -> _Refused:
        message = self._world.say(
            "Your app sent a request that cannot be used. Remove the connector and add it again. "
            "The cause: {cause}",
            cause=cause[:300],
        )
        return _Refused(400, message)

    async def _redeem(
        self, request: Request, typed: str, asked: AuthorizationCode, shown: dict[str, Any]
    ) -> str:
        now = int(time.time())
        wrong = self._world.say(
            "That invitation is mistyped, used or expired. Check it, or ask for a new one."
        )

        async def redeem(tx: Transaction) -> str:
            if not (row := await grants.invited(tx, typed, asked, now)):
                raise _Refused(400, wrong)
            if shown["name"]:
                await self._name(tx, row["player"], shown["name"])
            client = f"{shown['client'].label} ({shown['host']})"
            return await grants.issue_code(tx, row, asked, client, self._url, now)

        try:
            is_right = await self._database.read(lambda tx: grants.invited(tx, typed, asked, now))
            # After the look-up, so that guesses sent together cannot all pass before one counts.
            self._limit(request, WRONG_CODES, 0 if is_right else 1)
            if not is_right:
                raise _Refused(400, wrong)
            shown["invitation"] = typed
            return await self._database.write(redeem)
        except StorageError:
            raise self._storage_failed() from None

    async def _name(self, tx: Transaction, player: str, name: str) -> None:
        say, longest = self._world.say, display_names.LONGEST
        if not display_names.SHAPE.fullmatch(name):
            raise _Refused(
                400,
                say(
                    "A name has up to {longest} letters, digits, spaces, hyphens and apostrophes.",
                    longest=longest,
                ),
            )
        ids = {loose(token.player) for token in await tokens.every(tx) if token.player != player}
        if (
            loose(name) in ids
            or self._world.npcs.find(name)
            or not await display_names.claim(tx, player, name)
        ):
            raise _Refused(400, say("Somebody here has that name. Choose another."))


def _unavailable(refused: _Refused) -> Response:
    body = {"error": "temporarily_unavailable", "error_description": str(refused)}
    return JSONResponse(body, refused.status, refused.headers)
