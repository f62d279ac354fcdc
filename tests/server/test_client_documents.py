"""Fetching a client's metadata document. Every name here resolves to the test's own listener."""

import asyncio
import json
import ssl
from contextlib import asynccontextmanager
from functools import partial
from types import SimpleNamespace

import anyio
import httpx2
import pytest
import trustme

from mcp_npc_tasks.server.sign_in import clients
from tests.server.signing_in import BACK, App, invite, site


def test_only_public_addresses_are_public():
    for address in ("93.184.215.14", "2606:2800:21f::1"):
        assert clients.is_public(address)
    for address in """
        0.0.0.0 127.0.0.1 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 198.18.0.1
        224.0.0.1 255.255.255.255 :: ::1 fe80::1%1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1
        ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 2001:db8::1
    """.split():  # noqa: SIM905
        assert not clients.is_public(address), address


@asynccontextmanager
async def publisher(monkeypatch, *, is_public=True):
    """Serves `document` with `status` over TLS, as app.example."""
    authority, trusting = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(trusting)
    authority.issue_cert("app.example").configure_cert(
        tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    )
    own = SimpleNamespace(status="200 OK", requests=[], stalls=False)

    async def answer(reader, writer):
        own.requests.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(f"HTTP/1.1 {own.status}\r\n\r\n{json.dumps(own.document)}".encode())
        if own.stalls:
            await reader.read()
        writer.close()

    async def resolve(*arguments, **options):
        return [(0, 0, 0, "", ("127.0.0.1", 0))]

    monkeypatch.setattr(anyio, "getaddrinfo", resolve)
    monkeypatch.setattr(
        httpx2, "AsyncHTTPTransport", partial(httpx2.AsyncHTTPTransport, verify=trusting)
    )
    if is_public:
        monkeypatch.setattr(clients, "is_public", lambda address: address == "127.0.0.1")
    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
        own.url = f"https://app.example:{server.sockets[0].getsockname()[1]}/client.json"
        own.document = {"client_id": own.url, "client_name": "Chat", "redirect_uris": [BACK]}
        yield own


async def test_a_client_signs_in_by_its_document_and_outlasts_its_host(sqlite_db, monkeypatch):
    async with site(sqlite_db) as http:
        async with publisher(monkeypatch) as own:
            # As ChatGPT's does, which then takes the method that the server offers.
            own.document["token_endpoint_auth_method"] = "private_key_jwt"
            app = App(http, own.url)
            assert "Published by</dt><dd>app.example" in (await app.page()).text
            assert (await app.page(redirect_uri="https://other.example/")).status_code == 400
            code = await app.code(await invite(http.engine.database))
            assert b"Host: app.example:" in own.requests[0]
        assert await app.exchange(code) is None and await app.refresh() is None
        assert await app.status() == "ok"


async def test_a_document_at_a_private_address_is_never_asked_for(sqlite_db, monkeypatch):
    async with site(sqlite_db) as http, publisher(monkeypatch, is_public=False) as own:
        assert "not at a public address" in (await App(http, own.url).page()).text
        assert own.requests == []


async def test_a_document_is_refused_with_its_cause(monkeypatch):
    async with publisher(monkeypatch) as own:
        url, good = own.url, own.document

        async def refused(cause, address=url):
            with pytest.raises(clients.UnusableClientError, match=cause):
                await clients.published(address)

        await refused("needs a path", url.removesuffix("client.json"))
        await refused("needs a path", f"{url}#x")
        await refused("not fetched", url.replace("app.", "other."))  # not the certificate's name
        await refused("not fetched", f"{url}\0")
        assert own.requests == []
        for own.document, cause in (
            (good | {"client_id": f"{url}?other"}, "not its address"),
            (good | {"redirect_uris": ["http://app.example/"]}, "must be HTTPS"),
            (good | {"client_name": "x" * 20_000}, "over 16384 bytes"),
            ([good], "not valid"),
        ):
            await refused(cause)
        own.document, own.status = good, f"302 Found\r\nLocation: {url}"
        await refused("answered 302")
        assert len(own.requests) == 5
        own.status, own.stalls = "200 OK", True
        monkeypatch.setattr(clients, "FETCH_SECONDS", 0.1)
        await refused("not fetched in 0.1 s")
