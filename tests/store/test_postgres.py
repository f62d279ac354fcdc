import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager
from functools import partial

import anyio
import pytest
import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import number_events, read_events, record_event
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import NoDatabaseError, OutcomeUnknownError, StorageError
from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.world.model import ItemLine
from tests.support import play, run_cli
from tests.village import VILLAGE, errand

asyncpg = pytest.importorskip("asyncpg", reason="the `postgres` extra is not installed")

OPEN_TRANSACTIONS = "SELECT count(*) FROM pg_stat_activity WHERE state LIKE 'idle in trans%'"
CUT_OFF = (
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
    "WHERE application_name = 'mcp-npc-tasks'"
)


@pytest.fixture
async def database(postgres_db):
    async with open_database(postgres_db, "village") as opened:
        yield opened


async def pay(tx, account="ana"):
    await ledger.move(tx, ledger.WORLD, account, [ItemLine("gold", 1)], "test", 0)


async def gold(database, account="ana"):
    return await database.read(lambda tx: ledger.balance(tx, account, "gold"))


@asynccontextmanager
async def uncommitted(database, work):
    """The work is done, and commits when the block ends."""
    done, release = asyncio.Event(), asyncio.Event()

    async def slow(tx):
        await work(tx)
        done.set()
        await release.wait()

    task = asyncio.create_task(database.write(slow))
    await done.wait()
    try:
        yield
    finally:
        release.set()
        await task


async def numbered(tx, after, limit):
    await number_events(tx, after, limit)
    return await read_events(tx, after, limit)


async def test_the_feed_skips_nothing_when_commits_come_out_of_order(database):
    async def feed(after):
        events = await database.write(lambda tx: numbered(tx, after, 100))
        return [(event["id"], event["type"]) for event in events]

    async with uncommitted(database, lambda tx: record_event(tx, 0, "slow", None)):
        await database.write(lambda tx: record_event(tx, 0, "quick", None))
        assert await feed(after=0) == [(1, "quick")]
    assert await feed(after=1) == [(2, "slow")]


async def test_readers_beside_many_writers_each_see_every_event_once(database):
    async def write(number):
        async def work(tx):
            await record_event(tx, 0, str(number), None)
            await anyio.sleep(number % 7 / 500)

        await database.write(work)

    async def follow():
        seen = []
        while len(seen) < 60:
            seen += await database.write(partial(numbered, after=len(seen), limit=5))
        return seen

    with anyio.fail_after(60):
        one, other, *_ = await asyncio.gather(follow(), follow(), *map(write, range(60)))
    assert one == other and [event["id"] for event in one] == list(range(1, 61))
    assert sorted(int(event["type"]) for event in one) == list(range(60))


async def test_a_read_is_one_snapshot(database):
    async def twice(tx):
        before = await ledger.balance(tx, "ana", "gold")
        await database.write(pay)
        return before, await ledger.balance(tx, "ana", "gold")

    assert await database.read(twice) == (0, 0)
    assert await gold(database) == 1


async def test_a_deadlock_is_retried_and_each_side_pays_once(database):
    runs, both_hold_one = [], asyncio.Barrier(2)

    def crossing(first, second):
        async def work(tx):
            runs.append(first)
            await tx.lock(first)
            await pay(tx, first)
            if len(runs) <= 2:
                await both_hold_one.wait()
            await tx.lock(second)

        return database.write(work)

    await asyncio.gather(crossing("ana", "bo"), crossing("bo", "ana"))
    assert (len(runs), await gold(database, "ana"), await gold(database, "bo")) == (3, 1, 1)


async def test_a_held_lock_stops_only_its_player_and_only_for_a_while(postgres_db, monkeypatch):
    monkeypatch.setattr("mcp_npc_tasks.store.postgres.transactions.LOCK_WAIT_SECONDS", 0.2)
    async with play(postgres_db, VILLAGE, npc="Smith") as game:
        async with uncommitted(game.engine.database, lambda tx: tx.lock("player:player")):
            reply = await game.refused("unavailable", "draft_agent_task", **errand())
            assert "busy" in str(reply)
            await game.acting(player="bo").ok("draft_agent_task", **errand())
        await game.ok("draft_agent_task", **errand())


async def test_a_cancelled_call_leaves_no_transaction_open(database, cluster):
    paid = asyncio.Event()

    async def stuck(tx):
        await tx.lock("ana")
        await pay(tx)
        paid.set()
        await anyio.sleep_forever()

    task = asyncio.create_task(database.write(stuck))
    await paid.wait()
    assert cluster.sql(OPEN_TRANSACTIONS) == "1"
    task.cancel()
    await asyncio.wait([task])

    async def hung_up_on(tx):
        await tx.lock("ana")
        scope.cancel()
        await pay(tx)

    with anyio.CancelScope() as scope:
        await database.write(hung_up_on)
    assert (cluster.sql(OPEN_TRANSACTIONS), await gold(database)) == ("0", 1)


@pytest.mark.parametrize("noticed", [False, True])
async def test_work_that_loses_its_connection_runs_again(database, cluster, noticed):
    runs = []

    async def work(tx):
        await pay(tx)
        if not runs:
            cluster.sql(CUT_OFF)
            await anyio.sleep(0.05) if noticed else None
        runs.append(True)
        await pay(tx)

    await database.write(work)
    assert (len(runs), await gold(database)) == (2, 2)


