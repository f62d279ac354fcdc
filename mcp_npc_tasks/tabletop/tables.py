"""Campaigns, who sits at each, every roll, and purchases."""

import secrets
from functools import cache

import sqlalchemy as sa

from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.tables import players
from mcp_npc_tasks.store.declarations import OnePending, Values, per_player
from mcp_npc_tasks.store.schema import SERIAL, metadata
from mcp_npc_tasks.store.statements import (
    LIMIT,
    Statement,
    insert,
    literal,
    matching,
    select,
    update,
    upsert,
)

# Dice start afresh after a load, so that the rolls before it tell nothing of those to come.
_NEW_DICE = {
    "seed": lambda row, old: secrets.token_hex(32),
    "draws": lambda row, old: 0,
    "rolls": lambda row, old: 0,
}


def _present_seat(row: Values, old: Values | None) -> object:
    """A load moves nobody to or from a shared table."""
    return old["campaign"] if old else player_account(row["player"])


campaigns = sa.Table(
    "campaigns",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),  # player:<id> or table:<name>
    sa.Column("seed", sa.Text, nullable=False),  # secret; hexadecimal
    sa.Column("draws", sa.BigInteger, nullable=False),
    sa.Column("rolls", sa.BigInteger, nullable=False),
    sa.Column("scene", sa.Text, nullable=False),
    info=per_player("id", id="account", scene="json", unsaved=_NEW_DICE),
)

# A player with no row plays their own campaign, on the world's starting sheet.
seats = sa.Table(
    "seats",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("campaign", sa.Text, nullable=False),
    sa.Column("sheet", sa.Text),  # only what the host has changed
    info=per_player(sheet="json", unsaved={"campaign": _present_seat}, outlasts_load=True),
)

rolls = sa.Table(
    "rolls",
    metadata,
    sa.Column("campaign", sa.Text, sa.ForeignKey(campaigns.c.id), primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("first_draw", sa.BigInteger, nullable=False),
    sa.Column("next_draw", sa.BigInteger, nullable=False),
    sa.Column("record", sa.Text, nullable=False),  # all that a replay needs besides the seed
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("serial", sa.BigInteger),  # orders the rolls of all campaigns; two workers may tie
    info=per_player(None, saved=False),
)

purchases = sa.Table(
    "purchases",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("campaign", sa.Text, nullable=False),
    sa.Column("payer", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("target", sa.Text, nullable=False),
    sa.Column("quantity", sa.BigInteger, nullable=False),
    sa.Column("delivers", sa.BigInteger, nullable=False),
    sa.Column("total", sa.BigInteger, nullable=False),
    sa.Column("deposit", sa.BigInteger, nullable=False),
    sa.Column("code", sa.Text),  # why it is unpriced
    sa.Column("evidence", sa.Text, nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("at", sa.BigInteger, nullable=False),
    info=per_player(
        "payer",
        campaign="account",
        target=lambda row: "item" if row["delivers"] else None,
        one_pending=OnePending(
            ["payer", "target", "quantity", "total", "deposit"], "state", "declined"
        ),
    ),
)


CAMPAIGNS = Statement(sa.select(campaigns))
SAVE_CAMPAIGN = upsert(campaigns, "seed", "draws", "rolls", "scene")

SEAT = select(seats, "player")
SEATS = select(seats, "campaign")
_seated_at = sa.select(seats.c.campaign).where(matching(seats, "player")).scalar_subquery()
_here = sa.select(
    sa.func.coalesce(_seated_at, sa.bindparam("own", type_=sa.Text)).label("here")
).subquery()
# The player's campaign, on one row for each of its seats. One that has not begun has only `here`.
CAMPAIGN_OF_PLAYER = Statement(
    sa.select(_here, campaigns, seats.c.player, seats.c.sheet).select_from(
        _here.outerjoin(campaigns, campaigns.c.id == _here.c.here).outerjoin(
            seats, seats.c.campaign == _here.c.here
        )
    )
)
PROGRESS_OF_SEATED = Statement(
    sa.select(players)
    .join(seats, seats.c.player == players.c.player)
    .where(matching(seats, "campaign"))
)
SET_SEAT = upsert(seats, "campaign")
SET_SHEET = upsert(seats, "campaign", "sheet")


@cache
def add_rolls(count: int) -> Statement:
    """One insert for a whole call. Each parameter is a column's name and the row's index."""
    last = sa.func.coalesce(sa.select(sa.func.max(rolls.c.serial)).scalar_subquery(), 0)
    rows: list[dict[str, object]] = [
        {c.name: sa.bindparam(f"{c.name}{index}") for c in rolls.c} | {"serial": last + (index + 1)}
        for index in range(count)
    ]
    return Statement(sa.insert(rolls).values(rows))


def _older_rolls(*by: str) -> Statement:
    older = rolls.c.number < sa.bindparam("before", type_=sa.BigInteger)
    query = sa.select(rolls).where(matching(rolls, *by), older)
    return Statement(query.order_by(rolls.c.number.desc()).limit(LIMIT))


ROLLS = _older_rolls("campaign")
ROLLS_OF_PLAYER = _older_rolls("campaign", "player")
LATER_ROLLS = Statement(
    sa.select(rolls)
    .where(matching(rolls, "campaign"), rolls.c.number > sa.bindparam("after", type_=sa.BigInteger))
    .order_by(rolls.c.number)
    .limit(LIMIT)
)

PURCHASE = select(purchases, "id")
SAME_PENDING = Statement(
    sa.select(purchases).where(
        matching(purchases, "payer", "target", "quantity", "total", "deposit"),
        purchases.c.state == literal("pending"),
    )
)
_newest_open = (
    sa.select(purchases)
    .where(purchases.c.state.in_([literal("pending"), literal("deposit_paid")]))
    .order_by(purchases.c.id.desc())
    .limit(LIMIT)
)
OPEN_OF_PAYER = Statement(_newest_open.where(matching(purchases, "payer")))
OPEN_IN_CAMPAIGN = Statement(_newest_open.where(matching(purchases, "campaign")))
ADD_PURCHASE = insert(purchases)
SET_PURCHASE_STATE = update(purchases, "state")
