"""The nearest terms that pass, for a refusal's `suggestion`."""

from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from mcp_npc_tasks.quests.offers.available import missing_actions, pick_objectives
from mcp_npc_tasks.quests.offers.extras import mended_story
from mcp_npc_tasks.quests.offers.proposal import with_currencies
from mcp_npc_tasks.quests.offers.rewards import reward_names, room_for_goods, why_no_reward
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import MAX_LINES, Lines, Terms, dearest_choice, resolved
from mcp_npc_tasks.quests.words.labels import with_true_labels
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import trimmed, value_of
from mcp_npc_tasks.steps.kind import Asking
from mcp_npc_tasks.steps.registry import actions_of, kind_of, resolved_steps
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.names import Index, loose
from mcp_npc_tasks.world.step import Step, Steps

_SAME_THING_MEANT = 75


def repair(situation: Situation, sent: Terms) -> Terms | None:
    """Mends terms whose type is possible. None if today's allowance leaves room for no terms."""
    ask, asked = situation.asking(sent.task_type), _respelled(situation, sent)
    terms = _with_npcs(ask, replace(asked, steps=_steps(ask, asked)))
    if missing_actions(ask, terms.steps) or not situation.value_range(terms):
        stand_in = pick_objectives(situation, sent.task_type, [step.target for step in asked.steps])
        if stand_in is None:
            return None
        terms = _with_npcs(ask, replace(asked, steps=stand_in.steps))
    terms = mended_story(situation, terms)
    if not situation.value_range(terms):
        return None
    terms = replace(terms, reward_choices=_choices(situation, terms))
    terms = replace(terms, rewards=_rewards(situation, terms, asked.rewards))
    return with_true_labels(ask.world, terms)


def _meant(among: Index[Any], name: str) -> str:
    """The real name that a misspelling stands for, or else the misspelling."""
    if name in among or not name.strip():
        return name
    near = among.nearest(name, 1)
    spellings = (near[0], *among[near[0]].aliases) if near else ()
    likeness = max((fuzz.WRatio(loose(name), loose(s)) for s in spellings), default=0)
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
        reward_choices=tuple(
            replace(x, item_name=_meant(world.items, x.item_name)) for x in terms.reward_choices
        ),
        get_npc=_meant(world.npcs, terms.get_npc),
        finish_npc=_meant(world.npcs, terms.finish_npc),
    )
    return resolved(world, situation.giver, respelled)


def _with_npcs(ask: Asking, terms: Terms) -> Terms:
    giver, others = ask.giver.name, TALK.pool(ask, ())
    finish_npc = terms.finish_npc if terms.finish_npc in others.names else giver
    if finish_npc == giver and ask.rules.other_npc:
        like = [] if terms.finish_npc == giver else [terms.finish_npc]
        finish_npc = next(others.ranked(like, ask.seed))
    get_npc = terms.get_npc if terms.get_npc in others.names else giver
    return replace(terms, get_npc=get_npc, finish_npc=finish_npc)


def _steps(ask: Asking, terms: Terms) -> Steps:
    """Keeps every legal step in its place, and suggests one for each action still missing."""
    world, allowed = ask.world, actions_of(ask.world, ask.task_type)
    keywords, sent = [step.target for step in terms.steps], {step.action for step in terms.steps}
    kept: dict[int, Step] = {}
    # Stages first, since a type may want only their loot.
    for index, step in sorted(
        enumerate(terms.steps), key=lambda pair: pair[1].action != CLEAR.action
    ):
        others = tuple(kept.values())
        # Items to show where they must be handed in, or the wrong verb, still say what was meant.
        alike = [a for a in allowed if kind_of(a).noun == kind_of(step.action).noun]
        if step.action not in allowed:
            alike = [action for action in alike if action not in sent]
        for action in sorted(alike, key=lambda action: action != step.action):
            kind, meant = kind_of(action), replace(step, action=action)
            if meant.target in kind.pool(ask, others).names or kind.tolerates(ask, meant, others):
                kept[index] = meant
                break
    room = ask.rules.max_steps - len(ask.rules.needs)
    merged = resolved_steps(world, [kept[index] for index in sorted(kept)][:room], terms.in_order)
    steps = tuple(kind_of(step.action).mended(ask, step) for step in merged.values())
    steps = steps if terms.in_order else tuple(dict.fromkeys(steps))
    for action in allowed:
        own = tuple(step for step in steps if step.action == action)
        if (mended := kind_of(action).jointly_mended(ask, own)) != own:
            by_target = {step.target: step for step in mended}
            both = (by_target.get(s.target) if s.action == action else s for s in steps)
            steps = tuple(filter(None, both))
    for action in missing_actions(ask, steps, keywords):
        if target := next(kind_of(action).pool(ask, steps).ranked(keywords, ask.seed), None):
            steps += (kind_of(action).suggest(ask, target, steps, keywords),)
    return steps


def _choices(situation: Situation, terms: Terms) -> Lines:
    """The legal choices, each cut to what the quest can pay. Fewer than two are none."""
    world, most = situation.world, situation.value_range(terms)[-1]
    gold = [
        line
        for line in terms.reward_choices
        if line.item_name == world.gold.name and line.count > 0
    ]
    legal = [*_legal_goods(situation, terms, terms.reward_choices), *gold]
    room = room_for_goods(situation, terms, most)
    kept = tuple(cut for line in legal for cut in trimmed(world, [line], room))
    return kept if len(kept) > 1 else ()


def _rewards(situation: Situation, terms: Terms, asked: Lines) -> Lines:
    """Brings the rewards into range. Gold gives way first: goods say more of what was meant."""
    world, allowed = situation.world, situation.value_range(terms)
    counts = {line.item_name: line.count for line in asked}
    goods = _legal_goods(situation, terms, asked)
    chosen = dearest_choice(world, terms)
    worth = value_of(world, asked) + chosen
    total = max(allowed.start, min(worth, allowed[-1]))
    if chosen > room_for_goods(situation, terms, total):
        total = allowed[-1]
    least, most = situation.xp_range(terms, total)
    xp = counts.get(world.xp.name, 0)
    if xp >= total > 0:  # it would leave no room for anything else
        xp = xp * total // worth
    xp = max(least, min(xp, most, total - chosen))
    goods = trimmed(world, goods, total - xp - chosen)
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
            kind = item.reward_type
            alike = reward_names(situation, terms, kind, [item.name], 1) if kind else []
            if not alike:
                continue
            item = world.items[alike[0]]
        count = line.count if item.is_currency else min(line.count, item.max_count)
        goods.setdefault(item.name, ItemLine(item.name, count))
    return tuple(goods.values())[: MAX_LINES - len(REGULAR_REWARDS)]