async def test_a_connection_lost_in_the_commit_is_neither_retried_nor_called_unchanged(
    database, cluster
):
    async def work(tx):
        await pay(tx)
        cluster.sql(CUT_OFF)  # blocks, so the driver learns of it only from the COMMIT

    with pytest.raises(OutcomeUnknownError):
        await database.write(work)
    assert await gold(database) == 0


async def test_work_that_swallows_a_failed_statement_is_not_reported_done(database):
    async def work(tx):
        await pay(tx)
        with pytest.raises(asyncpg.RaiseError, match="append-only"):
            await tx.run(Statement(sa.delete(ledger.ledger)))

    with pytest.raises(StorageError, match="rolled"):
        await database.write(work)


async def test_calls_go_on_after_a_crash_and_are_unavailable_during_one(
    postgres_db, cluster, caplog
):
    async with play(postgres_db, VILLAGE, npc="Smith") as game:
        await asyncio.gather(*(game.ok("get_journal") for _ in range(10)))
        draft = await game.ok("draft_agent_task", **errand())
        cluster.restart("immediate")
        assert (await game.ok("talk_to_npc"))["pending_draft"]["draft_id"] == draft["draft_id"]
        cluster.stop()
        reply = await game.call("draft_agent_task", **errand())
        cluster.start()
        assert reply["status"] == "unavailable" and "127.0.0.1" not in str(reply)
        await game.ok("draft_agent_task", **errand())
    assert "Cannot connect" in caplog.text and cluster.password not in caplog.text


async def test_servers_that_start_together_migrate_once(postgres_db, cluster):
    async def start():
        async with open_database(postgres_db, "village") as database:
            await database.write(pay)

    await asyncio.gather(*(start() for _ in range(4)))
    found = cluster.sql("TABLE about", "SELECT amount FROM balances", url=postgres_db)
    assert found.splitlines() == ["world|village", "4"]


async def test_sums_and_sorted_names_are_as_in_sqlite(cluster):
    url = cluster.new_database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'")
    columns = ledger.balances.c
    total = sa.func.sum(columns.amount).label("total")
    query = sa.select(columns.account, total).group_by(columns.account).order_by(columns.account)
    async with open_database(url, "village") as database:
        for name in ("ana", "Bo"):
            await database.write(lambda tx, name=name: pay(tx, name))
        rows = await database.read(lambda tx: tx.all(Statement(query)))
    assert repr([tuple(row) for row in rows]) == "[('Bo', 1), ('ana', 1)]"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer"),
        ("UPDATE about SET value = 'elsewhere'", "belongs to the world 'elsewhere'"),
        ("DROP TABLE about", "not a database of this server's"),
    ],
)
async def test_a_database_that_is_not_ours_to_change_is_refused(
    database, postgres_db, cluster, change, cause
):
    cluster.sql(change, url=postgres_db)
    assert cause in await refusal_of(postgres_db)


async def refusal_of(url):
    with pytest.raises(UserError) as refused:
        async with open_database(url, "village"):
            pass
    return str(refused.value)


async def test_a_command_that_only_reads_sets_nothing_up(postgres_db, cluster):
    with pytest.raises(NoDatabaseError):
        async with open_database(postgres_db, "village", create=False):
            pass
    assert cluster.sql("SELECT to_regclass('about')", url=postgres_db) == ""


async def test_a_database_that_cannot_hold_chinese_is_refused(cluster):
    assert "UTF8" in await refusal_of(cluster.new_database("TEMPLATE template0 ENCODING LATIN1"))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://game:hush@{}/postgres", "password authentication failed"),
        ("postgres://game@{}/postgres?password=hush", "password authentication failed"),
        ("postgresql+asyncpg://game:[hush] 密@{}/postgres", "password authentication failed"),
        ("postgresql://game:hush@{}/postgres?sslmode=perhaps", "sslmode"),
        ("postgresql://game:hush@{}/postgres?pool_size=0", "pool_size"),
        ("postgresql://game:hush@hush@{}/postgres", "%40"),
        ("postgresql://game:12/hush@{}/postgres", "%2F"),
        ("postgresql://game:hush#1@{}/postgres", "%23"),
        ("postgresql://game:hush", "cannot be read"),
        ("postgresql:/game:hush@{}/postgres", "cannot be read"),
        ("mysql://game:hush@{}/game", "postgresql://"),
        ("dbname=game password=hush", "postgresql://"),
    ],
)
async def test_a_bad_url_names_the_cause_and_never_the_password(cluster, url, cause):
    cluster.start()
    message = await refusal_of(url.format(f"127.0.0.1:{cluster.port}"))
    assert cause in message and "hush" not in message


def test_a_server_that_is_down_stops_the_start_with_the_cause(postgres_db, cluster):
    cluster.stop()
    done = run_cli("serve", "--db", postgres_db)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Cannot connect" in done.stderr and cluster.password not in done.stderr


def test_a_missing_extra_is_named(postgres_db):
    script = "import sys; sys.modules['asyncpg'] = None; from mcp_npc_tasks.cli import main; main()"
    command = [sys.executable, "-c", script, "db", "copy", "--from", "x", "--to", postgres_db]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "mcp-npc-tasks[postgres]" in done.stderr and "Traceback" not in done.stderr
