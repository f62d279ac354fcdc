"""Players, where each stands with each NPC, and what each has cleared."""

import sqlalchemy as sa

from mcp_npc_tasks.store.declarations import per_player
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
    sa.Column("unlocked_stages", sa.Text),
    sa.Column("hosted", sa.BigInteger),  # 1 once a host has reported for this player
    sa.Column("game_minutes", sa.BigInteger),  # the host's clock
    sa.Column("earnings", sa.Text),  # what recent errands have paid, as JSON
    info=per_player(npc="npc", unlocked_stages="stages", earnings="json"),
)

_GRANTS = ("day", "value_granted", "talk_quests_granted", "affinity_granted")
relations = sa.Table(
    "relations",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("npc", sa.Text, primary_key=True),
    sa.Column("affinity", sa.BigInteger),
    sa.Column("drafts_made", sa.BigInteger, nullable=False),
    sa.Column("refused_at", sa.BigInteger),
    *(sa.Column(name, sa.BigInteger, nullable=False) for name in _GRANTS),
    info=per_player(npc="npc", summed=["drafts_made"]),
)

# The latest clear of each kind. Marks rise per player, so "after" needs no clock.
clears = sa.Table(
    "clears",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("difficulty", sa.Text, primary_key=True),
    sa.Column("mark", sa.BigInteger, nullable=False),
    info=per_player(stage="stage", difficulty="difficulty"),
)

# Running totals. A task keeps the total at which each of its steps began to count.
deeds = sa.Table(
    "deeds",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("action", sa.Text, primary_key=True),
    sa.Column("target", sa.Text, primary_key=True),
    sa.Column("total", sa.BigInteger, nullable=False),
    info=per_player(target="step"),
)

PLAYER = select(players, "player")
SET_NPC = upsert(players, "npc")
SET_CHAPTER = upsert(players, "chapter")
SET_LEVEL = upsert(players, "level")
SET_UNLOCKED = upsert(players, "unlocked_stages")

SET_HOSTED = upsert(players, "hosted", "game_minutes")
SET_EARNINGS = upsert(players, "earnings")
ADD_DEEDS = upsert(deeds, "total", add=True)
RELATION = select(relations, "player", "npc")
SET_AFFINITY = upsert(relations, "affinity")
SET_REFUSED = upsert(relations, "refused_at")
SET_GRANTS = upsert(relations, *_GRANTS)
COUNT_DRAFT = upsert(relations, "drafts_made", add=True)

SET_CLEAR = upsert(clears, "mark")
