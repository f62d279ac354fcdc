import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mcp_npc_tasks.cli.commands import backup
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.connect import open_database
from tests.support import play, publish, run_cli
from tests.village import VILLAGE, errand


async def test_a_live_database_is_copied_as_of_its_last_commit(sqlite_db, tmp_path):
    async with play(sqlite_db, VILLAGE, npc="Smith") as game:
        await game.ok("turn_in_task", task_id=(await publish(game, **errand()))["task_id"])
        stored = await game.stored()
        with closing(sqlite3.connect(sqlite_db)) as writer:
            writer.execute("UPDATE balances SET amount = 1")  # holds the lock, and never commits
            done = run_cli("backup", "--db", sqlite_db, "--to", f"{tmp_path}/备份/")
    [copy] = (tmp_path / "备份").iterdir()
    assert done.stdout == f"{copy}\n"
    async with play(str(copy), VILLAGE) as restored:
        assert await restored.stored() == stored


@pytest.mark.parametrize("taken", ["copy.sqlite", "copy.sqlite-wal"])
async def test_nothing_is_overwritten(sqlite_db, tmp_path, taken):
    (tmp_path / taken).write_bytes(b"precious")
    async with open_database(sqlite_db, "village"):
        with pytest.raises(UserError, match="exists"):
            backup.command(db=sqlite_db, to=str(tmp_path / "copy.sqlite"))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"precious"]


async def test_a_damaged_database_leaves_no_backup_to_trust(sqlite_db, tmp_path):
    async with open_database(sqlite_db, "village"):
        pass
    with closing(sqlite3.connect(sqlite_db)) as connection:
        [page] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'ledger'")
        [size] = connection.execute("PRAGMA page_size")
    with Path(sqlite_db).open("r+b") as file:
        file.seek((page[0] - 1) * size[0])
        file.write(b"\xff" * 16)
    with pytest.raises(UserError, match=r"damaged|malformed"):
        backup.command(db=sqlite_db, to=str(tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_what_cannot_be_backed_up_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary", encoding="utf-8")
    for db, cause in (
        (tmp_path / "missing.sqlite", "no database"),
        (tmp_path / "notes.txt", "not a database"),
        ("postgresql:///game", "pg_dump"),
    ):
        with pytest.raises(UserError, match=cause):
            backup.command(db=str(db))
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]
