"""The nearest terms that pass, for a refusal's `suggestion`."""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from mcp_npc_tasks.players.objectives import ItemLine, Requirement
from mcp_npc_tasks.quests.rules.budget import item_value_cap, xp_range
from mcp_npc_tasks.quests.rules.catalog import catalog_of
from mcp_npc_tasks.quests.rules.offers import most_wanted, pick_objectives, reward_names, with_items
from mcp_npc_tasks.quests.rules.proposal import with_currencies, working_title
from mcp_npc_tasks.quests.rules.shapes import SHAPES
from mcp_npc_tasks.quests.rules.situation import Situation, open_difficulties, reward_barrier
from mcp_npc_tasks.quests.rules.terms import MAX_LINES, Lines, Terms, normalised, value_of
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS, TaskType
from mcp_npc_tasks.world.names import Index, fold

_SAME_THING_MEANT = 75


def repair(situation: Situation, sent: Terms) -> Terms | None:
    """For a type with no barrier. None if today's allowance leaves room for no terms at all."""
    world = situation.world
    asked = _respelled(situation, sent)
    lines = (*asked.finish_submit_items, *asked.finish_contain_items)
    keywords = [r.stage_name for r in asked.finish_requirements] + [x.item_name for x in lines]
    stand_in = pick_objectives(situation, asked.task_type, keywords)
    terms = _objectives(situation, asked, stand_in)
    if terms is None or not situation.value_range(terms):
        terms = stand_in
    if terms is None:
        return None
    terms = _with_npcs(situation, terms, asked)
    title = asked.title or working_title(world, terms)
    return replace(terms, title=title, rewards=_rewards(situation, terms, asked.rewards))


def _meant(among: Index[Any], name: str) -> str:
    if name in among or not name.strip():
        return name
    near = among.nearest(name, 1)
    spellings = (near[0], *among[near[0]].aliases) if near else ()
    likeness = max((fuzz.WRatio(fold(name), fold(s)) for s in spellings), default=0)
    return near[0] if likeness >= _SAME_THING_MEANT else name


def _respelled(situation: Situation, sent: Terms) -> Terms:
    world = situation.world
    terms = normalised(world, situation.giver, sent)

    def items(lines: Lines) -> Lines:
        return tuple(replace(x, item_name=_meant(world.items, x.item_name)) for x in lines)

    respelled = replace(
        terms,
        rewards=items(terms.rewards),
        finish_requirements=tuple(
            replace(r, stage_name=_meant(world.stages, r.stage_name))
            for r in terms.finish_requirements
        ),
        finish_submit_items=items(terms.finish_submit_items),
        finish_contain_items=items(terms.finish_contain_items),
        get_npc=_meant(world.npcs, terms.get_npc),
        finish_npc=_meant(world.npcs, terms.finish_npc),
    )
    return normalised(world, situation.giver, respelled)


def _with_npcs(situation: Situation, terms: Terms, asked: Terms) -> Terms:
    giver = situation.giver.name
    others = catalog_of(situation.world).npcs(situation.giver)
    finish_npc = asked.finish_npc if asked.finish_npc in others.names else giver
    if finish_npc == giver and terms.task_type is TaskType.DELIVER_MESSAGE:
        like = [] if asked.finish_npc == giver else [asked.finish_npc]
        finish_npc = next(others.ranked(like, situation.seed))
    get_npc = asked.get_npc if asked.get_npc in others.names else giver
    return replace(terms, get_npc=get_npc, finish_npc=finish_npc)


def _objectives(situation: Situation, asked: Terms, stand_in: Terms | None) -> Terms | None:
    """Keeps every legal stage and item, and takes from the stand-in only what is then missing."""
    world, task_type, chapter = situation.world, asked.task_type, situation.reach.chapter
    shape, catalog = SHAPES[task_type], catalog_of(world)
    stages = tuple(dict.fromkeys(_stages(situation, asked))) if shape.stage else ()
    if shape.stage and not stages:
        if stand_in is None:
            return None
        stages = stand_in.finish_requirements
    terms = Terms(task_type, "", finish_requirements=stages)
    if not shape.items:
        return terms
    if shape.wants_loot:
        places = (world.stages[r.stage_name] for r in stages)
        loot = [name for s in places for name in catalog.wanted_loot(task_type, chapter, s)]
        lines = _wanted(situation, asked, loot) or (ItemLine(loot[0], 1),)
    else:
        lines = _wanted(situation, asked, catalog.wanted_items(task_type, chapter).names)
    return with_items(terms, lines) if lines else None


