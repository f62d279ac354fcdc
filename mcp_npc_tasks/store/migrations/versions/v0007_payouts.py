"""Payouts that a game collects, and what each of a player's games has had from the board."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "payouts",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("event", sa.BigInteger),
        sa.Column("record", sa.Text),
        sa.Column("at", sa.BigInteger),
    )
    op.execute(
        "INSERT INTO payouts (player, number, event, record, at) "
        "SELECT player, id, id, data, at FROM events WHERE type = 'task_completed'"
    )
    op.create_index("payouts_by_event", "payouts", ["event"])
    op.create_table(
        "board_games",
        sa.Column("member", sa.Text, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
    )
