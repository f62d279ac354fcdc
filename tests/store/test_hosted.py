"""PostgreSQL as hosting services offer it: by a libpq URL, and behind PgBouncer."""

import asyncio
import os
import socket

import anyio
import pytest
import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.statements import Statement
from tests import postgres
from tests.support import play, publish
from tests.village import VILLAGE, errand


@pytest.fixture(params=["session", "transaction"])
def pooled_db(request, cluster):
    if not postgres.pgbouncer_program():
        required = os.environ.get("NPC_TASKS_TEST_REQUIRE_POSTGRES")
        (pytest.fail if required else pytest.skip)("PgBouncer is not installed")
    cluster.start()
    with postgres.pgbouncer(cluster, request.param) as port:
        yield cluster.new_database().replace(f":{cluster.port}/", f":{port}/")


async def setting(database, name):
    query = Statement(sa.select(sa.func.current_setting(name)))
    return (await database.write(lambda tx: tx.one(query)))[0]


async def refusal_of(url):
    with pytest.raises(UserError) as refused:
        async with open_database(url, "village"):
            pass
    return str(refused.value)


async def test_players_are_paid_through_pgbouncer_on_postgres(pooled_db, cluster):
    async def earn(player):
        await player.ok("turn_in_task", task_id=(await publish(player, **errand()))["task_id"])
        return (await player.ok("get_journal"))["purse"]["gold"]

    for start in "ab":  # the second finds the sessions that the first used
        async with play(pooled_db, VILLAGE, npc="Smith") as game:
            players = [game.acting(player=f"{start}{number}") for number in range(6)]
            assert await asyncio.gather(*map(earn, players)) == [20_000] * 6
            assert (await game.host.ok("list_events"))["events"]
    async with open_database(pooled_db, "village") as database:
        assert await setting(database, "lock_timeout") == "10s"
        assert await setting(database, "idle_in_transaction_session_timeout") == "1min"

    wrong_password = await refusal_of(pooled_db.replace(cluster.password, "hush"))
    assert "user and password" in wrong_password
    unsupported = await refusal_of(f"{pooled_db}?options=-csearch_path%3Dgame")
    assert "options" in unsupported and "out of the URL" in unsupported
    assert "password" not in unsupported


async def test_the_usual_libpq_parameters_are_taken(postgres_db):
    url = (
        f"{postgres_db}&channel_binding=prefer&connect_timeout=10&keepalives=1&keepalives_idle=30"
        "&gssencmode=disable&sslmode=prefer&sslsni=1&target_session_attrs=read-write"
        "&client_encoding=utf8&application_name=my-game&pgbouncer=true"
    )
    async with open_database(url, "village") as database:
        assert await setting(database, "application_name") == "my-game"


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("postgres?conect_timeout=3", "conect_timeout"),
        ("postgres?connect_timeout=soon", "number of seconds"),
        ("postgres?gssencmode=require", "gssencmode"),
        ("postgres?sslmode=require", "SSL"),
        ("postgres?sslmode=verify-full&sslrootcert=system", "rejected SSL"),
        ("postgres?channel_binding=require", "rejected SSL"),
        ("postgres?channel_binding=require&sslmode=prefer", "rejected SSL"),
        ("postgres?channel_binding=require&sslmode=disable", "turns TLS off"),
        ("postgres?channel_binding=required", "require, prefer or disable"),
        ("postgres?ssl=true", "rejected SSL"),
        ("postgres?ssl=require", "rejected SSL"),
        ("postgres?ssl=require&sslmode=disable", "disagree"),
        ("postgres?sslmode=perhaps", "sslmode"),
        ("nowhere", "create it"),
    ],
)
async def test_a_sound_postgres_password_is_not_blamed(cluster, ending, cause):
    cluster.start()
    message = await refusal_of(cluster.url(ending))
    assert cause in message and "password" not in message.lower()


async def test_connect_timeout_ends_the_wait_for_a_silent_postgres():
    pytest.importorskip("asyncpg")
    with socket.create_server(("127.0.0.1", 0)) as silent, anyio.fail_after(4.9):  # the default: 5
        url = f"postgresql://game@127.0.0.1:{silent.getsockname()[1]}/game?connect_timeout=1"
        assert "no answer" in await refusal_of(url)
