"""The call log, sorted into negotiations."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import sqlalchemy as sa

from mcp_npc_tasks.engine.call_log import call_log
from mcp_npc_tasks.engine.replies import is_refusal
from mcp_npc_tasks.quests.tables import drafts
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.statements import Statement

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
