"""Which quests this NPC can offer this player, and with which steps."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import MAX_TITLE, Terms
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import HAND_IN, sold_in_shops, value_of
from mcp_npc_tasks.steps.kind import Asking
from mcp_npc_tasks.steps.registry import actions_of, kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.step import Step, Steps
from mcp_npc_tasks.world.written import QuestObject

_OPTIONS_TRIED = 8


def possible_types(situation: Situation) -> list[str]:
    return [key for key in situation.world.enabled_types if not why_impossible(situation, key)]


def suggested_types(situation: Situation) -> list[str]:
    """The possible types that fit this NPC or, failing those, any that are possible."""
    giver = situation.giver
    fitting = dict.fromkeys([*giver.task_types, *situation.world.settings.roles[giver.role]])
    return [t for t in fitting if not why_impossible(situation, t)] or possible_types(situation)


def why_impossible(situation: Situation, task_type: str) -> Violation | None:
    """Why no quest of this type can be drafted now, if none can."""
    if fault := type_violation(situation, task_type):
        return fault
    if any(_payable(situation, task_type, ())):
        return None
    return type_out_of_allowance(situation, task_type)


def type_out_of_allowance(situation: Situation, task_type: str) -> Violation:
    """For a type whose every option is beyond today's limits."""
    terms = next(_drafts(situation.asking(task_type), ()), Terms(task_type))
    return (
        out_of_talk(situation)
        if situation.is_out_of_talk(terms)
        else out_of_allowance(situation, terms)
    )


def type_violation(situation: Situation, task_type: str) -> Violation | None:
    """What rules a type out, whatever the terms and whatever they are worth."""
    tell = situation.world.tell
    if reason := _missing_content(situation.asking(task_type)):
        fix = tell("Choose one of possible_types.")
        return Violation("impossible_type", "task_type", reason, fix)
    return limit_reached(situation, task_type)


def out_of_allowance(situation: Situation, terms: Terms) -> Violation:
    """For terms whose pay other promises or today's limits leave too little of."""
    tell, left, giver = situation.world.tell, situation.allowance.value, situation.giver.name
    pay, message = situation.pay(terms), room_left(situation, terms) or ""
    if pay.shared_win:
        return win_promised(situation.world, pay.shared_win)
    if pay.errand_room is not None:
        fix = tell("Offer a quest with a stage or a deed, or wait a day.")
        return Violation("daily_value_limit", "task_type", message, fix, "rule_violation")
    return _limit(
        situation,
        "daily_value_limit",
        situation.world.tell(
            "{giver} may grant only {left} more in value today.", giver=giver, left=left
        ),
    )


def win_promised(world: World, win: Step) -> Violation:
    message = world.tell(
        "A win is paid once, and the player already holds work that pays for {target}.",
        target=win.target,
    )
    fix = world.tell("Choose other work, or let the player finish that first.")
    return Violation("win_already_promised", "steps", message, fix, "rule_violation")


def room_left(situation: Situation, terms: Terms) -> str | None:
    """A sentence on what holds the pay for these terms down, or else on the NPC's daily limit."""
    tell, pay, left = situation.world.tell, situation.pay(terms), situation.allowance.value
    if pay.shared_win:
        return win_promised(situation.world, pay.shared_win).message
    if (room := pay.errand_room) is not None:
        return tell("Errands and goods may earn this player {room} more today.", room=room)
    if left is None:
        return None
    return tell("This NPC may grant {left} more today, net of what is handed in.", left=left)


def limit_reached(situation: Situation, task_type: str) -> Violation | None:
    world, allowance = situation.world, situation.allowance
    if allowance.active_quests == 0:
        most = world.settings.limits.active_quests
        return Violation(
            "too_many_active_quests",
            "task_type",
            world.tell("The player may hold {most} quests at most.", most=most),
            world.tell("They must finish or abandon one first."),
            "rule_violation",
        )
    if allowance.talk_quests == 0 and not situation.asking(task_type).rules.actions:
        return out_of_talk(situation)
    return None


def out_of_talk(situation: Situation) -> Violation:
    giver = situation.giver.name
    return _limit(
        situation,
        "daily_talk_limit",
        situation.world.tell("{giver} has given all of today's talk-only quests.", giver=giver),
    )


def _limit(situation: Situation, code: str, words: str) -> Violation:
    tell = situation.world.tell
    fix = tell("Offer another type, or wait for the next UTC day.")
    return Violation(code, "task_type", words, fix, "rule_violation")


def _missing_content(ask: Asking) -> str | None:
    """What the world lacks for a quest of this type, in words."""
    world, rules, reach, giver = ask.world, ask.rules, ask.reach, ask.giver.name
    label = world.task_types.label(ask.task_type)
    if ask.task_type not in world.enabled_types:
        return world.tell("This world has no {label} quests.", label=label)
    if rules.other_npc and not TALK.pool(ask, ()).names:
        return world.tell("There is no other NPC to talk to.")
    if rules.own_stage and ask.giver.spar_stage is None:
        return world.tell("{giver} has no sparring stage.", giver=giver)
    if next(_options(ask, ()), None) is not None:
        return None
    if ask.giver.shop and next(_options(replace(ask, giver=replace(ask.giver, shop=())), ()), None):
        return world.tell("{giver} sells all the goods that would suit.", giver=giver)
    suited = "/".join(world.difficulties.label_all(rules.difficulties))
    on = f" ({suited})" if CLEAR.action in rules.actions else ""
    return world.tell(
        "{label} means {asks}{on}, and nothing qualifies in chapter {chapter} at level {level}.",
        label=label,
        asks=world.either(*rules.asks),
        on=on,
        chapter=reach.chapter,
        level=reach.level,
    )


