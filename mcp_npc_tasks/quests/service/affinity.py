"""adjust_affinity: what a conversation may do to an NPC's regard for the player."""

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.replies import Violation, refuse_violations
from mcp_npc_tasks.players.relations import load_relation, shift_affinity
from mcp_npc_tasks.quests.arguments import AffinityChange
from mcp_npc_tasks.quests.replies import AffinityAdjusted
from mcp_npc_tasks.quests.rules.limits import left
from mcp_npc_tasks.quests.views import affinity_fields


async def adjust_affinity(call: Call, sent: AffinityChange) -> AffinityAdjusted:
    world, say, player = call.world, call.say, await calling_player(call)
    npc = npc_in_conversation(call, player)
    if abs(sent.delta) > (step := world.settings.affinity.max_step):
        message = say(f"delta is {sent.delta}.", f"delta 为 {sent.delta}。")
        fix = say(f"Use -{step} to {step}.", f"请使用 -{step} 到 {step}。")
        raise refuse_violations([Violation("step_too_large", "delta", message, fix)], fix)
    relation = await load_relation(call.tx, player.id, npc, call.now)
    room = left(world.settings.limits.daily_affinity, relation.today.affinity)
    if room is not None and sent.delta > room:
        message = say(
            f"{npc.name} can warm to the player by only {room} more today.",
            f"{npc.name}今日的好感最多还能增加 {room}。",
        )
        fix = say(
            f"Use at most {room}, or wait for the next UTC day.",
            f"请改为不超过 {room}，或等到下一个 UTC 日。",
        )
        fault = Violation("daily_affinity_limit", "delta", message, fix)
        raise refuse_violations([fault], fix, "rule_violation")
    affinity = await shift_affinity(call.tx, relation, call.now, sent.delta, sent.reason)
    fields = affinity_fields(world, relation.affinity, affinity)
    if fields["new_affinity_level"] and affinity > relation.affinity:
        next_step = say(
            "A new level: let it show. This is a good moment to offer a quest.",
            "好感到了新的等级：请在言谈中体现。现在适合发布任务。",
        )
    else:
        next_step = say("Let it show in tone; name no number.", "请在语气中体现，不要报数字。")
    return AffinityAdjusted(npc=npc.name, **fields, next=next_step)
