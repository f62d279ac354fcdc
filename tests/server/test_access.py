"""Who may do what, under default settings."""

import os
import sqlite3
import stat
from contextlib import closing
from dataclasses import replace

import anyio
import httpx2
import pytest

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.apps.play.app import TOOLSETS, play_app
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.store.backup import back_up
from mcp_npc_tasks.store.connect import open_database, windows_location
from mcp_npc_tasks.world.load import load_world
from tests.dashboard.crowd import browsing
from tests.server.test_any_engine import CALL, JSON, web
from tests.serving import new_token
from tests.store.test_released_format import DUMP, old_postgres  # noqa: F401
from tests.support import ROOT, builtin


async def status_of(client, tool, token=None, **keys):
    params = {"name": tool, "_meta": {f"npc-tasks/{key}": value for key, value in keys.items()}}
    headers = {"Accept": JSON} | ({"Authorization": f"Bearer {token}"} if token else {})
    answer = await client.post("/mcp", json=CALL | {"params": params}, headers=headers)
    return answer.json()["result"]["structuredContent"]["status"]


async def test_a_host_tokens_call_for_a_player_is_a_players_unless_it_asks_for_more(db):
    token = await new_token(db, "game", "host")
    async with web(db, needs_token=True) as client:
        for keys, status in (
            ({}, "ok"),
            ({"idempotency_key": "1"}, "ok"),
            ({"player": "ann"}, "forbidden"),
            ({"npc": "Pip"}, "forbidden"),
            ({"role": "player"}, "forbidden"),
            ({"player": "ann", "role": "operator"}, "forbidden"),
            ({"player": "ann", "npc": "Pip", "role": "host"}, "ok"),
        ):
            assert await status_of(client, "list_events", token, **keys) == status, keys
        assert await status_of(client, "get_journal", token, player="ann") == "ok"


async def test_the_first_token_closes_a_running_server(db):
    async with web(db) as client:
        assert await status_of(client, "get_journal") == "ok"
        token = await new_token(db, "ann")
        await anyio.sleep(tokens.NOTICED_WITHIN_SECONDS)  # as `token create` does
        for path in ("/mcp", "/messages/"):
            assert (await client.post(path, json=CALL)).status_code == 401
        client.headers.update({"Host": "game.example", "X-Forwarded-For": "203.0.113.9"})
        assert await status_of(client, "get_journal", token) == "ok"


async def test_without_tokens_nothing_is_served_through_a_proxy(sqlite_db):
    marks = ["Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"]
    async with web(sqlite_db) as client, browsing(builtin(), sqlite_db) as dashboard:
        for headers in ({mark: "203.0.113.9"} for mark in marks):
            answer = await client.post("/mcp", json=CALL, headers=headers)
            assert answer.status_code == 403
            assert "token create" in answer.json()["error"]["message"]
            assert (await client.get("/sse", headers=headers)).status_code == 403
            assert (await dashboard.get("/", headers=headers)).status_code == 403
            assert (await client.get("/readyz", headers=headers)).status_code == 200


async def test_play_serves_its_one_player_in_the_players_role(db):
    async with open_engine(builtin(), db, toolsets=TOOLSETS, background=False) as engine:
        transport = httpx2.ASGITransport(await play_app(engine, "ann"))
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as client:
            assert await status_of(client, "get_journal", npc="Pip") == "ok"
            assert await status_of(client, "get_journal", player="bo") == "forbidden"
            assert await status_of(client, "list_events", role="host") == "forbidden"


async def test_the_dashboard_asks_for_a_token_once_the_database_has_one(db):
    async with open_engine(builtin(), db, background=False), browsing(builtin(), db) as http:
        assert (await http.get("/")).status_code == 200
        player, operator, host = [
            await new_token(db, "a", r) for r in ("player", "operator", "host")
        ]
        for path in ("/", "/players", "/player?player=a", "/quests/quest-1", "/search?q=a"):
            for login in (None, ("", player), ("", "口令")):
                refused = await http.get(path, auth=login)
                assert refused.status_code == 401 and "token create" in refused.text
                assert refused.headers["www-authenticate"].startswith("Basic")
        assert (await http.get("/", auth=("anyone", operator))).status_code == 200
        assert (await http.get("/", headers={"Authorization": f"Bearer {host}"})).status_code == 200
        async with open_database(db, None) as database:
            await database.write(lambda tx: tokens.revoke(tx, 2, 0))
        assert (await http.get("/", auth=("anyone", operator))).status_code == 401


