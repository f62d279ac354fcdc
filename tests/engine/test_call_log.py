import json

import anyio
import sqlalchemy as sa

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.engine import call_log
from mcp_npc_tasks.engine.call_log import logging_calls
from mcp_npc_tasks.engine.dispatch import Request
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.statements import Statement
from tests.support import handshake, over_stdio, play
from tests.village import VILLAGE, errand, haggle

EVERYTHING = Statement(sa.select(call_log.call_log).order_by(call_log.call_log.c.id))


async def logged(database):
    return await database.read(lambda tx: tx.all(EVERYTHING))


def request(tool, **arguments):
    return Request(tool, arguments, Caller("ann", "Smith"))


async def test_serve_logs_a_negotiation_with_its_refusals_and_nothing_else(sqlite_db):
    async with over_stdio(sqlite_db, "--npc", "Odo Finch") as game:
        draft = await game.ok("draft_agent_task", **errand(title="问候", gold=200))
        await game.refused("validation_failed", "update_task_draft", **haggle(draft, 900_000))
        await game.ok("get_journal")
        await game.ok("confirm_agent_task", **handshake(draft))
    async with open_database(sqlite_db, None) as database:
        rows = await logged(database)
    assert [(row["status"], row["draft_id"], row["reward_value"]) for row in rows] == [
        ("draft_created", 1, 200),
        ("validation_failed", 1, None),
        ("confirmed", 1, 200),
    ]
    assert json.loads(rows[0]["sent"]) == errand(title="问候", gold=200)
    assert "over_budget: " in rows[1]["answer"]


async def test_any_tools_refusal_is_logged_with_its_causes_but_not_its_arguments(sqlite_db):
    async with play(sqlite_db, VILLAGE) as game:
        async with logging_calls(game.engine) as dispatcher:
            await dispatcher.call(request("turn_in_task", task_id="quest-9"))
            await dispatcher.call(request("adjust_affinity", delta="much"))
            await dispatcher.call(request("cancel_agent_task", draft_id="draft-9"))
        rows = await logged(dispatcher.database)
    assert [(row["causes"], row["sent"]) for row in rows] == [
        ("unknown_task", "{}"),
        ("invalid:delta missing:reason", "{}"),
        ("no_pending_draft", '{"draft_id": "draft-9"}'),
    ]


async def test_rows_are_written_apart_from_the_call_while_serving(db, monkeypatch):
    monkeypatch.setattr(call_log, "_FLUSH_SECONDS", 0.01)
    async with play(db, VILLAGE) as game, logging_calls(game.engine) as dispatcher:
        await dispatcher.call(request("talk_to_npc"))
        with anyio.fail_after(20):
            while not (rows := await logged(dispatcher.database)):
                await anyio.sleep(0.01)
    assert [(row["player"], row["npc"]) for row in rows] == [("ann", "Smith")]


async def test_the_buffer_the_table_and_each_row_are_bounded(db, monkeypatch):
    monkeypatch.setattr(call_log, "_FLUSH_SECONDS", 600)
    monkeypatch.setattr(call_log, "MOST_WAITING", 75)
    monkeypatch.setattr(call_log, "MOST_ROWS", 100)
    async with play(db, VILLAGE) as game:
        for kept in (range(5, 80), [*range(55, 80), *range(5, 80)]):
            async with logging_calls(game.engine) as dispatcher:
                for number in range(80):
                    junk = "\x00\ud800" + "长" * 3000
                    await dispatcher.call(request("update_task_draft", draft_id=number, x=junk))
            rows = await logged(dispatcher.database)
            assert [row["draft_id"] for row in rows] == list(kept)
    assert all(1990 < len(row["sent"].encode()) <= call_log.SENT_BYTES for row in rows)
    assert rows[0]["sent"].endswith("长…")


async def test_a_log_that_fails_fails_no_call(db, monkeypatch, caplog):
    monkeypatch.setattr(call_log, "_FLUSH_SECONDS", 0.01)
    async with play(db, VILLAGE) as game:
        drop = Statement(sa.text("DROP TABLE call_log"))
        await game.engine.database.write(lambda tx: tx.run(drop))
        async with logging_calls(game.engine) as dispatcher:
            await dispatcher.call(request("talk_to_npc"))
            with anyio.fail_after(20):
                while "The call log lost 1 calls" not in caplog.text:
                    await anyio.sleep(0.01)
            monkeypatch.setattr(call_log, "_row", None)
            reply = await dispatcher.call(request("draft_agent_task", **errand()))
    assert reply["status"] == "draft_created"
    assert "skips a call of draft_agent_task" in caplog.text
