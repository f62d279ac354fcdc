"""A complete draft that passes, for `suggested_draft`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor

from mcp_npc_tasks.quests.offers.available import filled, shop_price
from mcp_npc_tasks.quests.offers.extras import least_minutes
from mcp_npc_tasks.quests.offers.rewards import reward_names, room_for_goods, shop_reward_types
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.effort import has_work
from mcp_npc_tasks.quests.rules.terms import Lines, Terms, dearest_choice
from mcp_npc_tasks.steps.items import value_of
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS, Kind
from mcp_npc_tasks.world.model import Item, ItemLine, World
from mcp_npc_tasks.world.ruleset.model import MINUTES_A_DAY
from mcp_npc_tasks.world.wants import Want

# Keeps the reply small even where every name is very long.
_BYTES_OF_NAMES = 600


def working_title(world: World, terms: Terms) -> str:
    return filled(world, world.settings.task_types[terms.task_type].title, terms)


def propose(situation: Situation, objectives: Terms, choices: Mapping[str, Sequence[str]]) -> Terms:
    """Adds a title and rewards, from the legal names, best first, of each type in `choices`."""
    world = situation.world
    allowed = situation.value_range(objectives)
    target = _target(situation, objectives, allowed)
    regular = [kind for kind in REGULAR_REWARDS if kind in choices]
    # A token share is held back, so that gold or experience that was asked for is never nothing.
    spare = len(regular) * (allowed.start // 20)
    items = _one_of_each(world, choices, room_for_goods(situation, objectives, allowed[-1]) - spare)
    share = room_for_goods(situation, objectives, target) // (len(items) + len(regular) or 1)
    goods = _counted(items, share, room_for_goods(situation, objectives, target) - spare)
    worth = value_of(world, goods)
    if room_for_goods(situation, objectives, target) < worth + spare:
        target = allowed[-1]
    least, most = situation.xp_range(objectives, target)
    xp = max(least, min(most, target - worth - spare // 2)) if Kind.XP in choices else least
    # People offer round sums, and the gold is the sum that they name.
    total = worth + xp + _rounded(target - worth - xp)
    least, most = situation.xp_range(objectives, total)
    if target < total <= allowed[-1] and least <= xp <= most:
        target = total
    rewards = with_currencies(situation, objectives, goods, xp, target, Kind.GOLD in choices)
    return replace(
        objectives, title=objectives.title or working_title(world, objectives), rewards=rewards
    )


def with_extras(situation: Situation, want: Want, terms: Terms) -> Terms:
    """Adds the want's deadline, and turns some of the gold into its choice of goods."""
    world = situation.world
    if want.spare_minutes and situation.clock and world.takes_steps:
        minutes = 2 * least_minutes(situation, terms) + want.spare_minutes
        unit = 60 if minutes < MINUTES_A_DAY else MINUTES_A_DAY  # nobody says "within 26 hours"
        terms = replace(terms, deadline_minutes=unit * ceil(minutes / unit))
    gold, *rest = terms.rewards
    if not (want.choice and world.has_choices and gold.item_name == world.gold.name):
        return terms
    room, taken = gold.count // 2, {step.target for step in terms.steps}
    kinds = shop_reward_types(world, situation.giver.shop, situation.reach.chapter)
    names = (n for kind in kinds for n in reward_names(situation, terms, kind, (), 8))
    items = (world.items[name] for name in names if name not in taken)
    # What the giver sells comes first. Neither is raw material, or worth much less than the other.
    lines = [
        ItemLine(item.name, count)
        for item in sorted(items, key=lambda item: item.name not in situation.giver.shop)
        if item.kind is not Kind.MATERIAL
        and (count := min(room // item.price, item.max_count)) * item.price > room // 2
    ]
    if len(lines) < 2:
        return terms
    terms = replace(terms, reward_choices=tuple(lines[:2]))
    less = replace(gold, count=gold.count - dearest_choice(world, terms))
    return replace(terms, rewards=(less, *rest))


def with_currencies(
    situation: Situation, terms: Terms, goods: Lines, xp: int, total: int, wants_gold: bool
) -> Lines:
    """Makes up the total, with gold only if it is wanted or nothing else will do."""
    world = situation.world
    worth = value_of(world, goods) + dearest_choice(world, terms)
    gold = total - worth - xp
    if not wants_gold:
        least, most = situation.xp_range(terms, worth + xp)
        if least <= xp <= most and worth + xp in situation.value_range(terms):
            gold = 0
        elif xp and xp + gold <= situation.xp_range(terms, total)[1]:
            gold, xp = 0, xp + gold
    lines = (ItemLine(world.gold.name, gold), ItemLine(world.xp.name, xp), *goods)
    return tuple(line for line in lines if line.count)


def _target(situation: Situation, objectives: Terms, allowed: range) -> int:
    """A value low enough to leave room for haggling, yet well above what is handed in."""
    world, up_to = situation.world, situation.world.settings.budget.suggested_up_to
    # The bottom of the range takes wares at a loss to the player.
    wares = shop_price(world, objectives)
    low = allowed.start + ceil(wares * world.settings.effort.spread)
    low = min(allowed[-1], max(1, wares, low))
    share = up_to * (10 + situation.seed % 31) / 40 if has_work(objectives) else Fraction(3, 4)
    value = low + floor((allowed.stop - low) * share)
    return max(low, min(_rounded(value), allowed[-1]))


def _rounded(value: int) -> int:
    return round(value, 2 - len(str(value)))


def _one_of_each(world: World, choices: Mapping[str, Sequence[str]], room: int) -> list[Item]:
    options = [
        [world.items[name] for name in names]
        for kind, names in choices.items()
        if names and kind not in REGULAR_REWARDS
    ]
    cheapest = [min(item.price for item in items) for items in options]
    picked, name_bytes = [], 0
    for index, items in enumerate(options):
        leaving_room = (item for item in items if item.price <= room - sum(cheapest[index + 1 :]))
        item = next(leaving_room, None) or min(items, key=lambda item: item.price)
        name_bytes += len(item.name.encode())
        if item.price <= room and name_bytes <= _BYTES_OF_NAMES:
            picked.append(item)
            room -= item.price
    return picked


def _counted(items: Sequence[Item], share: int, room: int) -> Lines:
    """One of each at least; more, up to an even share each, while there is room."""
    room -= sum(item.price for item in items)
    lines = []
    for item in items:
        more = max(0, min(share - item.price, room) // item.price)
        if not item.is_currency:
            more = min(more, item.max_count - 1)
        room -= more * item.price
        lines.append(ItemLine(item.name, 1 + more))
    return tuple(lines)
