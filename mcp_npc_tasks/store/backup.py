"""Copying a SQLite database while it is in use."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store import migrations
from mcp_npc_tasks.store.sqlite import copy_file, log_of, plain_engine


@contextmanager
def snapshot(path: Path, world_id: str | None = None) -> Iterator[sa.Connection]:
    """One consistent view of a database of ours. Nothing is migrated."""
    with plain_engine(path).connect() as connection:
        connection.exec_driver_sql("BEGIN")
        migrations.checked_revision(connection, str(path), world_id, create=False)
        yield connection


def back_up(source: Path, target: Path, world_id: str | None) -> None:
    """Copy a live database to a new file, which appears whole and checked, or not at all."""
    try:
        with snapshot(source, world_id):
            _require_free(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            copy_file(source, draft)
            with closing(sqlite3.connect(draft)) as copy:
                [verdict] = copy.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise UserError(f"{source} is damaged: {verdict}. Restore an earlier backup.")
            _require_free(target)
            draft.rename(target)
    except (OSError, sqlite3.Error, sa.exc.DBAPIError) as error:
        raise UserError(
            f"{source} was not copied to {target}: {getattr(error, 'orig', error)}. Check that "
            "--db is this server's database and that --to is a place with room to write in."
        ) from error


def _require_free(target: Path) -> None:
    # SQLite would replay a log left by another database into the copy.
    for path in (target, log_of(target)):
        if path.exists():
            raise UserError(
                f"{path} exists, and a backup overwrites nothing. Give --to a new name."
            )
