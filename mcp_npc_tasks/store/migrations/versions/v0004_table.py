"""The table: campaigns, seats, the roll log and purchases."""

import sqlalchemy as sa
from alembic import op

from mcp_npc_tasks.store.schema import SERIAL

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _campaigns()
    _rolls()
    _purchases()


def _campaigns() -> None:
    op.create_table(
        "campaigns",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("seed", sa.Text, nullable=False),
        sa.Column("draws", sa.BigInteger, nullable=False),
        sa.Column("rolls", sa.BigInteger, nullable=False),
        sa.Column("scene", sa.Text, nullable=False),
        sa.CheckConstraint("length(seed) = 64 AND rolls >= 0 AND draws >= rolls"),
    )
    op.create_table(
        "seats",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("campaign", sa.Text, nullable=False),
        sa.Column("sheet", sa.Text),
        sa.CheckConstraint("campaign = 'player:' || player OR substr(campaign, 1, 6) = 'table:'"),
    )
    op.create_index("seats_by_campaign", "seats", ["campaign"])


def _rolls() -> None:
    op.create_table(
        "rolls",
        sa.Column("campaign", sa.Text, sa.ForeignKey("campaigns.id"), primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("first_draw", sa.BigInteger, nullable=False),
        sa.Column("next_draw", sa.BigInteger, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.CheckConstraint("number >= 1 AND first_draw >= 0 AND next_draw > first_draw"),
    )
    op.create_index("rolls_by_player", "rolls", ["campaign", "player", "number"])


def _purchases() -> None:
    op.create_table(
        "purchases",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("campaign", sa.Text, nullable=False),
        sa.Column("payer", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("quantity", sa.BigInteger, nullable=False),
        sa.Column("delivers", sa.BigInteger, nullable=False),
        sa.Column("total", sa.BigInteger, nullable=False),
        sa.Column("deposit", sa.BigInteger, nullable=False),
        sa.Column("code", sa.Text),
        sa.Column("evidence", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.CheckConstraint("state IN ('unpriced', 'pending', 'declined', 'deposit_paid', 'paid')"),
        sa.CheckConstraint("quantity >= 1 AND delivers IN (0, 1) AND deposit >= 0"),
        sa.CheckConstraint(
            "(state = 'unpriced' AND code IS NOT NULL AND total = 0 AND delivers = 0) "
            "OR (state <> 'unpriced' AND code IS NULL AND total > deposit)"
        ),
        sa.CheckConstraint("state <> 'deposit_paid' OR deposit > 0"),
    )
    is_open = sa.text("state IN ('pending', 'deposit_paid')")
    for owner in ("payer", "campaign"):
        op.create_index(
            f"open_purchases_by_{owner}",
            "purchases",
            [owner, "id"],
            sqlite_where=is_open,
            postgresql_where=is_open,
        )
    pending = sa.text("state = 'pending'")
    op.create_index(
        "one_pending_purchase",
        "purchases",
        ["payer", "target", "quantity", "total", "deposit"],
        unique=True,
        sqlite_where=pending,
        postgresql_where=pending,
    )
