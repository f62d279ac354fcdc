import asyncio
import os

import anyio
import httpx2
import pytest
from mcp import MCPError

from mcp_npc_tasks.server.guards import RateLimit, Tally
from tests.serving import holding, new_token, serving, wait_until
from tests.support import Clock, over_http
from tests.village import VILLAGE, errand

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}


def web(server, token=None):
    headers = ACCEPT | ({"Authorization": f"Bearer {token}"} if token else {})
    return httpx2.Client(base_url=server.url, headers=headers, timeout=60)


async def test_each_token_has_its_own_rate_limit_and_the_log_shows_none_of_them(sqlite_db):
    ana, bo = await new_token(sqlite_db, "ana"), await new_token(sqlite_db, "bo")
    host = await new_token(sqlite_db, "game", "host")
    with serving(sqlite_db, "--rate-limit", 5, "--log-calls") as server:
        with web(server, ana) as client:
            replies = [client.post("/mcp", json=PING) for _ in range(6)]
            assert [reply.status_code for reply in replies] == [200] * 5 + [429]
            assert 1 <= int(replies[-1].headers["Retry-After"]) <= 60
            assert client.get("/sse").status_code == 429
            assert client.get("/healthz").status_code == 200
        with web(server, host) as client:
            assert all(client.post("/mcp", json=PING).is_success for _ in range(10))
            assert client.post("/mcp", json=PING, headers={"Origin": host}).status_code == 403
        async with over_http(server.url, bo) as game:
            with pytest.raises(MCPError, match=r"5 requests a minute.*Try again in"):
                for _ in range(6):
                    await game.ok("get_journal")
        log = server.log()
    assert not any(secret in str(log) for secret in (ana, bo, host)) and "[token]" in str(log)
    assert {(line["player"], line["tool"], line["status"]) for line in log if "tool" in line} == {
        ("bo", "get_journal", "ok")
    }


def test_a_token_is_let_in_again_when_retry_after_says():
    clock = Clock()
    limit = RateLimit(VILLAGE, 1, Tally(60, clock))
    assert limit.count("ana", is_host=False) is None
    clock.advance(seconds=45)
    assert limit.count("ana", is_host=False).headers["Retry-After"] == "15"
    clock.advance(seconds=15)
    assert limit.count("ana", is_host=False) is None


def test_a_body_past_the_limit_is_refused_on_both_transports(sqlite_db):
    with serving(sqlite_db) as server, web(server) as client:
        for path in ("/mcp", "/messages/?session_id=0"):
            for body in (b" " * (2**21 + 1), iter([b" " * 2**20] * 3)):
                refused = client.post(path, content=body)
                assert refused.status_code == 413
                assert "larger than 2 MB" in refused.json()["error"]["message"]
        padded = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}'.ljust(2**21)
        assert client.post("/mcp", content=padded).status_code == 200


async def test_without_its_database_a_server_is_alive_but_not_ready(postgres_db, cluster):
    token = await new_token(postgres_db, "ana")
    with serving(postgres_db) as server, web(server) as anyone, web(server, token) as ana:

        def statuses():
            replies = anyone.get("/healthz"), anyone.get("/readyz"), ana.post("/mcp", json=PING)
            return [reply.status_code for reply in replies]

        assert statuses() == [200, 200, 200]
        cluster.stop()
        assert statuses() == [200, 503, 503]
        assert "Try again" in ana.get("/sse").json()["error"]["message"]
        cluster.start()
        assert statuses() == [200, 200, 200]
        assert "traceback" not in str(server.log()) and cluster.password not in str(server.log())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")
@pytest.mark.parametrize(
    ("workers", "client"),
    [(1, {"sse": True}), (1, {"mode": "legacy"}), (2, {})],
    ids=["sse", "handshake", "workers"],
)
async def test_sigterm_answers_a_call_in_flight_and_ends_with_code_0(
    postgres_db, cluster, workers, client
):
    with serving(postgres_db, "--npc", "Odo Finch", "--workers", workers) as server:
        async with over_http(server.url, **client) as game:
            await game.client.list_tools()  # or the client would ask for them after the call
            async with holding(postgres_db, "player:player"):
                call = asyncio.create_task(game.ok("draft_agent_task", **errand(gold=200)))
                await asyncio.to_thread(wait_until, lambda: cluster.waiting_for_locks() == 1)
                server.process.terminate()
                wait_until(lambda: len(server.pids_that_said("Stopping")) == workers)
                await anyio.sleep(0.7)  # longer than a stream takes to notice a stop
                with pytest.raises(httpx2.ConnectError):
                    httpx2.get(f"{server.url}/healthz")
            assert (await call)["draft_id"]
            assert await asyncio.to_thread(server.process.wait) == 0
        assert {line["level"] for line in server.log()} == {"info"}, server.log()
    assert cluster.sql("SELECT count(*) FROM drafts", url=postgres_db) == "1"
