"""Invitations, the sign-ins that they become, and the names that players choose."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "sign_ins",
        sa.Column(
            "id", sa.BigInteger, sa.ForeignKey("tokens.id"), primary_key=True, autoincrement=False
        ),
        sa.Column("invitation", sa.Text, nullable=False, unique=True),
        sa.Column("ends_at", sa.BigInteger, nullable=False),
        sa.Column("client", sa.Text),
        sa.Column("request", sa.Text),
        sa.Column("audience", sa.Text),
        sa.Column("code", sa.Text, unique=True),
        sa.Column("family", sa.Text, unique=True),
        sa.Column("refresh", sa.Text),
        sa.Column("access_ends_at", sa.BigInteger),
    )
    op.create_table(
        "player_names",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("spelling", sa.Text, nullable=False, unique=True),
    )
