"""A complete draft that passes, for `suggested_draft`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mcp_npc_tasks.objectives.items import value_of
from mcp_npc_tasks.quests.rules.budget import xp_range
from mcp_npc_tasks.quests.rules.offers import filled
from mcp_npc_tasks.quests.rules.rewards import room_for_goods
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Lines, Terms, dearest_choice
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS, Kind
from mcp_npc_tasks.world.model import Item, ItemLine, World

# Keeps the reply small even where every name is very long.
_BYTES_OF_NAMES = 600


def working_title(world: World, terms: Terms) -> str:
    return filled(world.say(*world.settings.task_types[terms.task_type].title), terms)


def propose(situation: Situation, objectives: Terms, choices: Mapping[str, Sequence[str]]) -> Terms:
    """Adds a title and rewards, from the legal names, best first, of each type in `choices`."""
    world, task_type = situation.world, objectives.task_type
    allowed = situation.value_range(objectives)
    target = _target(situation, objectives, allowed)
    regular = [kind for kind in REGULAR_REWARDS if kind in choices]
    # A token share is held back, so that gold or experience that was asked for is never nothing.
    spare = len(regular) * (allowed.start // 20)
    items = _one_of_each(world, choices, room_for_goods(situation, task_type, allowed[-1]) - spare)
    share = room_for_goods(situation, task_type, target) // (len(items) + len(regular) or 1)
    goods = _counted(items, share, room_for_goods(situation, task_type, target) - spare)
    worth = value_of(world, goods)
    if room_for_goods(situation, task_type, target) < worth + spare:
        target = allowed[-1]
    least, most = xp_range(world, task_type, target)
    xp = (
        max(least, min(most * 3 // 5, target - worth - spare // 2)) if Kind.XP in choices else least
    )
    rewards = with_currencies(situation, objectives, goods, xp, target, Kind.GOLD in choices)
    return replace(objectives, title=working_title(world, objectives), rewards=rewards)


def with_currencies(
    situation: Situation, terms: Terms, goods: Lines, xp: int, total: int, wants_gold: bool
) -> Lines:
    """Makes up the total, with gold only if it is wanted or nothing else will do."""
    world = situation.world
    worth = value_of(world, goods) + dearest_choice(world, terms)
    gold = total - worth - xp
    if not wants_gold:
        least, most = xp_range(world, terms.task_type, worth + xp)
        if least <= xp <= most and worth + xp in situation.value_range(terms):
            gold = 0
        elif xp and xp + gold <= xp_range(world, terms.task_type, total)[1]:
            gold, xp = 0, xp + gold
    lines = (ItemLine(world.gold.name, gold), ItemLine(world.xp.name, xp), *goods)
    return tuple(line for line in lines if line.count)


def _target(situation: Situation, objectives: Terms, allowed: range) -> int:
    """In the lower half, to leave room for haggling, yet well above what is handed in."""
    plain = situation.plain_budget(objectives.task_type)
    modest = allowed.start + len(allowed) * (10 + situation.seed % 31) // 100
    fair = value_of(situation.world, objectives.handed_in) + plain.final_min
    value = max(min(modest, plain.final_max), fair)
    rounded = round(value, 2 - len(str(value)))
    return max(allowed.start, min(rounded, allowed[-1]))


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
