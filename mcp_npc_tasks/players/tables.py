"""Players, and where each stands with each NPC."""

import sqlalchemy as sa

from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import select, upsert

# NULL stands for the starting value, so a player needs no row until something changes.
players = sa.Table(
    "players",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("chapter", sa.BigInteger),
    sa.Column("level", sa.BigInteger),
    sa.Column("npc", sa.Text),
)

relations = sa.Table(
    "relations",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("npc", sa.Text, primary_key=True),
    sa.Column("affinity", sa.BigInteger),
    sa.Column("drafts_made", sa.BigInteger, nullable=False),
    sa.Column("refused_at", sa.BigInteger),
)

PLAYER = select(players, "player")
SET_NPC = upsert(players, "npc")
SET_CHAPTER = upsert(players, "chapter")
SET_LEVEL = upsert(players, "level")

RELATION = select(relations, "player", "npc")
SET_AFFINITY = upsert(relations, "affinity")
SET_REFUSED = upsert(relations, "refused_at")
COUNT_DRAFT = upsert(relations, "drafts_made", add=True)
