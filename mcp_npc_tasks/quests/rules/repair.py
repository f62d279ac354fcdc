"""The nearest terms that pass, for a refusal's `suggestion`."""

from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from mcp_npc_tasks.objectives.items import trimmed, value_of
from mcp_npc_tasks.objectives.kind import Asking
from mcp_npc_tasks.objectives.step import Steps
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.quests.rules.budget import xp_range
from mcp_npc_tasks.quests.rules.offers import needed_actions, other_npcs, pick_objectives
from mcp_npc_tasks.quests.rules.proposal import with_currencies, working_title
from mcp_npc_tasks.quests.rules.rewards import reward_names, why_no_reward
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.quests.rules.terms import MAX_LINES, Lines, Terms, resolved
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.names import Index, fold

_SAME_THING_MEANT = 75


def repair(situation: Situation, sent: Terms) -> Terms | None:
    """Mends terms whose type is possible. None if today's allowance leaves room for no terms."""
    ask, asked = situation.asking(sent.task_type), _respelled(situation, sent)
    terms = replace(asked, steps=_steps(ask, asked.steps))
    if not situation.value_range(terms):
        stand_in = pick_objectives(situation, sent.task_type, [step.target for step in asked.steps])
        if stand_in is None:
            return None
        terms = replace(asked, steps=stand_in.steps)
    terms = _with_npcs(ask, terms)
    title = terms.title or working_title(ask.world, terms)
    return replace(terms, title=title, rewards=_rewards(situation, terms, asked.rewards))


def _meant(among: Index[Any], name: str) -> str:
    """The real name that a misspelling stands for, or else the misspelling."""
    if name in among or not name.strip():
        return name
    near = among.nearest(name, 1)
    spellings = (near[0], *among[near[0]].aliases) if near else ()
    likeness = max((fuzz.WRatio(fold(name), fold(s)) for s in spellings), default=0)
    return near[0] if likeness >= _SAME_THING_MEANT else name


def _respelled(situation: Situation, terms: Terms) -> Terms:
    world = situation.world
    respelled = replace(
        terms,
        rewards=tuple(
            replace(x, item_name=_meant(world.items, x.item_name)) for x in terms.rewards
        ),
        steps=tuple(
            replace(s, target=_meant(kind_of(s.action).among(world), s.target)) for s in terms.steps
        ),
        get_npc=_meant(world.npcs, terms.get_npc),
        finish_npc=_meant(world.npcs, terms.finish_npc),
    )
    return resolved(world, situation.giver, respelled)


def _with_npcs(ask: Asking, terms: Terms) -> Terms:
    giver, others = ask.giver.name, other_npcs(ask.world, ask.giver)
    finish_npc = terms.finish_npc if terms.finish_npc in others.names else giver
    if finish_npc == giver and ask.rules.other_npc:
        like = [] if terms.finish_npc == giver else [terms.finish_npc]
        finish_npc = next(others.ranked(like, ask.seed))
    get_npc = terms.get_npc if terms.get_npc in others.names else giver
    return replace(terms, get_npc=get_npc, finish_npc=finish_npc)


def _steps(ask: Asking, asked: Steps) -> Steps:
    """Keeps every legal step, and suggests one for each action that is then missing."""
    steps: Steps = ()
    keywords = [step.target for step in asked]
    strays = [step for step in asked if step.action not in ask.rules.actions]
    for action in ask.rules.actions:
        kind = kind_of(action)
        pool = kind.pool(ask, steps)
        # Items that were to be shown where they must be handed in still say what was meant.
        alike = [replace(s, action=action) for s in strays if kind_of(s.action).noun == kind.noun]
        own = [step for step in asked if step.action == action] or alike
        kept = kind.mended(ask, tuple(step for step in own if step.target in pool.names), steps)
        if not kept and action in needed_actions(ask, steps):
            kept = (kind.suggest(ask, next(pool.ranked(keywords, ask.seed)), steps, keywords),)
        steps += kept
    return steps


def _rewards(situation: Situation, terms: Terms, asked: Lines) -> Lines:
    """Brings the rewards into range. Gold gives way first: goods say more of what was meant."""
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
    goods = trimmed(world, goods, total - xp)
    wants_gold = counts.get(world.gold.name, 0) > 0
    return with_currencies(situation, terms, goods, xp, total, wants_gold)


def _legal_goods(situation: Situation, terms: Terms, asked: Lines) -> Lines:
    """An item that cannot be given becomes the most similar one of its type that can."""
    world, shop = situation.world, frozenset(situation.giver.shop)
    handed_in = {line.item_name for line in terms.handed_in}
    goods: dict[str, ItemLine] = {}
    for line in asked:
        item = world.items.get(line.item_name)
        if item is None or item.kind in REGULAR_REWARDS or line.count < 1:
            continue
        if item.name in handed_in or why_no_reward(world, shop, situation.reach.chapter, item):
            kind = item.kind.reward_type
            alike = reward_names(situation, terms, kind, [item.name], 1) if kind else []
            if not alike:
                continue
            item = world.items[alike[0]]
        count = line.count if item.is_currency else min(line.count, item.max_count)
        goods.setdefault(item.name, ItemLine(item.name, count))
    return tuple(goods.values())[: MAX_LINES - len(REGULAR_REWARDS)]
