"""Quests that need something which the world lacks: void while it is gone, and active again."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic_core import to_json

from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players.events import record_event, tell
from mcp_npc_tasks.players.naming import Rename, renamed_row
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.quests.formats import load_terms
from mcp_npc_tasks.quests.records import TRACKING
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.quests.tables import quests
from mcp_npc_tasks.steps.registry import impossible_targets
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.statements import Statement, literal, matching, update
from mcp_npc_tasks.world.model import World

_open = (
    sa.select(quests.c.id, quests.c.player, quests.c.status, quests.c.terms, quests.c.tracking)
    .where(quests.c.status.in_([literal("active"), literal("void")]))
    .order_by(quests.c.id)
)
_OPEN, _OPEN_OF_PLAYER = Statement(_open), Statement(_open.where(matching(quests, "player")))
_SET_STATUS = update(quests, "status", "tracking")


@dataclass(frozen=True, slots=True)
class VoidChange:
    """A quest that becomes void, or, with nothing missing, active again."""

    id: int
    player: str
    title: str
    missing: Sequence[str]
    tracking: str | None


async def void_changes(
    tx: Transaction, world: World, rename: Rename, player: str | None = None
) -> AsyncIterator[VoidChange]:
    """The quests, of one player or all, whose status is wrong once they are renamed."""
    for row in await tx.all(_OPEN_OF_PLAYER if player else _OPEN, player=player):
        terms = load_terms(renamed_row({"terms": "json"}, {"terms": row["terms"]}, rename)["terms"])
        missing = impossible_targets(world, terms.steps)
        if bool(missing) != (row["status"] == "void"):
            yield VoidChange(row["id"], row["player"], terms.title, missing, row["tracking"])


async def void_or_restore(tx: Transaction, world: World, quest: VoidChange, now: int) -> None:
    task_id, names = reference(QUEST, quest.id), ", ".join(quest.missing)
    # Time in which a quest cannot be done does not count against its deadline.
    tracking = quest.tracking and to_json(TRACKING.validate_json(quest.tracking).stopped()).decode()
    await tx.run(_SET_STATUS, id=quest.id, status="void" if names else "active", tracking=tracking)
    about = {"task_id": task_id, "title": quest.title}
    if names:
        await record_event(tx, now, "task_voided", quest.player, **about, missing=quest.missing)
        text = world.say(
            "{task_id} is void until the world has this again: {names}.",
            task_id=task_id,
            names=names,
        )
    else:
        await record_event(tx, now, "task_restored", quest.player, **about)
        text = world.say("{task_id} is active again.", task_id=task_id)
    await tell(tx, now, player_account(quest.player), task_id, text)
