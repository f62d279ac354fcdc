"""The steps of a negotiation that every script shares."""

from collections import Counter

from mcp_npc_tasks.engine.replies import Json, is_refusal
from mcp_npc_tasks.quests.rules.budget import xp_range
from mcp_npc_tasks.simulation.seat import Seat, counts, lines
from mcp_npc_tasks.world.kinds import TaskType
from mcp_npc_tasks.world.model import Npc, World


def givers(world: World) -> list[Npc]:
    everyone, hidden = list(world.npcs.values()), world.settings.npcs.hidden_factions
    return [npc for npc in everyone if npc.faction not in hidden] or everyone


def items_asked(terms: Json) -> Counter[str]:
    return counts(terms.get("finish_submit_items")) + counts(terms.get("finish_contain_items"))


def pay(world: World, task_type: TaskType, value: int, xp_share: float) -> list[Json]:
    """Gold and experience worth `value`, as near to the share as the rules allow."""
    least, most = xp_range(world, task_type, value)
    xp = min(max(least, int(value * xp_share)), most)
    return lines({world.gold.name: value - xp, world.xp.name: xp})


async def insist(seat: Seat, tool: str, arguments: Json) -> Json | None:
    """After a refusal, sends what the server suggests, as a model is told to."""
    reply = await seat.call(tool, **arguments)
    if is_refusal(reply) and reply.get("suggestion"):
        reply = await seat.call(tool, **reply["suggestion"])
    return None if is_refusal(reply) else reply


async def haggle(seat: Seat, draft: Json, rewards: list[Json]) -> Json:
    change = {"draft_id": draft["draft_id"], "modify_fields": {"rewards": rewards}}
    return await insist(seat, "update_task_draft", change) or draft


async def confirm(seat: Seat, draft: Json, aside: str = "") -> Json | None:
    world, terms = seat.world, draft["terms"]

    def dialogue() -> list[Json]:
        # Random digits, since the server refuses a dialogue that is like an earlier one.
        texts = (f"{aside}{seat.random.getrandbits(48):x}" for _ in range(length))
        return [{"name": "$PC", "title": "$PC_TITLE", "text": text} for text in texts]

    length = max(1, world.settings.words.min_lines)
    reply = await seat.call(
        "confirm_agent_task",
        draft_id=draft["draft_id"],
        title=terms["title"],
        description=world.say("As agreed.", "一言为定。"),
        get_dialogue=dialogue(),
        finish_dialogue=dialogue(),
    )
    return None if is_refusal(reply) else reply
