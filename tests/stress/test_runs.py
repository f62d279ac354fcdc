"""A short version of each run, and proof that each can fail."""

from dataclasses import replace

import pytest

from mcp_npc_tasks.quests import tools
from mcp_npc_tasks.readers.pack import reader
from mcp_npc_tasks.store.sqlite import SqliteDatabase
from mcp_npc_tasks.world.load import load_world
from stress.calls import runner as calls
from stress.faults import runner as faults
from stress.worlds import runner as worlds
from stress.worlds.originals import originals, write


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_kills_and_storage_faults_lose_nothing(kind, request):
    if kind == "postgres":
        request.getfixturevalue("cluster")  # skips where there is no PostgreSQL
    found = faults.run(kind, kills=3, seed=1)
    assert not found.failures, str(found)
    assert found.figures["faults: kills that cut a call in flight"]
    assert all(found.figures[f"rounds: {kind}"] for kind in ("quest", "board", "purchase"))


def test_a_broken_commit_is_caught():
    assert faults.run("sqlite", kills=0, seed=1, sabotage=True).failures.keys() >= {
        "an acknowledged call is not stored",
        "a call that was said to change nothing is stored",
    }


def test_bad_calls_break_nothing(cluster):
    found = calls.run(count=300, seed=1, jobs=1)
    assert not found.failures, str(found)
    assert found.figures["answers: accepted"] and found.figures["answers: validation_failed"]


def test_a_handler_that_raises_and_a_refusal_that_writes_are_caught(postgres_db, monkeypatch):
    async def raises(call, sent):
        raise KeyError

    async def write(database, work):
        async def scribble(tx):
            await tx.connection.driver.execute(
                "UPDATE about SET value = value || 'x' WHERE key = 'world'"
            )

        await sound(database, scribble)
        return await sound(database, work)

    sound = SqliteDatabase.write
    broken = [
        replace(t, handler=raises) if t.name == "list_tasks" else t for t in tools.TOOLSET.tools
    ]
    monkeypatch.setattr(tools, "TOOLSET", replace(tools.TOOLSET, tools=broken))
    monkeypatch.setattr(SqliteDatabase, "write", write)
    found = calls.batch(calls.on_both_databases, (0, postgres_db), 150, "1")
    for failure in ("KeyError at", "changed the database", "hold different rows"):
        assert failure in "\n".join(found.failures)


def test_damaged_worlds_serve_or_are_refused():
    found = worlds.run(count=21, seed=1, jobs=1)
    assert not found.failures, str(found)
    assert {name.rpartition(": ")[2] for name in found.figures} == {"served", "refused"}


def test_a_reader_that_raises_is_caught(monkeypatch):
    monkeypatch.setattr(reader, "read_items", lambda *arguments: 1 / 0)
    assert "ZeroDivisionError" in str(worlds.run(count=3, seed=1, jobs=1))


def test_every_original_loads_before_it_is_damaged(tmp_path):
    for kind, files in originals(tmp_path).items():
        assert load_world(write(files, tmp_path / kind)).npcs
