"""A database with a long past: some quests are really played, and their rows are then repeated.

They all belong to the player who is measured, which is the worst case for any query by player.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.harness import Stopwatch, rounds, serve
from benchmarks.questing import Quester
from mcp_npc_tasks.world.model import World

SPAN = 10_000  # more than the ids of any table after the rounds that are played
_NEW_ID = "{0} + n * " + str(SPAN)
# For each table: the columns that change from copy to copy, and the rows that are copied.
_COPIED = {
    "drafts": (["id"], "status = 'confirmed'"),
    "draft_versions": (["draft_id"], "draft_id IN (SELECT draft_id FROM quests)"),
    "quests": (["id", "draft_id"], "true"),
    "events": (["id", "position"], "type LIKE 'task%'"),
    "ledger": (["id"], "reason LIKE 'quest%' AND source = 'world'"),
}


def fill(db: Path, world: World, quests: int) -> tuple[int, int]:
    """The number of finished quests now stored, at least `quests`, and the last event's id."""
    with serve(db, "--world", world.folder) as server, Stopwatch() as unused:
        quester = Quester(server, unused, world, seed=1)
        for _ in range(rounds(25)):
            quester.play_round(chapter=1)
        quester.abandon(keeping=0)
        quester.follow_events()
    with closing(sqlite3.connect(db)) as sql, sql:
        [[played]] = sql.execute("SELECT count(*) FROM quests")
        sql.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY)")
        sql.executemany("INSERT INTO copies VALUES (?)", zip(range(1, -(-quests // played))))
        for table, (renumbered, rows) in _COPIED.items():
            columns = [row[1] for row in sql.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(_NEW_ID.format(c) if c in renumbered else c for c in columns)
            sql.execute(f"CREATE TEMP TABLE played_{table} AS SELECT * FROM {table} WHERE {rows}")
            sql.execute(
                f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN played_{table}"
            )
        sql.execute(
            "UPDATE balances SET amount = amount + (SELECT count(*) FROM copies) * ("
            "SELECT coalesce(sum(amount), 0) FROM played_ledger "
            "WHERE target = balances.account AND asset = balances.asset)"
        )
        [[finished]] = sql.execute("SELECT count(*) FROM quests WHERE status <> 'active'")
        [[last_event]] = sql.execute("SELECT max(position) FROM events")
    return finished, last_event
