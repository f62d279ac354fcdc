"""What has been said, and the turns that wait for one another."""

import sqlalchemy as sa

from mcp_npc_tasks.store.declarations import per_player
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import Statement, insert, matching, select, upsert

exchanges = sa.Table(
    "exchanges",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("npc", sa.Text, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("speech", sa.Text, nullable=False),
    info=per_player(npc="npc"),
)

# The seal of the offer in the last reply, or "". A load does not change what the player saw.
shown_offers = sa.Table(
    "shown_offers",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("npc", sa.Text, primary_key=True),
    sa.Column("seal", sa.Text, nullable=False),
    info=per_player(
        npc="npc", unsaved={"seal": lambda row, old: old["seal"] if old else ""}, outlasts_load=True
    ),
)

# A row lasts as long as its turn, or until it expires if the process died.
turn_queue = sa.Table(
    "turn_queue",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("ticket", sa.BigInteger, primary_key=True),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
    info=per_player(saved=False),
)

_PAIR = matching(exchanges, "player", "npc")
HISTORY = Statement(sa.select(exchanges).where(_PAIR).order_by(exchanges.c.number))
ADD_EXCHANGE = insert(exchanges)
FORGET = Statement(sa.delete(exchanges).where(_PAIR, exchanges.c.number <= sa.bindparam("up_to")))

SHOWN = select(shown_offers, "player")
SET_SHOWN = upsert(shown_offers, "seal")

_PLAYERS = matching(turn_queue, "player")
_EXPIRED = turn_queue.c.expires_at < sa.bindparam("now")
QUEUE = Statement(sa.select(turn_queue).where(_PLAYERS, ~_EXPIRED).order_by(turn_queue.c.ticket))
JOIN_QUEUE = insert(turn_queue)
LEAVE_QUEUE = Statement(sa.delete(turn_queue).where(matching(turn_queue, "player", "ticket")))
DROP_EXPIRED = Statement(sa.delete(turn_queue).where(_PLAYERS, _EXPIRED))
