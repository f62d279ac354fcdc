"""The offer that converse last showed."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "shown_offers",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("npc", sa.Text, primary_key=True),
        sa.Column("seal", sa.Text, nullable=False),
    )
