"""A budget that suits a world's prices, and the faults of one that does not."""

from collections.abc import Iterable, Iterator, Mapping
from statistics import median_low
from typing import Any

from mcp_npc_tasks.readers.pack.manifest import FILE
from mcp_npc_tasks.world.faults import Fault
from mcp_npc_tasks.world.model import MAX_PRICE, Item, World
from mcp_npc_tasks.world.settings import Settings

_TYPICAL_ITEMS_IN_LOW = 2
_HIGH_OVER_LOW = 3
_LOW_OVER_XP_STEP = 10
_LOWEST = 10


def with_both_bounds(figures: Mapping[str, Any]) -> dict[str, Any]:
    """Where a world sets one bound of the budget, the other follows it."""
    budget = figures.get("budget")
    if not isinstance(budget, dict):
        return dict(figures)
    low, high = budget.get("low"), budget.get("high")
    if isinstance(low, int) and low > 0:
        budget = {"high": min(low * _HIGH_OVER_LOW, MAX_PRICE), **budget}
    elif isinstance(high, int) and high > 0:
        budget = {"low": max(high // _HIGH_OVER_LOW, 1), **budget}
    return {**figures, "budget": budget}


def fitted(
    settings: Settings, figures: Mapping[str, Any], items: Iterable[Item], has_coins: bool
) -> Settings:
    """Derive the budget from the prices, and the xp of a level from the budget, unless set.

    Where there are larger coins, one of the smallest is a real price, and no mark of rarity."""

    def is_set(section: str, key: str) -> bool:
        return isinstance(figures.get(section), dict) and key in figures[section]

    budget, progression = settings.budget, settings.progression
    if not is_set("budget", "low") and (prices := _reward_prices(items, settings)):
        low = max(_TYPICAL_ITEMS_IN_LOW * median_low(prices), _LOWEST)
        low = min(round(low, 2 - len(str(low))), MAX_PRICE // _HIGH_OVER_LOW)
        budget = budget.model_copy(update={"low": low, "high": low * _HIGH_OVER_LOW})
    if not is_set("progression", "xp_step"):
        step = max(budget.low // _LOW_OVER_XP_STEP, 1)
        progression = progression.model_copy(update={"xp_step": step})
    if has_coins and not is_set("rewards", "min_price"):
        rewards = settings.rewards.model_copy(update={"min_price": 1})
        settings = settings.model_copy(update={"rewards": rewards})
    return settings.model_copy(update={"budget": budget, "progression": progression})


def budget_faults(world: World) -> Iterator[Fault]:
    """Why quests cannot pay as the designer meant. The world still runs with these faults."""
    settings = world.settings
    weights = [
        kind.weight for key, kind in settings.task_types.items() if key in world.enabled_types
    ]
    if not weights:
        yield Fault(FILE, "task_types", "every task type is switched off; enable one")
        return
    factors = [level.budget for level in settings.affinity.levels]
    if settings.budget.high * min(weights) * min(factors) < 1:
        cause = "no reward can meet it: the smallest budget rounds down to 0; raise budget.high"
        yield Fault(FILE, "budget", cause)
    top = int(settings.budget.high * len(world.chapters) * max(weights) * max(factors))
    cheapest = min(_reward_prices(world.items.values(), settings), default=0)
    if cheapest > top:
        cause = (
            f"no reward item can meet it: the cheapest costs {cheapest:,} and the largest budget "
            f"is {top:,}; raise low and high, or remove them to have them derived from the prices"
        )
        yield Fault(FILE, "budget", cause)


def _reward_prices(items: Iterable[Item], settings: Settings) -> list[int]:
    return [
        item.price
        for item in items
        if item.kind.reward_type
        and not item.is_currency
        and item.price >= settings.rewards.min_price
    ]
