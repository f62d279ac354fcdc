"""What the page shows, read from one snapshot. Each list is the newest few, found by an index.

Campaigns, tokens and submissions are never read, so no fault in the page can show them.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import sqlalchemy as sa

from mcp_npc_tasks.board import tables as board
from mcp_npc_tasks.board.rules.task import FINAL, State
from mcp_npc_tasks.board.service.records import Stored, stored_from
from mcp_npc_tasks.dashboard.negotiations import Negotiation, recent_negotiations
from mcp_npc_tasks.players.events import EVERYONE
from mcp_npc_tasks.players.ledger import holdings, ledger
from mcp_npc_tasks.quests.records import Draft, drafts_from
from mcp_npc_tasks.quests.tables import draft_versions, drafts
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.schema import LARGEST_INTEGER
from mcp_npc_tasks.store.statements import Statement, literal
from mcp_npc_tasks.table.tables import rolls
from mcp_npc_tasks.world.guild.model import Template

MOST_DRAFTS = 20
MOST_LIVE_TASKS, MOST_CLOSED_TASKS = 30, 5
MOST_PURSES, MOVES_READ = 20, 1000
MOST_ROLLS = 20

# Ordered by a sum, so that the index of pending drafts is used and not a walk through them all.
_newest_pending = (
    sa.select(drafts)
    .where(drafts.c.status == literal("pending"))
    .order_by((drafts.c.id + sa.literal_column("0")).desc())
    .limit(MOST_DRAFTS)
    .subquery()
)
_PENDING = Statement(
    sa.select(_newest_pending, *(c for c in draft_versions.c if c.name != "created_at"))
    .join_from(_newest_pending, draft_versions, draft_versions.c.draft_id == _newest_pending.c.id)
    .order_by(_newest_pending.c.id.desc(), draft_versions.c.version)
)
_MOVES = Statement(
    sa.select(ledger.c.target, ledger.c.source).order_by(ledger.c.id.desc()).limit(MOVES_READ)
)
_ROLLS = Statement(
    sa.select(rolls.c.campaign, rolls.c.number, rolls.c.player, rolls.c.record, rolls.c.at)
    .order_by(rolls.c.at.desc(), rolls.c.number.desc())
    .limit(MOST_ROLLS)
)


@dataclass(frozen=True)
class Overview:
    drafts: Sequence[tuple[str, Draft]]  # each with its player
    negotiations: Sequence[Negotiation]
    tasks: Sequence[Stored]
    purses: dict[str, dict[str, int]]  # by account
    rolls: Sequence[tuple[Row, dict[str, Any]]]  # each with its record


async def read_overview(tx: Transaction) -> Overview:
    pending = await tx.all(_PENDING)
    players = {row["id"]: row["player"] for row in pending}
    live = [state for state in get_args(State) if state not in FINAL]
    return Overview(
        [(players[draft.id], draft) for draft in drafts_from(pending)],
        await recent_negotiations(tx),
        await _tasks(tx, live, MOST_LIVE_TASKS) + await _tasks(tx, FINAL, MOST_CLOSED_TASKS),
        await _purses(tx),
        [(row, json.loads(row["record"])) for row in await tx.all(_ROLLS)],
    )


async def _tasks(tx: Transaction, states: Iterable[str], limit: int) -> list[Stored]:
    shelves = tuple((state, template) for state in states for template in get_args(Template))
    # The query adds a little to `before`.
    before = LARGEST_INTEGER // 2
    rows = await tx.all(board.page(shelves, ()), audience=EVERYONE, before=before, limit=limit)
    return [stored_from(row) for row in rows]


async def _purses(tx: Transaction) -> dict[str, dict[str, int]]:
    """Those that changed last, players before NPCs."""
    moved = dict.fromkeys(
        row[side] for row in await tx.all(_MOVES) for side in ("target", "source")
    )
    accounts = [name for kind in ("player:", "npc:") for name in moved if name.startswith(kind)]
    return {account: await holdings(tx, account) for account in accounts[:MOST_PURSES]}
