import json

import httpx2
import pytest

from tests import serving
from tests.support import handshake, http_server, over_http, run_cli

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


def new_token(db, player, *roles):
    done = run_cli(
        "token", "create", "--db", db, "--player", player, *(f"--role={r}" for r in roles)
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def status_of(url, token=None, **headers):
    headers |= ACCEPT | ({"Authorization": f"Bearer {token}"} if token else {})
    with httpx2.stream("GET", f"{url}/sse", headers=headers) as sse:
        return httpx2.post(f"{url}/mcp", json=PING, headers=headers).status_code, sse.status_code


async def offer(game):
    await game.ok("talk_to_npc", npc="Odo Finch")
    context = await game.ok("prepare_task_context", task_type="greet", reward_types={})
    return await game.ok("draft_agent_task", **context["suggested_draft"])


@pytest.mark.parametrize("sse", [False, True])
async def test_a_token_is_one_player_and_only_a_host_speaks_for_others(db, sse):
    secrets = [await serving.new_token(db, *who) for who in (["ana"], ["bo"], ["game", "host"])]
    with http_server(db, "--toolsets", "quests,host") as url:
        async with (
            over_http(url, secrets[0], sse=sse) as ana,
            over_http(url, secrets[1], sse=sse) as bo,
            over_http(url, secrets[2], sse=sse) as game,
        ):
            quest = await ana.ok("confirm_agent_task", **handshake(await offer(ana)))
            draft = await offer(ana)
            await game.host.acting(player="ana").ok(
                "report_progress", event_id="1", gained=[{"item_name": "gold", "count": 777}]
            )
            assert (await ana.ok("get_journal"))["purse"]["gold"] == 777

            assert "pending_draft" not in await bo.ok("talk_to_npc", npc="Odo Finch")
            assert (await bo.ok("list_tasks"))["tasks"] == []
            [journal] = (await bo.client.read_resource("npc-tasks://journal")).contents
            assert json.loads(journal.text)["purse"]["gold"] == 0
            theirs = {"draft_id": draft["draft_id"]}
            await bo.refused("no_pending_draft", "confirm_agent_task", **handshake(draft))
            await bo.refused("no_pending_draft", "cancel_agent_task", **theirs)
            await bo.refused("no_pending_draft", "update_task_draft", **theirs, modify_fields={})
            for tool in ("turn_in_task", "abandon_task"):
                await bo.refused("validation_failed", tool, task_id=quest["task_id"])

            await bo.acting(player="ana").refused("forbidden", "get_journal")
            await bo.host.refused("forbidden", "list_events")
            await bo.refused("forbidden", "list_events")
            await game.acting(player="ana", role="player").refused("forbidden", "list_events")
            await game.acting(role="operator").refused("forbidden", "get_journal")
            for client, sees in ((bo.client, False), (game.client, True)):
                assert sees == (
                    "list_events" in {t.name for t in (await client.list_tools()).tools}
                )


def test_a_missing_wrong_or_revoked_token_opens_neither_transport(postgres_db):
    db = postgres_db
    secret = new_token(db, "ana")
    with http_server(db) as url:
        assert status_of(url) == status_of(url, secret + "x") == (401, 401)
        assert httpx2.post(f"{url}/messages/?session_id=0", json=PING).status_code == 401
        assert status_of(url, secret) == status_of(url, secret, Host="game.example") == (200, 200)
        assert run_cli("token", "revoke", "1", "--db", db).returncode == 0
        assert status_of(url, secret) == (401, 401)
    with http_server(db) as url:
        assert status_of(url) == (401, 401), "revoking the last token must not open the server"
    [_, row] = run_cli("token", "list", "--db", db).stdout.splitlines()
    assert row.split("\t")[:3] == ["1", "ana", "player"] and row.split("\t")[4] != "-"
    assert "no token 9" in run_cli("token", "revoke", "9", "--db", db).stderr


def test_only_the_hash_is_stored(tmp_path):
    secret = new_token(tmp_path / "game.sqlite", "ana")
    assert not any(secret.encode() in file.read_bytes() for file in tmp_path.iterdir())


def test_without_tokens_only_loopback_names_and_origins_are_served(sqlite_db):
    refused = run_cli("serve", "--transport", "http", "--host", "0.0.0.0", "--db", sqlite_db)
    assert refused.returncode == 1
    assert "token create" in refused.stderr and "Traceback" not in refused.stderr
    with http_server(sqlite_db) as url:
        assert status_of(url) == (200, 200)
        assert status_of(url, Host="game.example") == (421, 421)
        assert status_of(url, Origin="https://game.example") == (403, 403)
