"""The range of a quest's pay, and how far haggling can move it. All arithmetic is exact."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from mcp_npc_tasks.world.model import World


@dataclass(frozen=True, slots=True)
class Budget:
    final_min: int
    final_max: int


@dataclass(frozen=True, slots=True)
class FirstOffer:
    """What every later ceiling is measured from."""

    value: int
    final_max: int


def work_range(
    world: World, chapter: int, task_type: str, effort: Fraction
) -> tuple[Fraction, Fraction]:
    """The bottom and top of a first offer for stages and deeds that take this much effort.

    This is the only place where a world's `pricing` matters.
    """
    if effort and world.settings.budget.pricing == "band":
        low, high = world.band(task_type, chapter)
        return Fraction(low), Fraction(high)
    spread = world.settings.effort.spread
    return (1 - spread) * effort, (1 + spread) * effort


def ceiling(world: World, affinity: int, first: FirstOffer, now: Budget) -> int:
    """The most that bargaining can reach. It moves with the budget and never compounds."""
    growth = 1 + world.settings.affinity.level_at(affinity).max_raise
    share = Fraction(first.value, first.final_max) if first.final_max else 1
    return max(now.final_min, floor(share * now.final_max * growth))


def xp_range(world: World, task_type: str, value: int) -> tuple[int, int]:
    """The least and most experience in this much pay for work, before the cap of one level."""
    rules = world.settings.rewards
    if world.settings.task_types[task_type].mostly_xp:
        return ceil(value * rules.challenge_min_xp_share), value
    return 0, floor(value * rules.max_xp_share)