def _stages(situation: Situation, asked: Terms) -> Iterator[Requirement]:
    world, reach, task_type = situation.world, situation.reach, asked.task_type
    legal = catalog_of(world).stage_pool(situation.giver, reach, task_type).names
    for requirement in asked.finish_requirements:
        if (name := requirement.stage_name) in legal:
            levels = open_difficulties(world, reach, task_type, world.stages[name])
            rank = requirement.difficulty.rank
            yield Requirement(name, min(levels, key=lambda level: abs(level.rank - rank)))


def _wanted(situation: Situation, asked: Terms, legal: Container[str]) -> Lines:
    world, task_type = situation.world, asked.task_type
    shape = SHAPES[task_type]
    # Lines that were put in the wrong one of the two lists still say what was meant.
    own: Lines = getattr(asked, shape.items or "")
    sent = own or asked.finish_submit_items or asked.finish_contain_items
    lines = [
        ItemLine(name, max(1, min(x.count, most_wanted(situation, task_type, world.items[name]))))
        for x in sent
        if (name := x.item_name) in legal
    ]
    cap = item_value_cap(world, task_type, situation.reach.chapter)
    kept = tuple(lines[:1] if shape.single else lines)
    return kept if cap is None else _trimmed(situation, kept, cap)


def _trimmed(situation: Situation, lines: Lines, room: int) -> Lines:
    """Keeps one of as many items as fit, then as much of each count as it can."""
    items = situation.world.items
    kept = []
    for line in lines:
        if items[line.item_name].price <= room:
            room -= items[line.item_name].price
            kept.append(line)
    surplus = value_of(situation.world, (replace(x, count=x.count - 1) for x in kept))
    if surplus <= room:
        return tuple(kept)
    return tuple(replace(x, count=1 + (x.count - 1) * room // surplus) for x in kept)


def _rewards(situation: Situation, terms: Terms, asked: Lines) -> Lines:
    """Gold gives way first, since goods carry more of what the model meant."""
    world, allowed = situation.world, situation.value_range(terms)
    counts = {line.item_name: line.count for line in asked}
    goods = _legal_goods(situation, terms, asked)
    worth = value_of(world, asked)
    total = max(allowed.start, min(worth, allowed[-1]))
    least, most = xp_range(world, terms.task_type, total)
    xp = counts.get(world.xp.name, 0)
    if xp >= total:  # it would leave no room for anything else
        xp = xp * total // worth
    xp = max(least, min(xp, most))
    goods = _trimmed(situation, goods, total - xp)
    wants_gold = counts.get(world.gold.name, 0) > 0
    return with_currencies(situation, terms, goods, xp, total, wants_gold)


def _legal_goods(situation: Situation, terms: Terms, asked: Lines) -> Lines:
    """An item that cannot be given becomes the most similar one of its type that can."""
    world, shop = situation.world, frozenset(situation.giver.shop)
    handed_in = {line.item_name for line in terms.finish_submit_items}
    goods: dict[str, ItemLine] = {}
    for line in asked:
        item = world.items.get(line.item_name)
        if item is None or item.kind in REGULAR_REWARDS or line.count < 1:
            continue
        if item.name in handed_in or reward_barrier(world, shop, situation.reach.chapter, item):
            kind = item.kind.reward_type
            alike = reward_names(situation, terms, kind, [item.name], 1) if kind else []
            if not alike:
                continue
            item = world.items[alike[0]]
        count = line.count if item.is_currency else min(line.count, item.max_count)
        goods.setdefault(item.name, ItemLine(item.name, count))
    return tuple(goods.values())[: MAX_LINES - len(REGULAR_REWARDS)]
