"""Where a player and an NPC stand, as the rules need it."""

import zlib
from dataclasses import dataclass

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.replies import Refusal, Violation, refuse_violations
from mcp_npc_tasks.players.relations import Relation, load_relation
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.rules.limits import allowance
from mcp_npc_tasks.quests.rules.offers import LIMIT_CODES, possible_types
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.world.model import Npc


@dataclass(frozen=True, slots=True)
class Meeting:
    player: Player
    relation: Relation
    situation: Situation
    recently_refused: bool


async def meet(call: Call, player: Player, npc: Npc) -> Meeting:
    relation = await load_relation(call.tx, player.id, npc, call.now)
    active = 0
    if call.world.settings.limits.active_quests is not None:
        active = (await call.tx.one(tables.COUNT_QUESTS, player=player.id, status="active"))[
            "count"
        ]
    left = allowance(call.world, player.reach.chapter, relation.today, active)
    seed = zlib.crc32(f"{relation.drafts_made}/{player.id}/{npc.name}".encode())
    situation = Situation(call.world, npc, player.reach, relation.affinity, seed, left)
    sulk = 60 * call.world.settings.bargaining.refusal_minutes
    refused = relation.refused_at is not None and call.now < relation.refused_at + sulk
    return Meeting(player, relation, situation, refused)


async def meet_current_npc(call: Call) -> Meeting:
    player = await calling_player(call)
    return await meet(call, player, npc_in_conversation(call, player))


def refuse_type(situation: Situation, obstacle: Violation, *others: Violation) -> Refusal:
    world = situation.world
    possible = world.task_types.label_all(possible_types(situation))
    if possible:
        next_step = world.say(
            "Call prepare_task_context with one of possible_types.",
            "请从 possible_types 中选一种，调用 prepare_task_context。",
        )
    else:
        next_step = world.say(
            "Offer no quest now; tell the player why. list_tasks shows what they hold.",
            "现在不要发布任务，并向玩家说明原因。list_tasks 可查看已有任务。",
        )
    return refuse_violations(
        [obstacle, *others],
        next_step,
        "rule_violation" if obstacle.code in LIMIT_CODES else "validation_failed",
        possible_types=possible,
    )
