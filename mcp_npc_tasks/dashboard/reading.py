"""What the page shows, read from one snapshot. Each list is the newest few, found by an index.

Campaigns, tokens and submissions are never read, so no fault in the page can show them.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

import sqlalchemy as sa

from mcp_npc_tasks.board import tables as board
from mcp_npc_tasks.board.rules.task import FINAL, State
from mcp_npc_tasks.board.service.records import Stored, stored_from
from mcp_npc_tasks.engine.call_log import call_log
from mcp_npc_tasks.engine.replies import is_refusal
from mcp_npc_tasks.players.ledger import holdings, ledger
from mcp_npc_tasks.players.rules import EVERYONE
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
CALLS_READ = 1000
MOST_NEGOTIATIONS = 20
MOST_CALLS_SHOWN = 30

_newest = sa.select(call_log).order_by(call_log.c.id.desc()).limit(CALLS_READ).subquery()
_is_own = (drafts.c.id == _newest.c.draft_id) & (drafts.c.player == _newest.c.player)
_CALLS = Statement(
    sa.select(_newest, drafts.c.npc.label("giver"), drafts.c.status.label("outcome"))
    .outerjoin_from(_newest, drafts, _is_own)
    .order_by(_newest.c.at_ms, _newest.c.id)
)


@dataclass
class Negotiation:
    player: str
    npc: str | None = None
    draft_id: int | None = None
    outcome: str | None = None  # the draft's status now
    calls: list[Row] = field(default_factory=list)

    @property
    def refusals(self) -> int:
        return sum(map(was_refused, self.calls))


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


def was_refused(call: Row) -> bool:
    return is_refusal({"status": call["status"]})


async def recent_negotiations(tx: Transaction) -> list[Negotiation]:
    found = _gather(await tx.all(_CALLS))
    found.sort(key=lambda each: (each.calls[-1]["at_ms"], each.calls[-1]["id"]), reverse=True)
    return found[:MOST_NEGOTIATIONS]


def _gather(calls: Iterable[Row]) -> list[Negotiation]:
    """A call that names no draft of its player's leads up to the next one that does."""
    of_draft: dict[int, Negotiation] = {}
    leading_up: dict[str, Negotiation] = {}
    npcs: dict[str, str] = {}
    draftless = []
    for call in calls:
        player = call["player"]
        npc = call["giver"] or call["npc"] or npcs.get(player)
        if call["npc"]:
            npcs[player] = call["npc"]
        current = leading_up.pop(player, None) or Negotiation(player)
        if current.npc not in (None, npc):
            draftless.append(current)
            current = Negotiation(player)
        current.npc = npc
        current.calls.append(call)
        if call["outcome"] is None:
            leading_up[player] = current
        else:
            new = Negotiation(player, npc, call["draft_id"], call["outcome"])
            of_draft.setdefault(call["draft_id"], new).calls += current.calls
    return [*of_draft.values(), *draftless, *leading_up.values()]
