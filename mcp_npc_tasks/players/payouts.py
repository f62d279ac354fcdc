"""What each finished quest has earned a player, in order, for a game to pay exactly once.

Payouts are part of the player's state, so a load rewinds them with the quests that they are for.
"""

import json
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json

from mcp_npc_tasks.players.events import COMPLETED, payouts, record_event, with_known_ids
from mcp_npc_tasks.players.rules import iso_time
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.statements import LIMIT, Statement, matching

# Numbers rise with the clock too, so that after a restore from a backup they still pass the last
# one that the game has paid.
_NUMBERS_A_SECOND = 100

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


async def record_payout(tx: Transaction, now: int, player: str, /, **data: object) -> None:
    """Records a completed quest, as a payout and in the feed. Needs the player's lock."""
    event = await record_event(tx, now, COMPLETED, player, **data)
    record = to_json(data, exclude_none=True).decode()
    least = now * _NUMBERS_A_SECOND
    await tx.run(_ADD, player=player, least=least, event=event, record=record, at=now)


async def payouts_after(
    tx: Transaction, player: str, after: int, limit: int
) -> list[dict[str, Any]]:
    """The player's payouts that follow the id `after`, in today's names."""
    rows = await tx.all(_AFTER, player=player, after=after, limit=limit)
    found = [{"id": r["number"], "at": iso_time(r["at"])} | json.loads(r["record"]) for r in rows]
    return list(await with_known_ids(tx, found))
