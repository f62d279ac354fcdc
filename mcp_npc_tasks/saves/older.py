"""Completing a save that does not name its database, as none of format 1 does."""

import json
from collections.abc import Sequence

from mcp_npc_tasks.board.rules.games import Dealing, net
from mcp_npc_tasks.board.service.records import Stored
from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players.rules import is_npc_account
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.saves.document import Content, first_game
from mcp_npc_tasks.saves.players import State

# Rows that this database numbered and timed, by which it knows a save for its own.
_MARKS = {"drafts": "created_at", "notices": "at", "purchases": "at"}


def placed(content: Content, database: str, present: State, tasks: Sequence[Stored]) -> Content:
    """The save as today's format has it. `present` and `tasks` are the loading player's."""
    if not _marks(content.tables) & _marks(present):
        return content.model_copy(
            update={"database": "?", "game": first_game("?", content.player), "dealings": {}}
        )
    of_npcs = {stored.id for stored in tasks if is_npc_account(stored.task.publisher)}
    dealings = content.dealings.get("") or net(
        Dealing(name, count, count < 0 and number in of_npcs)
        for number, gains in content.board.items()
        for name, count in gains.items()
    )
    done = {
        reference(QUEST, int(row["id"] or 0))
        for row in content.tables.get("quests", ())
        if row.get("status") == "completed"
    }
    payouts = {json.loads(row["record"])["task_id"]: row for row in present["payouts"]}
    return content.model_copy(
        update={
            "database": database,
            "game": first_game(database, content.player),
            "dealings": {database: dealings},
            "tables": {"payouts": [payouts[id] for id in done & payouts.keys()]} | content.tables,
        }
    )


def _marks(state: State) -> set[tuple[object, ...]]:
    return {
        (table, row["id"], row.get(time))
        for table, time in _MARKS.items()
        for row in state.get(table, ())
    }
