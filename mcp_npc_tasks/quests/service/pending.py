"""Finding the draft that a call names."""

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.records import DRAFT, Draft, drafts_from
from mcp_npc_tasks.quests.views import draft_fields
from mcp_npc_tasks.world.model import Npc, World


async def named_draft(call: Call, draft_id: str, *, or_already: str = "pending") -> Draft:
    """Another player's draft is refused exactly like one that never existed."""
    number = number_of(DRAFT, draft_id)
    rows = await call.tx.all(tables.DRAFT, id=number or 0, player=call.caller.player)
    for draft in drafts_from(rows):
        if draft.status in ("pending", or_already):
            return draft
    raise await _no_pending_draft(call, draft_id)


def giver_of(world: World, name: str) -> Npc:
    """A draft or quest outlives an NPC who has since left the world."""
    return world.npcs.get(name) or Npc(name)


async def _no_pending_draft(call: Call, draft_id: str) -> Refusal:
    message = call.say(f"{draft_id!r} is not a pending draft.", f"“{draft_id}”不是待定的草案。")
    pending = drafts_from(await call.tx.all(tables.PENDING_DRAFTS, player=call.caller.player))
    if not pending:
        next_step = call.say(
            "No offer is open. To make one, call prepare_task_context, then draft_agent_task.",
            "当前没有草案。如需发布任务，先调用 prepare_task_context，再调用 draft_agent_task。",
        )
        return Refusal("no_pending_draft", message, next_step)
    npc = call.caller.npc or (await calling_player(call)).npc
    draft = max(pending, key=lambda draft: (draft.npc == npc, draft.id))
    next_step = call.say(
        f"The pending draft is {draft.reference}, from {draft.npc}. Use it if you meant it.",
        f"待定的草案是{draft.npc}的 {draft.reference}。如果指的是它，请改用这个 draft_id。",
    )
    return Refusal(
        "no_pending_draft", message, next_step, pending_draft=draft_fields(call.world, draft)
    )
