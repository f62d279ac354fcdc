"""A database of format 0005, with every kind of state in it, opens whole and can be played on.

Commit eac552e wrote formats/0005.sql in the world tests/released/worlds/lowwater, and gave the
replies in formats/0005.json on it. Never edit either.
"""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx2
import pytest
import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store import migrations
from mcp_npc_tasks.store.connect import is_postgres, open_database
from tests.released.surface import changed, world
from tests.support import (
    Clock,
    Game,
    handshake,
    http_server,
    lines,
    over_http,
    play,
    run_cli,
    stage,
)

FORMATS = Path(__file__).parent / "formats"
DUMP = (FORMATS / "0005.sql").read_text(encoding="utf-8")
RECORDED = json.loads((FORMATS / "0005.json").read_text(encoding="utf-8"))


async def restored(db, revision):
    """On PostgreSQL, the dump's rows go into the tables of the released migrations."""
    dump = (FORMATS / f"{revision}.sql").read_text(encoding="utf-8")
    if not is_postgres(db):
        with closing(sqlite3.connect(db)) as connection:
            connection.executescript(dump + "PRAGMA journal_mode = WAL")
        return db
    from mcp_npc_tasks.store.postgres.opening import parse_address, schema_transaction

    async with schema_transaction(parse_address(db)) as connection:
        await connection.run_sync(migrations.upgrade, to=revision)
        await connection.run_sync((tables := sa.MetaData()).reflect)
        for table in tables.sorted_tables:
            if table.name != "alembic_version":
                for insert in re.findall(
                    f'^INSERT INTO "{table.name}" .*?\\);$', dump, re.M | re.S
                ):
                    await connection.exec_driver_sql(insert)
            if (serial := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
                await connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return db


@pytest.fixture
async def old_sqlite(sqlite_db):
    return await restored(sqlite_db, "0005")


@pytest.fixture
async def old_postgres(postgres_db):
    return await restored(postgres_db, "0005")


@pytest.fixture
async def old_db(db):
    return await restored(db, "0005")


def without_stale_notices(reply):
    """The release also repeated overtaken notices, and those of the world's standing postings."""
    last = {}
    for notice in reply.get("notices", []):
        if not notice["text"].startswith("New on the board"):
            last.setdefault(notice["about"], notice)
    return reply | {"notices": list(last.values())} if "notices" in reply else reply


async def differences(game, calls):
    found = []
    for call in calls:
        reply = await Game(game.client, meta=call["meta"]).call(call["tool"], **call["arguments"])
        call["reply"].pop("suggested_task_types", None)  # which follow today's rule of pay
        found += changed(
            without_stale_notices(call["reply"]), reply, f"{call['tool']}({call['arguments']})"
        )
    return found


async def play_on(game):
    ann, bo = game.acting(player="ann"), game.acting(player="bo")
    before = (await ann.ok("get_journal"))["purse"]["gold"]

    # The stage of quest-6 was cleared before the dump; that of quest-3 only before its start.
    await ann.acting(npc="Old Halyard").ok("turn_in_task", task_id="quest-6")
    marrow = ann.acting(npc="Captain Marrow")
    await ann.host.ok("report_progress", event_id="herbs", gained=lines(Samphire=10))
    assert (await marrow.call("turn_in_task", task_id="quest-3"))["status"] != "completed"
    await ann.host.ok("report_progress", event_id="run-3", cleared=stage("Crab Flats"))
    await marrow.ok("turn_in_task", task_id="quest-3")
    again = await ann.host.ok("report_progress", event_id="savings", gained=lines(gold=400_000))
    assert again["duplicate"]
    await ann.ok("settle_purchase", proposal_id="purchase-3", decision="pay_balance")
    assert (await ann.ok("get_journal"))["purse"]["gold"] == before + 29_750 + 31_450 - 3_000

    before = (await bo.ok("get_journal"))["purse"]["gold"]
    await ann.ok("act_on_board_task", task_id="board-17", action="accept", verdicts=[True] * 3)
    assert (await bo.ok("get_journal"))["purse"]["gold"] == before + 1_000
    await bo.ok("dice_checks", checks=[{"player": "bo", "attribute": "str", "target": 10}])


async def test_it_gives_the_released_replies_and_can_be_played_on(old_db):
    async with play(old_db, world("lowwater"), clock=Clock(RECORDED["now"])) as game:
        assert await differences(game, RECORDED["reads"]) == []

        stored = await game.stored()
        assert await differences(game, RECORDED["keyed"]) == []
        assert await game.stored() == stored

        await play_on(game)
        odo = game.acting(player="ann", npc="Odo Finch")
        draft = (await odo.ok("talk_to_npc"))["pending_draft"]
        quest = await odo.ok("confirm_agent_task", **handshake(draft))
        assert (quest["task_id"], quest["rewards"]) == ("quest-8", draft["terms"]["rewards"])
    assert run_cli("verify", "--db", old_db).stdout == "Everything adds up.\n"


async def test_it_can_be_played_on_in_the_built_in_world_of_today(old_sqlite):
    async with play(old_sqlite, clock=Clock(RECORDED["now"])) as game:
        tasks = [call for call in RECORDED["reads"] if call["tool"] == "list_tasks"]
        assert await differences(game, tasks) == []
        await play_on(game)


async def test_opening_it_only_to_read_upgrades_nothing_on_postgres(old_postgres, monkeypatch):
    monkeypatch.setattr(migrations, "HEAD", "9999")
    with pytest.raises(UserError, match="older format 0005"):
        async with open_database(old_postgres, None, read_only=True):
            pass


async def test_its_tokens_exports_and_call_log_are_kept(old_sqlite):
    with http_server(old_sqlite) as url:
        async with over_http(url, RECORDED["tokens"]["live"]) as ann:
            assert len((await ann.ok("list_tasks"))["tasks"]) == 6
        revoked = {"Authorization": f"Bearer {RECORDED['tokens']['revoked']}"}
        assert httpx2.post(f"{url}/mcp", headers=revoked).status_code == 401
    with closing(sqlite3.connect(old_sqlite)) as connection:
        # No tool reads these two.
        exported = connection.execute("SELECT quest_id, game_id, title FROM game_exports")
        assert exported.fetchall() == [(3, 200_001, "Exported")]
        [[logged]] = connection.execute("SELECT count(*) FROM call_log")
        assert logged == DUMP.count('INSERT INTO "call_log"')
