"""The program that asks to sign a player in. It is known by its id alone, and nothing is stored.

An id is the address of the client's metadata document, or else it holds what the client
registered. Anybody may register anything, so such an id needs no signature. No client has a
secret: PKCE ties a code to the client that asked for it.
"""

import base64
import ipaddress
import socket
from contextlib import suppress

import anyio
import httpx2
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl
from pydantic_core import from_json, to_json

LONGEST_ID = 2000
LARGEST_DOCUMENT = 16 * 1024
FETCH_SECONDS = 5.0
_LONGEST_NAME = 60
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_IPV6_UNICAST = ipaddress.ip_network("2000::/3")


class UnusableClientError(Exception):
    """The text is for the client's developer."""


class Client(OAuthClientInformationFull):
    token_endpoint_auth_method: str | None = "none"

    def validate_scope(self, requested_scope: str | None) -> None:
        """Takes any scopes and grants none: a sign-in is a player."""

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """A program on the player's device listens on whichever port is free (RFC 8252)."""
        if redirect_uri and is_on_device(redirect_uri) and is_safe(redirect_uri):
            for own in self.redirect_uris or ():
                if _without_port(own) == _without_port(redirect_uri):
                    return redirect_uri
        return super().validate_redirect_uri(redirect_uri)

    @property
    def label(self) -> str:
        return "".join(filter(str.isprintable, self.client_name or ""))[:_LONGEST_NAME] or "?"

    @property
    def publisher(self) -> str | None:
        """The host of its document, which unlike its name it cannot make up."""
        return AnyUrl(self.client_id).host if has_document(self.client_id) else None


def is_on_device(url: AnyUrl) -> bool:
    return url.host in _LOOPBACK


def is_safe(url: AnyUrl) -> bool:
    """Whether a secret may be sent there."""
    is_private = url.scheme == "https" or (url.scheme == "http" and is_on_device(url))
    return is_private and not (url.username or url.password) and url.fragment is None


def _without_port(url: AnyUrl) -> tuple[str | None, ...]:
    return url.scheme, url.host, url.path, url.query


def has_document(client_id: str) -> bool:
    return client_id.startswith("https://")


def _client(client_id: str, described: OAuthClientInformationFull) -> Client:
    if len(client_id) > LONGEST_ID:
        raise UnusableClientError("The client's id, or its list of redirect_uris, is too long.")
    if not (uris := list(filter(is_safe, described.redirect_uris or ()))):
        raise UnusableClientError("One of the redirect_uris must be HTTPS, or on localhost.")
    return Client(client_id=client_id, client_name=described.client_name, redirect_uris=uris)


def register(asked: OAuthClientInformationFull) -> Client:
    name, uris = (asked.client_name or "")[:_LONGEST_NAME], asked.redirect_uris
    packed = base64.urlsafe_b64encode(to_json([asked.client_id[:8], name, uris]))
    return _client(packed.decode().rstrip("="), asked)


def registered(client_id: str) -> Client | None:
    with suppress(ValueError, TypeError, UnusableClientError):
        _, name, uris = from_json(base64.urlsafe_b64decode(client_id + "=="))
        return _client(client_id, Client(client_id=client_id, client_name=name, redirect_uris=uris))
    return None


async def published(client_id: str) -> Client:
    try:
        with anyio.fail_after(FETCH_SECONDS):
            document = OAuthClientInformationFull.model_validate_json(await _fetch(client_id))
    except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise UnusableClientError(
            f"The client's document is not valid, or was not fetched in {FETCH_SECONDS:g} s."
        ) from error
    if document.client_id != client_id:
        raise UnusableClientError("The client_id in the client's document is not its address.")
    return _client(client_id, document)


def is_public(address: str) -> bool:
    """Refuses also the IPv6 ranges that stand for an IPv4 address, which may be a private one."""
    ip = ipaddress.ip_address(address)
    if ip.version == 6 and (ip not in _IPV6_UNICAST or ip.sixtofour or ip.teredo):
        return False
    return ip.is_global and not ip.is_multicast


async def _fetch(client_id: str) -> bytes:
    url = httpx2.URL(client_id)
    if url.path == "/" or not is_safe(AnyUrl(client_id)):
        raise UnusableClientError(
            "A client_id that is a URL needs a path, and no user or fragment."
        )
    host, found = url.raw_host.decode(), []
    with suppress(OSError):  # answered like a private name, so that no stranger can list those
        found = await anyio.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    if not (address := next(filter(is_public, (str(each[4][0]) for each in found)), None)):
        raise UnusableClientError("The client's document is not at a public address.")
    headers = {
        "Host": url.netloc.decode(),
        "Accept": "application/json",
        "Accept-Encoding": "identity",
    }
    # To the address that was checked, since a second look-up could give another.
    pinned, body = url.copy_with(host=address), b""
    async with (
        httpx2.AsyncClient(transport=httpx2.AsyncHTTPTransport()) as http,
        http.stream("GET", pinned, headers=headers, extensions={"sni_hostname": host}) as answer,
    ):
        if answer.status_code != 200:
            raise UnusableClientError(
                f"The client's document answered {answer.status_code}, not 200."
            )
        async for chunk in answer.aiter_raw():
            if len(body := body + chunk) > LARGEST_DOCUMENT:
                raise UnusableClientError(
                    f"The client's document is over {LARGEST_DOCUMENT} bytes."
                )
    return body
