"""Pricing by band, and what both pricings share. All arithmetic is exact."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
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


@lru_cache(maxsize=4096)  # fractions are slow, and most calls ask for the same few budgets
def budget(
    world: World, task_type: str, chapter: int, affinity: int, handed_in: int, shown: int
) -> Budget:
    rules = world.settings.budget
    multiplier = world.settings.affinity.level_at(affinity).budget

    def bound(start: int, markup: Fraction | int) -> int:
        for_handed_in = markup * min(Fraction(handed_in), rules.handed_in_cap * start)
        for_shown = rules.shown_share * min(shown, start)
        return max(1, floor((start + for_handed_in + for_shown) * multiplier))

    low, high = world.band(task_type, chapter)
    return Budget(bound(low, 1), bound(high, rules.handed_in_markup))


def ceiling(world: World, affinity: int, first: FirstOffer, now: Budget) -> int:
    """The most that bargaining can reach. It moves with the budget and never compounds."""
    growth = 1 + world.settings.affinity.level_at(affinity).max_raise
    share = Fraction(first.value, first.final_max) if first.final_max else 1
    return max(now.final_min, floor(share * now.final_max * growth))


def xp_range(world: World, task_type: str, value: int) -> tuple[int, int]:
    """The least and most experience in a reward of this value."""
    rules = world.settings.rewards
    if world.settings.task_types[task_type].mostly_xp:
        return ceil(value * rules.challenge_min_xp_share), value
    return 0, floor(value * rules.max_xp_share)
