"""A server with signing in, and a client's side of OAuth, step by step."""

import base64
import hashlib
import secrets
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import httpx2

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.identity import Credentials
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.server.gate import request_credentials
from mcp_npc_tasks.server.http import HttpOptions, http_app
from mcp_npc_tasks.server.sign_in import grants
from mcp_npc_tasks.server.sign_in.site import SignInSite
from tests.support import builtin

URL, BACK = "https://game.example", "https://app.example/back"


@asynccontextmanager
async def site(db, url=URL, world=None):
    """One worker, in this process. Yields an HTTP client, with the `engine` on it."""
    toolsets = ("quests", "board", "table", "host")
    async with open_engine(world or builtin(), db, toolsets=toolsets, background=False) as engine:
        server = build_server(engine, request_credentials(Credentials(engine.session("x").caller)))
        options = HttpOptions("127.0.0.1", 0, 1, 0, public_url=url)
        app = http_app(server, engine, options, needs_token=True)
        app.routes.extend(SignInSite(engine.world, engine.database, url).routes())
        http = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url=url)
        http.engine, http.app = engine, app
        async with app.router.lifespan_context(app), http:
            yield http


async def invite(database, player="ann", seconds=600):
    now = int(time.time())
    return (await database.write(lambda tx: grants.invite(tx, player, now, now + seconds)))[1]


def query(address):
    return dict(httpx2.URL(address).params)


@dataclass
class App:
    """An OAuth client. A parameter that is given as None is left out."""

    http: httpx2.AsyncClient
    client_id: str
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(40))
    tokens: dict = field(default_factory=dict)

    @classmethod
    async def registered(cls, http, **metadata):
        answer = await http.post("/register", json={"redirect_uris": [BACK]} | metadata)
        assert answer.status_code == 201 and "client_secret" not in answer.json(), answer.text
        return cls(http, answer.json()["client_id"])

    def _sent(self, usual, changes):
        usual |= {"client_id": self.client_id, "resource": str(self.http.base_url.join("/mcp"))}
        return {key: value for key, value in (usual | changes).items() if value is not None}

    def _request(self, changes):
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest())
        usual = {"response_type": "code", "redirect_uri": BACK, "state": "a&b 中"}
        usual |= {"code_challenge": challenge.decode()[:-1], "code_challenge_method": "S256"}
        return self._sent(usual, changes)

    async def page(self, **changes):
        return await self.http.get("/authorize", params=self._request(changes))

    async def submit(self, invitation, **changes):
        return await self.http.post(
            "/authorize", data=self._request(changes | {"invitation": invitation})
        )

    async def code(self, invitation, **changes):
        answer = await self.submit(invitation, **changes)
        assert answer.status_code == 303, answer.text
        return query(answer.headers["location"])["code"]

    async def _token(self, usual, changes):
        """The OAuth error, or None after keeping the new tokens."""
        answer = await self.http.post("/token", data=self._sent(usual, changes))
        if answer.status_code == 200:
            self.tokens = answer.json()
        return answer.json().get("error")

    async def exchange(self, code, **changes):
        usual = {"grant_type": "authorization_code", "code": code, "redirect_uri": BACK}
        return await self._token(usual | {"code_verifier": self.verifier}, changes)

    async def refresh(self, **changes):
        usual = {"grant_type": "refresh_token", "refresh_token": self.tokens.get("refresh_token")}
        return await self._token(usual, changes)

    async def call(self, tool="get_journal", meta=None, /, **arguments):
        """The reply, or only a status if HTTP refuses."""
        params = {"name": tool, "arguments": arguments, "_meta": meta or {}}
        answer = await self.http.post(
            "/mcp",
            json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
            headers={
                "Accept": "application/json",
                "Authorization": f"Bearer {self.tokens['access_token']}",
            },
        )
        is_answered = answer.status_code == 200
        return (
            answer.json()["result"]["structuredContent"]
            if is_answered
            else {"status": answer.status_code}
        )

    async def status(self):
        return (await self.call())["status"]


async def signed_in(http, player="ann", **changes):
    app = await App.registered(http)
    code = await app.code(await invite(http.engine.database, player), **changes)
    assert await app.exchange(code) is None
    return app
