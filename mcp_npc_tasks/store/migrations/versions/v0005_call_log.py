"""What the dashboard reads: the log of negotiation calls, and rolls by time."""

import sqlalchemy as sa
from alembic import op

from mcp_npc_tasks.store.schema import SERIAL

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "call_log",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("at_ms", sa.BigInteger, nullable=False),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("npc", sa.Text),
        sa.Column("tool", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("draft_id", sa.BigInteger),
        sa.Column("reward_value", sa.BigInteger),
        sa.Column("sent", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
    )
    op.create_index("rolls_by_time", "rolls", ["at", "number"])