def missing_actions(ask: Asking, steps: Steps, keywords: Sequence[str] = ()) -> list[str]:
    """The actions that these steps lack: those that the type needs, or else one to start."""
    allowed, present = actions_of(ask.world, ask.task_type), {step.action for step in steps}
    if needed := [action for action in ask.rules.needs if action in allowed]:
        return [action for action in needed if action not in present]
    if not ask.rules.min_steps or not present.isdisjoint(allowed):
        return []
    if len(allowed) < 2:
        return allowed
    pools = {action: kind_of(action).pool(ask, steps) for action in allowed}
    usable = [action for action in allowed if pools[action].names] or allowed
    work = [action for action in usable if action != TALK.action] or usable
    matching = [action for action in work if pools[action].matching(keywords)]
    # Goods make a thin story, so they come after deeds and stages.
    best = matching[:1] or [a for a in work if kind_of(a).noun != HAND_IN.noun] or work
    return [best[ask.seed // 5 % len(best)]]


def pick_objectives(situation: Situation, task_type: str, keywords: Sequence[str]) -> Terms | None:
    """Legal terms that leave room for a reward, for a type with no `type_violation`."""
    payable = _payable(situation, task_type, keywords)
    if (first := next(payable, None)) is None or keywords:
        return first

    def pays_in_full(terms: Terms) -> bool:
        is_allowed = situation.ceiling_for(terms) in situation.value_range(terms)
        return is_allowed and situation.pay(terms).is_full

    return next(filter(pays_in_full, chain([first], payable)), first)


def shop_price(world: World, terms: Terms) -> int:
    """What the wares that these terms take cost in the shops."""
    return value_of(world, (x for x in terms.handed_in if x.item_name in sold_in_shops(world)))


def _payable(situation: Situation, task_type: str, keywords: Sequence[str]) -> Iterator[Terms]:
    """Those that can pay at least what their wares cost."""
    for terms in _drafts(situation.asking(task_type), keywords):
        allowed = situation.value_range(terms)
        if allowed and allowed[-1] >= shop_price(situation.world, terms):
            yield terms


def _drafts(ask: Asking, keywords: Sequence[str]) -> Iterator[Terms]:
    """A few legal terms with no rewards: those that match the keywords, and then any."""
    giver = ask.giver.name
    for words in dict.fromkeys([tuple(keywords), ()]):
        other = next(TALK.pool(ask, ()).ranked(words, ask.seed), giver)
        for steps in islice(_options(ask, words), _OPTIONS_TRIED):
            finish_npc = other if ask.rules.other_npc or not steps else giver
            terms = Terms(ask.task_type, steps=steps, get_npc=giver, finish_npc=finish_npc)
            if finish_npc != other != giver and _has_room_to_ask_around(ask, terms):
                terms = replace(terms, steps=(Step(TALK.action, other), *steps), in_order=True)
            yield with_quest_object(ask, terms)


def _has_room_to_ask_around(ask: Asking, terms: Terms) -> bool:
    may_talk = TALK.action in actions_of(ask.world, ask.task_type)
    return may_talk and not terms.is_talk_only and len(terms.steps) < ask.rules.max_steps


def with_quest_object(ask: Asking, terms: Terms) -> Terms:
    """Gives the terms the type's own quest object, if the type needs one and they have none."""
    if terms.quest_object or not ask.rules.quest_object:
        return terms
    name = filled(ask.world, ask.rules.quest_object, terms)
    return replace(terms, quest_object=QuestObject(unlike_any_item(ask.world, name, ask.is_taken)))


def unlike_any_item(
    world: World, name: str, is_taken: Callable[[str], bool] = lambda name: False
) -> str:
    """The name, with a mark if it is a real item's or is taken."""
    marked = (f"{name[: MAX_NAME_LENGTH - 8]} #{number}" for number in itertools.count(1))
    names = chain([name], marked)
    return next(each for each in names if not (world.items.find(each) or is_taken(each)))


def filled(world: World, pattern: tuple[str, str], terms: Terms) -> str:
    """A type's title or object, with the first target of each kind in its place."""
    work = [step for step in terms.steps if step.action != TALK.action] or terms.steps
    names = {kind_of(step.action).noun: step.target for step in reversed(work)}
    names |= {"npc": terms.finish_npc, "target": work[0].target if work else terms.finish_npc}
    slots = {"stage": "", "item": ""} | names
    return world.say(world.either(*pattern), **slots)[:MAX_TITLE].strip()


def _options(ask: Asking, keywords: Sequence[str], steps: Steps = ()) -> Iterator[Steps]:
    """Whole sets of steps, best first: one for each target of the first action."""
    if not (missing := missing_actions(ask, steps, keywords)):
        if steps or not (ask.rules.actions and ask.rules.min_steps):
            yield steps
        return
    kind = kind_of(missing[0])
    for target in kind.pool(ask, steps).ranked(keywords, ask.seed):
        step = kind.suggest(ask, target, steps, keywords)
        yield from islice(_options(ask, keywords, (*steps, step)), 1)
