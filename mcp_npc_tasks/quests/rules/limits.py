"""What keeps a sweet-talked NPC from being a gold mine."""

from math import floor

from mcp_npc_tasks.players.relations import Grants
from mcp_npc_tasks.quests.rules.budget import base
from mcp_npc_tasks.quests.rules.shapes import SHAPES
from mcp_npc_tasks.quests.rules.situation import Allowance
from mcp_npc_tasks.quests.rules.terms import Terms, value_of
from mcp_npc_tasks.world.kinds import TaskType
from mcp_npc_tasks.world.model import World


def daily_value(world: World, chapter: int) -> int | None:
    factor = world.settings.limits.daily_value
    _, top = base(world, TaskType.CLEAR_STAGE, chapter)
    return None if factor is None else floor(factor * top)


def left(limit: int | None, used: int) -> int | None:
    return None if limit is None else max(0, limit - used)


def allowance(world: World, chapter: int, today: Grants, active_quests: int) -> Allowance:
    limits = world.settings.limits
    return Allowance(
        left(limits.active_quests, active_quests),
        left(limits.daily_talk_quests, today.talk_quests),
        left(daily_value(world, chapter), today.value),
    )


def completion_bonus(world: World, today: Grants) -> int:
    """Within the daily limit, or errands that cost nothing would buy any affinity."""
    bonus, room = (
        world.settings.affinity.on_completion,
        left(world.settings.limits.daily_affinity, today.affinity),
    )
    return bonus if room is None else min(bonus, room)


def cost_of(world: World, terms: Terms, reward_value: int) -> Grants:
    net = max(0, reward_value - value_of(world, terms.finish_submit_items))
    return Grants(value=net, talk_quests=int(SHAPES[terms.task_type].talk_only))
