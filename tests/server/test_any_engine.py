"""A game with nothing but an HTTP library, or a browser, can call the server."""

import json
from contextlib import asynccontextmanager
from urllib.parse import urljoin

import httpx2
import pytest

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.identity import Credentials
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.server.gate import request_credentials
from mcp_npc_tasks.server.http import HttpOptions, http_app
from mcp_npc_tasks.server.origins import parse_origins
from tests.serving import new_token, serving
from tests.support import builtin

JSON, PAGE = "application/json", "https://game.example"
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_journal"}}
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-any"}


@asynccontextmanager
async def web(db, *origins, needs_token=False):
    async with open_engine(builtin(), db, background=False) as engine:
        local = Credentials(engine.session("ann").caller)
        server = build_server(engine, request_credentials(local))
        options = HttpOptions("127.0.0.1", 0, 1, 0, parse_origins(origins))
        app = http_app(server, engine, options, needs_token=needs_token)
        client = httpx2.AsyncClient(
            transport=httpx2.ASGITransport(app),
            base_url="http://127.0.0.1",
            headers={"Accept": JSON, "Content-Type": JSON},
        )
        async with app.router.lifespan_context(app), client:
            yield client


async def test_the_answer_is_plain_json_unless_a_stream_is_welcome(sqlite_db):
    async with web(sqlite_db) as client:
        del client.headers["Accept"]
        for accept in ({}, {"Accept": JSON}, {"Accept": "Application/JSON, text/plain, */*"}):
            answer = await client.post("/mcp", json=CALL, headers=accept)
            assert answer.json()["result"]["structuredContent"]["status"] == "ok"
        for accept in ("*/*", f"{JSON}, text/event-stream"):
            answer = await client.post("/mcp", json=CALL, headers={"Accept": accept})
            assert answer.text.startswith("event: message")


async def test_plain_json_holds_what_the_stream_would(sqlite_db):
    refused = {"name": "talk_to_npc", "arguments": {"npc": "无名"}, "_meta": {"progressToken": 1}}
    async with web(sqlite_db) as client:
        for sent in (
            CALL,
            CALL | {"params": refused},
            CALL | {"params": {}},
            CALL | {"method": "ping"},
        ):
            streamed = await client.post("/mcp", json=sent, headers={"Accept": "*/*"})
            last = json.loads(streamed.text.rpartition("data: ")[2])
            assert (await client.post("/mcp", json=sent)).json() == last
        elsewhere = await client.post("/mcp", json=CALL, headers={"Host": "game.example"})
        assert elsewhere.status_code == 421


async def test_a_plain_caller_is_who_its_token_says(sqlite_db):
    headers = {"Accept": JSON, "Authorization": f"Bearer {await new_token(sqlite_db, 'bo')}"}
    as_host = {"name": "list_events", "_meta": {"npc-tasks/role": "host"}}
    async with web(sqlite_db, needs_token=True) as client:
        for params, status in ((CALL["params"], "ok"), (as_host, "forbidden")):
            answer = await client.post("/mcp", json=CALL | {"params": params}, headers=headers)
            assert answer.json()["result"]["structuredContent"]["status"] == status


async def test_what_lua_and_dotnet_write_is_read(sqlite_db):
    lua = CALL | {"id": 7.0, "params": {"name": "get_journal", "arguments": [], "_meta": []}}
    async with web(sqlite_db) as client:
        answer = await client.post("/mcp", content=json.dumps(lua).encode("utf-8-sig"))
    assert '"id":7,' in answer.text
    assert answer.json()["result"]["structuredContent"]["status"] == "ok"


async def test_each_400_names_its_cause(sqlite_db):
    chinese = json.dumps(CALL | {"params": {"name": "铁匠"}}, ensure_ascii=False)
    async with web(sqlite_db) as client:
        for cause, request_id, sent in (
            ("EOF", None, {"content": b""}),
            ("column 2", None, {"content": b"{jsonrpc:2.0}"}),
            ("UTF-8", 1, {"content": chinese.encode("gbk")}),
            ("batch", None, {"json": [CALL]}),
            ('"id" must', None, {"json": CALL | {"id": 1.5}}),
            ('"id" must', None, {"json": CALL | {"id": None}}),
            ('"jsonrpc": Input', 1, {"json": CALL | {"jsonrpc": 2.0}}),
            ('"method": Field required', 1, {"json": {"jsonrpc": "2.0", "id": 1}}),
            ('"params": Input', 1, {"json": CALL | {"params": "get_journal"}}),
            ("Content-Type", None, {"json": CALL, "headers": {"Content-Type": "text/plain"}}),
        ):
            answer = await client.post("/mcp", **sent)
            assert (answer.status_code, answer.json()["id"]) == (400, request_id)
            assert cause in answer.json()["error"]["message"]


async def test_only_an_allowed_page_may_call(sqlite_db):
    async with web(sqlite_db) as client:
        asked = await client.options("/mcp", headers={"Origin": PAGE, **PREFLIGHT})
        assert "access-control-allow-origin" not in asked.headers
    async with web(sqlite_db, "HTTPS://Game.example:443/, http://localhost:5173") as client:
        for origin, statuses in ((PAGE, (200, 200)), ("https://other.example", (400, 403))):
            asked = await client.options("/mcp", headers={"Origin": origin, **PREFLIGHT})
            called = await client.post("/mcp", json=CALL, headers={"Origin": origin})
            assert (asked.status_code, called.status_code) == statuses
            allowed = called.headers.get("access-control-allow-origin")
            assert allowed == (PAGE if origin == PAGE else None)


async def test_any_site_may_call_only_where_tokens_are_needed(sqlite_db):
    for wide in ("*", "null"):
        with pytest.raises(UserError, match="no tokens"):
            async with web(sqlite_db, wide):
                pass
    with pytest.raises(UserError, match="no path"):
        parse_origins([f"{PAGE}/play.html"])
    async with web(sqlite_db, "*", needs_token=True) as client:
        asked = await client.options("/mcp", headers={"Origin": PAGE, **PREFLIGHT})
        called = await client.post("/mcp", json=CALL, headers={"Origin": PAGE})
    assert (asked.status_code, called.status_code) == (200, 401)
    assert called.headers["access-control-allow-origin"] == "*"


def test_legacy_sse_keeps_a_proxys_prefix_and_the_flag_reaches_the_server(sqlite_db):
    with (
        serving(sqlite_db, "--allow-origin", PAGE) as server,
        httpx2.stream("GET", f"{server.url}/sse", headers={"Origin": PAGE}) as stream,
    ):
        assert stream.headers["access-control-allow-origin"] == PAGE
        address = next(line for line in stream.iter_lines() if line.startswith("data: "))[6:]
    assert urljoin(f"{PAGE}/npc/sse", address).startswith(f"{PAGE}/npc/messages/?session_id=")
