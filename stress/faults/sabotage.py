"""Commits broken on purpose, to show that the checks can fail. Applied inside a worker."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

from mcp_npc_tasks.cli.workers import Link
from mcp_npc_tasks.store.database import StorageError, Transaction, Work
from mcp_npc_tasks.store.postgres.transactions import PostgresDatabase
from mcp_npc_tasks.store.sqlite import SqliteDatabase


class _UndoError(Exception):
    pass


async def _lose(write: Any, work: Work[Any]) -> Any:
    """Reports success, and rolls back."""

    async def undone(tx: Transaction) -> None:
        raise _UndoError(await work(tx))

    try:
        await write(undone)
    except _UndoError as undo:
        return undo.args[0]


async def _deny(write: Any, work: Work[Any]) -> Any:
    """Commits, and reports that nothing changed."""
    await write(work)
    raise StorageError("sabotage")


def sabotaged(serve: Callable[[Link], None], link: Link) -> None:
    turns = cycle([None, None, None, _lose, None, None, _deny])

    def broken(sound: Any) -> Any:
        async def write(database: Any, work: Work[Any]) -> Any:
            commit, sabotage = sound.__get__(database), next(turns)
            return await (sabotage(commit, work) if sabotage else commit(work))

        return write

    for kind in (SqliteDatabase, PostgresDatabase):
        kind.write = broken(kind.write)  # type: ignore[method-assign]
    serve(link)
