import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store import sqlite
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import StorageError
from mcp_npc_tasks.store.schema import metadata
from tests.support import codes, handshake, lines, play, publish, run_cli, stage
from tests.village import VILLAGE, errand, haggle


@pytest.fixture
def file(tmp_path):
    return tmp_path / "存档 100%" / "game.sqlite"


def execute(file, script):
    file.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)


def dump(file):
    with closing(sqlite3.connect(file)) as connection:
        return list(connection.iterdump())


async def test_a_database_of_the_first_format_opens_whole_after_a_backup(file):
    execute(file, (Path(__file__).parent / "formats/0001.sql").read_text(encoding="utf-8"))
    before = dump(file)
    async with play(str(file), VILLAGE) as game:
        [task] = (await game.ok("list_tasks"))["tasks"]
        assert (task["title"], task["rewards"]) == ("矿洞的铁", lines(gold=70_000, Potion=2))
        await game.host.ok(
            "report_progress", event_id="1", cleared=stage("Mine"), gained=lines({"Iron Ore": 4})
        )
        assert (await game.ok("turn_in_task", task_id=task["task_id"]))["affinity"] == 57
        smith = await game.ok("talk_to_npc", npc="Smith")
        draft = smith["pending_draft"]
        assert (smith["chapter"], draft["reward_value"], draft["bargain_remaining"]) == (
            2,
            35_000,
            1,
        )
        assert codes(await game.call("update_task_draft", **haggle(draft, 45_001))) == [
            "over_budget"
        ]
        await game.ok("confirm_agent_task", **handshake(draft))
        assert (await game.ok("talk_to_npc", npc="Elder"))["recently_refused"]
    assert dump(file.with_name("game.sqlite.v0001.bak")) == before


async def test_the_migrations_build_the_columns_that_the_code_declares(file):
    async with play(str(file)):
        pass
    with sa.create_engine(
        sa.URL.create("sqlite", database=str(file)), poolclass=sa.NullPool
    ).connect() as c:
        for name, table in metadata.tables.items():
            built = {column["name"] for column in sa.inspect(c).get_columns(name)}
            assert built == set(table.c.keys()), name


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer"),
        ("UPDATE about SET value = 'elsewhere'", "belongs to the world 'elsewhere'"),
        ("DROP TABLE about", "not a database of this server's"),
    ],
)
async def test_a_database_that_is_not_ours_to_change_is_refused_untouched(file, script, cause):
    async with play(str(file), VILLAGE):
        pass
    execute(file, script)
    before = file.read_bytes()
    with pytest.raises(UserError, match=cause):
        async with play(str(file), VILLAGE):
            pass
    assert file.read_bytes() == before


def test_a_file_that_is_no_database_stops_the_start_with_the_cause(tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary", encoding="utf-8")
    done = run_cli("serve", "--db", tmp_path / "notes.txt")
    assert (done.returncode, done.stdout) == (1, "")
    assert "notes.txt" in done.stderr and "not a database" in done.stderr
    assert "Traceback" not in done.stderr


async def test_a_locked_file_is_unavailable_for_writes_and_still_readable(file, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_WAIT_SECONDS", 0.05)
    async with play(str(file), VILLAGE, npc="Smith") as game:
        with closing(sqlite3.connect(file)) as other:
            other.execute("BEGIN IMMEDIATE")
            await game.refused("unavailable", "draft_agent_task", **errand())
            await game.ok("get_journal")
        await game.ok("draft_agent_task", **errand())


async def test_the_ledger_is_append_only_and_verify_finds_a_changed_balance(file):
    async with play(str(file), VILLAGE, npc="Smith") as game:
        await game.ok("turn_in_task", task_id=(await publish(game, **errand()))["task_id"])
    for script in (
        "UPDATE ledger SET amount = 1",
        "DELETE FROM ledger",
        "UPDATE balances SET amount = -1",
    ):
        with pytest.raises(sqlite3.IntegrityError):
            execute(file, script)
    execute(file, "UPDATE balances SET amount = 20001 WHERE account = 'player:player'")
    done = run_cli("verify", "--db", file)
    assert done.returncode == 1
    assert "player:player holds 20001 gold, but the ledger adds up to 20000" in done.stdout


async def test_a_call_that_gets_no_turn_is_unavailable(db, monkeypatch):
    monkeypatch.setattr("mcp_npc_tasks.store.database.LOCK_WAIT_SECONDS", 0.05)
    async with open_database(f"{db}&pool_size=1" if "://" in db else db, "village") as database:

        async def nested(tx):
            await database.write(nested)

        with pytest.raises(StorageError, match="busy"):
            await database.write(nested)
        assert await database.write(lambda tx: tx.lock("the turn is free again")) is None
