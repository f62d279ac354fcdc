"""What keeps a sweet-talked NPC from being a gold mine."""

from dataclasses import dataclass
from math import floor

from mcp_npc_tasks.players.rules import Grants
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.items import value_of
from mcp_npc_tasks.world.model import World, per_world


@dataclass(frozen=True, slots=True)
class Allowance:
    """What the world's limits still leave. None is no limit."""

    active_quests: int | None = None
    talk_quests: int | None = None
    value: int | None = None


@per_world
def daily_value(world: World, chapter: int) -> int | None:
    factor = world.settings.limits.daily_value
    _, top = world.band(world.settings.limits.daily_value_of, chapter)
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
    """The affinity for a finished quest. It is limited, or free errands would buy any amount."""
    bonus, room = (
        world.settings.affinity.on_completion,
        left(world.settings.limits.daily_affinity, today.affinity),
    )
    return bonus if room is None else min(bonus, room)


def cost_of(world: World, terms: Terms, reward_value: int) -> Grants:
    """What a quest takes from the day's allowance. One that makes a loss gives nothing back."""
    net = max(0, reward_value - value_of(world, terms.handed_in))
    return Grants(value=net, talk_quests=int(terms.is_talk_only))
