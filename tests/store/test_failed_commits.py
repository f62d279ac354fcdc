import sqlite3

import aiosqlite
import pytest

from tests.support import lines, play


@pytest.mark.parametrize(
    ("code", "unknown"),
    [
        (sqlite3.SQLITE_FULL, False),
        (sqlite3.SQLITE_IOERR_WRITE, False),
        (sqlite3.SQLITE_IOERR_FSYNC, True),
        (sqlite3.SQLITE_IOERR_SHMSIZE, True),
    ],
)
async def test_a_commit_that_may_be_in_the_log_is_not_said_to_have_changed_nothing(
    sqlite_db, monkeypatch, code, unknown
):
    async def commit(connection):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = code
        raise error

    report = {"event_id": "1", "gained": lines(gold=5)}
    async with play(sqlite_db) as game:
        with monkeypatch.context() as failing:
            failing.setattr(aiosqlite.Connection, "commit", commit)
            reply = await game.host.call("report_progress", **report)
        assert (reply["status"], reply.get("outcome_unknown", False)) == ("unavailable", unknown)
        await game.host.ok("report_progress", **report)
        assert (await game.ok("get_journal"))["purse"]["gold"] == 5
