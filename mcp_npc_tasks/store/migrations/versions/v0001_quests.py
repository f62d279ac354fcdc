"""Players, drafts and confirmed quests."""

import sqlalchemy as sa
from alembic import op

from mcp_npc_tasks.store.schema import SERIAL

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "about",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    _players()
    _drafts()
    _quests()


def _players() -> None:
    op.create_table(
        "players",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("chapter", sa.BigInteger, sa.CheckConstraint("chapter >= 1")),
        sa.Column("level", sa.BigInteger, sa.CheckConstraint("level >= 1")),
        sa.Column("npc", sa.Text),
    )
    op.create_table(
        "relations",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("npc", sa.Text, primary_key=True),
        sa.Column("affinity", sa.BigInteger, sa.CheckConstraint("affinity BETWEEN 0 AND 100")),
        sa.Column("drafts_made", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("refused_at", sa.BigInteger),
    )


def _drafts() -> None:
    op.create_table(
        "drafts",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("npc", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("chapter", sa.BigInteger, nullable=False),
        sa.Column("affinity", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.CheckConstraint("status IN ('pending', 'confirmed', 'cancelled', 'replaced')"),
    )
    pending = sa.text("status = 'pending'")
    op.create_index(
        "one_pending_draft",
        "drafts",
        ["player", "npc"],
        unique=True,
        sqlite_where=pending,
        postgresql_where=pending,
    )
    op.create_table(
        "draft_versions",
        sa.Column("draft_id", sa.BigInteger, sa.ForeignKey("drafts.id"), primary_key=True),
        sa.Column("version", sa.BigInteger, primary_key=True),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("reward_value", sa.BigInteger, nullable=False),
        sa.Column("final_min", sa.BigInteger, nullable=False),
        sa.Column("final_max", sa.BigInteger, nullable=False),
        sa.Column("ceiling", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.CheckConstraint("reward_value BETWEEN final_min AND ceiling"),
    )


def _quests() -> None:
    op.create_table(
        "quests",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column(
            "draft_id", sa.BigInteger, sa.ForeignKey("drafts.id"), nullable=False, unique=True
        ),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("npc", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("reward_value", sa.BigInteger, nullable=False),
        sa.Column("script", sa.Text, nullable=False),
        sa.Column("get_speech", sa.Text, nullable=False),
        sa.Column("finish_speech", sa.Text, nullable=False),
        sa.Column("confirmed_at", sa.BigInteger, nullable=False),
        sa.CheckConstraint("status IN ('active', 'completed', 'abandoned')"),
    )
    op.create_index("quests_by_player", "quests", ["player", "id"])
    op.create_index("quests_by_status", "quests", ["player", "status", "id"])
    op.create_table(
        "game_exports",
        sa.Column("quest_id", sa.BigInteger, sa.ForeignKey("quests.id"), primary_key=True),
        sa.Column("game_id", sa.BigInteger, nullable=False, unique=True),
        sa.Column("title", sa.Text, nullable=False),
    )
