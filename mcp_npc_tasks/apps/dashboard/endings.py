"""How many players have reached each ending of the written quests and of the story."""

import sqlalchemy as sa

from mcp_npc_tasks.apps.dashboard.reading import Reading
from mcp_npc_tasks.players.facts import facts
from mcp_npc_tasks.store.statements import Statement, literal

_key = facts.c.kind, facts.c.name, facts.c.detail
_REACHED = Statement(
    sa.select(*_key, sa.func.count().label("players"))
    .where(facts.c.kind.in_([literal("ending"), literal("story")]))
    .group_by(*_key)
)


async def read_endings(reading: Reading) -> dict[tuple[str, str, str], int]:
    """By the kind, name and detail under which a player's facts keep an ending."""
    rows = await reading.tx.all(_REACHED)
    return {(row["kind"], row["name"], row["detail"]): row["players"] for row in rows}
