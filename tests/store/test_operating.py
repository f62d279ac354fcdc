"""What happens to a database around the server: it is deleted, damaged, checked and restored."""

import logging
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import anyio
import httpx2
import pytest
import typer

from mcp_npc_tasks.cli.commands import backup, verify
from mcp_npc_tasks.players.events import events, record_event
from mcp_npc_tasks.store import sqlite
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import NoDatabaseError, StorageError
from mcp_npc_tasks.store.statements import Statement
from tests.support import COMMAND, ROOT, lines, over_http, play, publish
from tests.village import VILLAGE, errand

FIRST_FORMAT = (Path(__file__).parent / "formats/0001.sql").read_text(encoding="utf-8")
posix = pytest.mark.skipif(os.name == "nt", reason="Windows keeps an open file in its place")


def note(text=""):
    return lambda tx: record_event(tx, 0, "note", None, text=text)


async def with_a_quest(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        await publish(game, **errand())


@posix
@pytest.mark.parametrize("suffix", ["", "-wal"])
async def test_a_file_that_is_moved_or_replaced_is_unavailable_until_it_is_back(sqlite_db, suffix):
    file, away = Path(sqlite_db + suffix), Path(f"{sqlite_db}.away")
    loot = {"event_id": "1", "gained": lines(gold=5)}
    async with play(sqlite_db, VILLAGE) as game:
        file.rename(away)
        for _ in ("moved", "replaced"):
            assert (await game.host.call("report_progress", **loot))["status"] == "unavailable"
            assert "deleted, moved or replaced" in (await game.call("get_journal"))["message"]
            file.touch()
        away.replace(file)
        assert not (await game.host.ok("report_progress", **loot))["duplicate"]


@posix
async def test_work_during_which_the_file_goes_is_not_reported_done(sqlite_db):
    async def work(tx):
        await note()(tx)
        Path(sqlite_db).unlink()

    async with open_database(sqlite_db, "village") as database:
        with pytest.raises(StorageError, match="deleted"):
            await database.write(work)


@posix
async def test_serve_tells_of_a_new_tokenless_database_and_is_not_ready_without_it(sqlite_db):
    command = [*COMMAND, "serve", "--transport", "http", "--port", "0", "--log-format", "text"]
    with subprocess.Popen(
        [*command, "--db", sqlite_db], stderr=subprocess.PIPE, encoding="utf-8", cwd=ROOT
    ) as server:
        try:
            created, tokenless, serving = (server.stderr.readline() for _ in range(3))
            assert f"new, empty database at {sqlite_db}" in created and "no tokens" in tokenless
            url = serving.split(" at ")[1].split("/mcp")[0]
            assert httpx2.get(f"{url}/readyz").status_code == 200
            Path(sqlite_db).unlink()
            assert httpx2.get(f"{url}/readyz").status_code == 503
            async with over_http(url) as game:
                assert (await game.call("talk_to_npc", npc="Pip"))["status"] == "unavailable"
        finally:
            server.terminate()


async def test_only_a_new_database_is_logged_as_new(db, caplog):
    caplog.set_level(logging.INFO, "mcp_npc_tasks")
    for _ in range(2):
        async with open_database(db, "village"):
            assert caplog.text.count("Created a new") == 1


async def test_the_log_is_checkpointed_only_under_the_write_lock(sqlite_db, monkeypatch):
    checkpoint, locked = sqlite.SqliteDatabase._checkpoint, []

    async def watched(self, tx):
        other = sqlite3.connect(sqlite_db, timeout=0)
        with closing(other), pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("BEGIN IMMEDIATE")
        locked.append(True)
        await checkpoint(self, tx)

    monkeypatch.setattr(sqlite.SqliteDatabase, "_checkpoint", watched)
    async with open_database(sqlite_db, "village") as database:
        size = Path(sqlite_db).stat().st_size
        await database.write(note("x" * 5_000_000))  # past the point of SQLite's own checkpoint
        assert Path(sqlite_db).stat().st_size == size
        for _ in range(5):
            await database.write(note())
        assert locked == [True] and Path(sqlite_db).stat().st_size > 5_000_000
        assert Path(f"{sqlite_db}-wal").stat().st_size <= sqlite.CHECKPOINT_BYTES


@pytest.mark.parametrize("name", ["quests", "quests_by_player"])
def test_verify_notices_a_corrupt_page(sqlite_db, capsys, name):
    anyio.run(with_a_quest, sqlite_db)
    with closing(sqlite3.connect(sqlite_db)) as connection:
        [[page]] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name])
        [[size]] = connection.execute("PRAGMA page_size")
    with Path(sqlite_db).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * 16)
    with pytest.raises(typer.Exit):
        verify.command(db=sqlite_db)
    assert "The file is damaged" in capsys.readouterr().out


def test_verify_leaves_a_backup_of_any_format_as_it_is(sqlite_db, tmp_path, capsys):
    anyio.run(with_a_quest, sqlite_db)
    backup.command(db=sqlite_db, to=str(tmp_path / "存档 #1 100%.sqlite"))
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as old:
        old.executescript(FIRST_FORMAT)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for file in before:
        verify.command(db=str(file))
    assert capsys.readouterr().out.count("Everything adds up.") == 2
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


# Root writes to any folder, so it gives up its rights, once it has imported what only it can read.
_VERIFY_UNPRIVILEGED = """
import os, sys
from mcp_npc_tasks.cli.commands import verify
warm, *files = sys.argv[1:]
verify.command(db=warm)
if os.geteuid() == 0:
    os.setuid(65534)
assert not os.access(os.path.dirname(files[0]), os.W_OK)
for file in files:
    verify.command(db=file)
"""


@posix
async def test_verify_reads_a_backup_in_a_read_only_folder(sqlite_db):
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"{kind}.sqlite") for kind in ("backup", "stopped", "crashed")]
        await with_a_quest(sqlite_db)
        backup.command(db=sqlite_db, to=str(files[0]))
        shutil.copy(sqlite_db, files[1])
        with closing(sqlite3.connect(sqlite_db, isolation_level=None)) as connection:
            connection.execute("INSERT INTO balances VALUES ('player:ann', 'gold', 7)")
            for suffix in ("", "-wal"):  # that row is only in the log
                shutil.copy(sqlite_db + suffix, f"{files[2]}{suffix}")
        for path in (*Path(name).iterdir(), Path(name)):
            path.chmod(0o555)
        command = [sys.executable, "-c", _VERIFY_UNPRIVILEGED, files[0], *files]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT)
    assert done.stdout.count("Everything adds up.") == 3, done.stderr
    assert "player:ann holds 7 gold" in done.stdout, done.stderr


async def test_a_database_opened_to_read_follows_the_server_and_takes_no_write(db):
    with pytest.raises(NoDatabaseError):
        async with open_database(db, "village", read_only=True):
            pass
    async with (
        open_database(db, "village") as served,
        open_database(db, "village", read_only=True) as watched,
    ):
        await served.write(note())
        with pytest.raises(StorageError, match="readonly"):
            await watched.write(note())
        assert len(await watched.read(lambda tx: tx.all(Statement(events.select())))) == 1


async def test_a_restored_backup_is_shared_through_a_log_again(sqlite_db, tmp_path):
    await with_a_quest(sqlite_db)
    backup.command(db=sqlite_db, to=str(tmp_path / "copy.sqlite"))
    async with open_database(str(tmp_path / "copy.sqlite"), "village"):
        assert (tmp_path / "copy.sqlite-wal").exists()