async def test_a_server_that_an_edit_has_overtaken_is_not_ready(db):
    edited = replace(load_world(ROOT / "examples/worlds/qingshi"), id=builtin().id)
    async with web(db) as client:
        assert (await client.get("/readyz")).status_code == 200
        async with open_engine(edited, db, background=False):
            assert await status_of(client, "get_journal") == "unavailable"
            assert (await client.get("/readyz")).status_code == 503
            assert (await client.get("/healthz")).status_code == 200


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
async def test_only_their_owner_can_read_databases_logs_backups_and_upgrade_copies(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old")) as connection:
        connection.executescript(DUMP)
    async with open_database(str(tmp_path / "old"), None):
        pass
    async with open_database(str(tmp_path / "new"), "village"):
        back_up(tmp_path / "new", tmp_path / "backup", None)
        for name in ("new", "new-wal", "new-shm", "backup", "old.v0005.bak"):
            assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600, name


def test_on_windows_a_new_game_is_outside_app_data_and_an_old_one_is_found(tmp_path):
    local = tmp_path / "AppData/Local"
    usual = local / "mcp-npc-tasks/w.sqlite"
    redirected = local / "Packages/Claude_abc/LocalCache/Local/mcp-npc-tasks/w.sqlite"
    assert windows_location(usual, tmp_path) == tmp_path / ".mcp-npc-tasks/w.sqlite"
    for old in (redirected, usual):
        old.parent.mkdir(parents=True)
        old.touch()
        assert windows_location(usual, tmp_path) == old


def test_channel_binding_on_postgres_means_a_verified_certificate():
    pytest.importorskip("asyncpg")
    from mcp_npc_tasks.store.postgres.opening import parse_address

    url = "postgresql://game@db.example/game?"
    for query in ("sslmode=require&channel_binding=require", "channel_binding=require", "ssl=true"):
        assert parse_address(url + query).options["ssl"] is True
    own_authority = parse_address(f"{url}channel_binding=require&sslrootcert=ca.pem").dsn
    assert "sslmode=verify-full" in own_authority and "sslrootcert=ca.pem" in own_authority
    for ssl, mode in (("require", "require"), ("false", "disable"), ("verify-ca", "verify-ca")):
        assert parse_address(f"{url}ssl={ssl}").dsn.endswith(f"sslmode={mode}")


async def test_a_postgres_role_that_is_granted_every_table_reaches_no_row(cluster):
    cluster.start()
    url = cluster.new_database()
    cluster.sql(
        f"CREATE ROLE anon LOGIN PASSWORD '{cluster.password}'",
        "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO anon",
        url=url,
    )
    await new_token(url, "ann")
    as_anon = url.replace("//game:", "//anon:")
    assert cluster.sql("SELECT count(*) FROM tokens", url=url) == "1"
    assert cluster.sql("SELECT count(*) FROM tokens", url=as_anon) == "0"
    with pytest.raises(RuntimeError, match="row-level security"):
        cluster.sql("INSERT INTO tokens VALUES (9, 'd', 'x', 'host', 0, NULL)", url=as_anon)
    with pytest.raises(UserError, match="Connect as their owner"):
        async with open_database(as_anon, None):
            pass


async def test_an_upgrade_on_postgres_closes_our_tables_and_no_others(old_postgres, cluster):  # noqa: F811
    unguarded = (
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema AND NOT rowsecurity"
    )
    ours = cluster.sql(
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema", url=old_postgres
    )
    as_released = [f"ALTER TABLE {name} DISABLE ROW LEVEL SECURITY" for name in ours.split()]
    cluster.sql(*as_released, "CREATE TABLE theirs (id int)", url=old_postgres)
    async with open_database(old_postgres, None):
        assert cluster.sql(unguarded, url=old_postgres) == "theirs"
