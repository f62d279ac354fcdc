"""What each finished quest has earned a player, in order, for a game to pay exactly once.

Payouts are part of the player's state, so a load rewinds them with the quests that they are for.
"""

import json
from typing import Any

import sqlalchemy as sa

from mcp_npc_tasks.players.rules import iso_time
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.declarations import per_player
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import LIMIT, Statement, matching

# Numbers rise with the clock too, so that after a restore from a backup they still pass the last
# one that the game has paid.
_NUMBERS_A_SECOND = 100

# A load empties the rows that its save lacks. So no number comes twice, and the feed knows them
# for undone.
payouts = sa.Table(
    "payouts",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("event", sa.BigInteger),  # its `events.id`, unless it was loaded from elsewhere
    sa.Column("record", sa.Text),
    sa.Column("at", sa.BigInteger),
    info=per_player(
        record="json", unsaved={"event": lambda row, old: old and old["event"]}, outlasts_load=True
    ),
)

_least = sa.bindparam("least", type_=sa.BigInteger)
_next_number = sa.select(sa.func.coalesce(sa.func.max(payouts.c.number) + 1, _least)).where(
    matching(payouts, "player"), payouts.c.number >= _least
)
_ADD = Statement(
    sa.insert(payouts).values(
        {name: sa.bindparam(name) for name in ("player", "event", "record", "at")}
        | {"number": _next_number.scalar_subquery()}
    )
)
_AFTER = Statement(
    sa.select(payouts)
    .where(
        matching(payouts, "player"),
        payouts.c.number > sa.bindparam("after", type_=sa.BigInteger),
        payouts.c.record.is_not(None),
    )
    .order_by(payouts.c.number)
    .limit(LIMIT)
)


async def add_payout(tx: Transaction, now: int, player: str, event: int, record: str) -> None:
    """The caller holds the player's lock."""
    least = now * _NUMBERS_A_SECOND
    await tx.run(_ADD, player=player, least=least, event=event, record=record, at=now)


async def payouts_after(
    tx: Transaction, player: str, after: int, limit: int
) -> list[dict[str, Any]]:
    """The player's payouts that follow the id `after`, in today's names."""
    rows = await tx.all(_AFTER, player=player, after=after, limit=limit)
    return [{"id": r["number"], "at": iso_time(r["at"])} | json.loads(r["record"]) for r in rows]
