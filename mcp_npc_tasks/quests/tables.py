"""Drafts, every version of their terms, and confirmed quests."""

import sqlalchemy as sa

from mcp_npc_tasks.store.declarations import OnePending, per_player
from mcp_npc_tasks.store.schema import SERIAL, metadata
from mcp_npc_tasks.store.statements import (
    LIMIT,
    Statement,
    insert,
    literal,
    matching,
    select,
    update,
)

drafts = sa.Table(
    "drafts",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("npc", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("chapter", sa.BigInteger, nullable=False),
    sa.Column("affinity", sa.BigInteger, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("pricing", sa.Text),  # the rule of pay that it was made under
    info=per_player(npc="npc", one_pending=OnePending(["player", "npc"], "status", "replaced")),
)

draft_versions = sa.Table(
    "draft_versions",
    metadata,
    sa.Column("draft_id", sa.BigInteger, sa.ForeignKey(drafts.c.id), primary_key=True),
    sa.Column("version", sa.BigInteger, primary_key=True),  # 0 is the first offer
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("reward_value", sa.BigInteger, nullable=False),
    sa.Column("final_min", sa.BigInteger, nullable=False),
    sa.Column("final_max", sa.BigInteger, nullable=False),
    sa.Column("ceiling", sa.BigInteger, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    info=per_player(None, terms="json"),
)

quests = sa.Table(
    "quests",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("draft_id", sa.BigInteger, sa.ForeignKey(drafts.c.id), nullable=False, unique=True),
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("npc", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("reward_value", sa.BigInteger, nullable=False),
    sa.Column("script", sa.Text, nullable=False),
    # Each dialogue's joined text, so that the check for reuse parses nothing.
    sa.Column("get_speech", sa.Text, nullable=False),
    sa.Column("finish_speech", sa.Text, nullable=False),
    sa.Column("confirmed_at", sa.BigInteger, nullable=False),
    sa.Column("clear_mark", sa.BigInteger, nullable=False),  # read only where `tracking` is NULL
    sa.Column("closed_at", sa.BigInteger),
    sa.Column("outcome", sa.Text),  # kept so that turning in again gives the same answer
    sa.Column("tracking", sa.Text),  # as JSON
    info=per_player(npc="npc", terms="json", script="json", outcome="json"),
)

# The id and title that a quest has in the game's own files, settled at its first export.
game_exports = sa.Table(
    "game_exports",
    metadata,
    sa.Column("quest_id", sa.BigInteger, sa.ForeignKey(quests.c.id), primary_key=True),
    sa.Column("game_id", sa.BigInteger, nullable=False, unique=True),
    sa.Column("title", sa.Text, nullable=False),
    info=per_player(None),
)

# What an NPC remembers of a player.
notes = sa.Table(
    "notes",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("npc", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, primary_key=True),
    sa.Column("number", sa.BigInteger, nullable=False),  # rises for one NPC and player
    info=per_player(npc="npc"),
)

_is_pending = drafts.c.status == literal("pending")
_with_versions = (
    sa.select(drafts, *(c for c in draft_versions.c if c.name != "created_at"))
    .join(draft_versions)
    .order_by(drafts.c.id, draft_versions.c.version)
)
DRAFT = Statement(_with_versions.where(matching(drafts, "id", "player")))
PENDING_DRAFT = Statement(_with_versions.where(matching(drafts, "player", "npc"), _is_pending))
PENDING_DRAFTS = Statement(_with_versions.where(matching(drafts, "player"), _is_pending))
REPLACE_PENDING = Statement(
    sa.update(drafts)
    .where(matching(drafts, "player", "npc"), _is_pending)
    .values(status="replaced")
    .returning(drafts.c.id)
)
ADD_DRAFT = insert(drafts)
ADD_VERSION = insert(draft_versions)
SET_DRAFT_STATUS = update(drafts, "status")


def _newest(query: sa.Select[*tuple[object, ...]], *by: str) -> Statement:
    return Statement(query.where(matching(quests, *by)).order_by(quests.c.id.desc()).limit(LIMIT))


_older = sa.select(quests).where(quests.c.id < sa.bindparam("before", type_=sa.BigInteger))
QUESTS = _newest(_older, "player")
QUESTS_WITH_STATUS = _newest(_older, "player", "status")
OPEN_QUESTS = Statement(
    sa.union_all(
        *(
            sa.select(quests).where(matching(quests, "player"), quests.c.status == literal(status))
            for status in ("active", "void")
        )
    ).order_by(sa.desc("id"))
)
RECENT_SPEECHES = _newest(sa.select(quests.c.get_speech, quests.c.finish_speech), "player")
QUEST_OF_DRAFT = select(quests, "draft_id")
QUEST = select(quests, "id", "player")
LATEST_DEEDS = _newest(sa.select(quests.c.npc, quests.c.status, quests.c.terms), "player")
QUESTS_WITH_NPC = _newest(sa.select(quests), "player", "npc")
ADD_QUEST = insert(quests, leaving=["clear_mark", "closed_at", "outcome", "tracking"])
SET_TRACKING = update(quests, "tracking")
CLOSE_QUEST = update(quests, "status", "terms", "reward_value", "closed_at")
SET_OUTCOME = update(quests, "outcome")
DONE_FOR_NPC = _newest(
    sa.select(quests.c.terms).where(quests.c.status == literal("completed")), "player", "npc"
)
