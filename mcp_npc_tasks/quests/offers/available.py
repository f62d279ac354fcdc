"""Which quests this NPC can offer this player, and with which steps."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, islice

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.offers.casting import castings, is_about, mark, open_wants, wants_of
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import MAX_TITLE, Terms
from mcp_npc_tasks.quests.words.speech import plain_name, spoken
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import sold_in_shops, value_of
from mcp_npc_tasks.steps.kind import Asking
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.steps.registry import actions_of, kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, Npc, World, per_world
from mcp_npc_tasks.world.step import Step, Steps
from mcp_npc_tasks.world.wants import Want
from mcp_npc_tasks.world.written import QuestObject

_OPTIONS_TRIED = 8  # of a last resort
_CASTINGS_TRIED = 3  # of any other want
_LEAST_ROUND = 3  # offers, before a type comes round again


def possible_types(situation: Situation) -> list[str]:
    return [key for key in situation.world.enabled_types if not why_impossible(situation, key)]


def suggested_types(situation: Situation) -> list[str]:
    """The possible types that fit this NPC or, failing those, any that are possible."""
    giver, usual = situation.giver, situation.world.settings.roles[situation.giver.role]
    fitting = dict.fromkeys([*giver.task_types, *usual, *_own_types(situation)])
    if types := [t for t in fitting if not why_impossible(situation, t)]:
        return types
    # To be asked only to stay and talk is no work, so it is suggested when nothing else is.
    types, is_alone = possible_types(situation), not TALK.pool(situation.asking(""), ()).names
    return [t for t in types if not is_alone or situation.asking(t).rules.actions] or types


def _own_types(situation: Situation) -> list[str]:
    """Those of the open wants that the pack itself gives this NPC."""
    world, closed = situation.world, situation.past.closed
    wants = wants_of(world, situation.giver).items()
    own = (want for id, want in wants if id in world.wants.own and id not in closed)
    return list(dict.fromkeys(key for want in own for key in want.types))


def next_type(situation: Situation, suggested: Sequence[str]) -> str:
    """The types take turns. Others join those that the pack wrote for only if those are few."""
    own = [key for key in _own_types(situation) if key in suggested]
    others = [key for key in suggested if key not in own]
    extra = min(len(others), max(0, _LEAST_ROUND - len(own)))
    rounds, at = divmod(situation.past.turn, len(own) + extra)
    return own[at] if at < len(own) else others[(rounds * extra + at - len(own)) % len(others)]


def why_impossible(situation: Situation, task_type: str) -> Violation | None:
    """Why no quest of this type can be drafted now, if none can."""
    is_open = task_type in situation.world.enabled_types and not limit_reached(situation, task_type)
    if is_open and any(_payable(situation, _any_drafts(situation, task_type))):
        return None
    return type_violation(situation, task_type) or type_out_of_allowance(situation, task_type)


def type_out_of_allowance(situation: Situation, task_type: str) -> Violation:
    """For a type whose every option is beyond today's limits."""
    drafts = _any_drafts(situation, task_type)
    terms = max(drafts, key=lambda each: situation.pay(each).is_enough, default=Terms(task_type))
    if situation.pay(terms).is_full and not situation.pay(terms).most:
        message = situation.world.tell("Such work is worth nothing in this world.")
        fix = situation.world.tell("Choose one of possible_types.")
        return Violation("impossible_type", "task_type", message, fix)
    return (
        out_of_talk(situation)
        if situation.is_out_of_talk(terms)
        else out_of_allowance(situation, terms)
    )


def type_violation(situation: Situation, task_type: str) -> Violation | None:
    """What rules a type out, whatever the terms and whatever they are worth."""
    tell = situation.world.tell
    if reason := _missing_content(situation, task_type):
        fix = tell("Choose one of possible_types.")
        return Violation("impossible_type", "task_type", reason, fix)
    return limit_reached(situation, task_type)


def out_of_allowance(situation: Situation, terms: Terms) -> Violation:
    """For terms whose pay other promises or today's limits leave too little of."""
    tell, left, giver = situation.world.tell, situation.allowance.value, situation.giver.name
    pay, message = situation.pay(terms), room_left(situation, terms) or ""
    if pay.shared_win and not pay.is_enough:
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


def _missing_content(situation: Situation, task_type: str) -> str | None:
    """What the world lacks for a quest of this type, in words."""
    ask = situation.asking(task_type)
    world, rules, reach, giver = ask.world, ask.rules, ask.reach, ask.giver.name
    label = world.task_types.label(ask.task_type)
    if ask.task_type not in world.enabled_types:
        return world.tell("This world has no {label} quests.", label=label)
    if rules.other_npc and not TALK.pool(ask, ()).names:
        return world.tell("There is no other NPC to talk to.")
    if rules.own_stage and ask.giver.spar_stage is None:
        return world.tell("{giver} has no sparring stage.", giver=giver)
    if any(_any_drafts(situation, task_type)):
        return None
    shopless = replace(situation, giver=replace(ask.giver, shop=()))
    if ask.giver.shop and any(_any_drafts(shopless, task_type)):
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
    pools = {action: kind_of(action).pool(ask, steps) for action in allowed}
    return sorted(allowed, key=lambda a: (not pools[a].matching(keywords), not pools[a].names))[:1]


def pick_objectives(situation: Situation, task_type: str, keywords: Sequence[str]) -> Terms | None:
    """Legal terms that leave room for a reward, for a type with no `type_violation`.

    They are cast for the want that the keywords call for, or else for the one least heard."""
    ask, wants = situation.asking(task_type), [want for _, want in open_wants(situation, task_type)]
    kinds = map(kind_of, [*actions_of(ask.world, task_type), TALK.action])
    named = {kind.noun for kind in kinds if keywords and kind.pool(ask, ()).matching(keywords)}
    # A last resort takes whatever the keywords name, where another want might pass it over.
    wants.sort(
        key=lambda want: (
            not is_about(want, keywords),
            bool(named and want.types),
            bool(named) and named.isdisjoint(want.roles),
        )
    )
    every = chain(_drafts(situation, task_type, wants, keywords), _any_drafts(situation, task_type))
    if keywords:
        return next(_payable(situation, every), None)

    def is_new(terms: Terms) -> bool:
        return mark(terms) not in situation.past.declined

    # Work that was done lately, or is in hand, pays less.
    fresh = _drafts(situation, task_type, wants, (), situation.claims.targets)
    tried = islice(_payable(situation, filter(is_new, fresh)), _CASTINGS_TRIED)
    return _first_that(lambda terms: situation.pay(terms).is_full, tried) or _first_that(
        is_new, _payable(situation, every)
    )


def _first_that(is_best: Callable[[Terms], bool], drafts: Iterator[Terms]) -> Terms | None:
    """The first that is best, or else the first."""
    first = next(drafts, None)
    return first and next(filter(is_best, chain([first], drafts)), first)


def shop_price(world: World, terms: Terms) -> int:
    """What the wares that these terms take cost in the shops."""
    return value_of(world, (x for x in terms.handed_in if x.item_name in sold_in_shops(world)))


def _payable(situation: Situation, drafts: Iterable[Terms]) -> Iterator[Terms]:
    """Those that can pay something, and at least what their wares cost."""
    for terms in drafts:
        allowed = situation.value_range(terms)
        if allowed and allowed[-1] >= max(1, shop_price(situation.world, terms)):
            yield terms


def _any_drafts(situation: Situation, task_type: str) -> Iterator[Terms]:
    """The last resorts come first, since they are the quickest to cast."""
    world, giver = situation.world, situation.giver
    if plainest := _plainest(world, giver, situation.reach, situation.hosted, task_type):
        yield with_quest_object(situation.asking(task_type), plainest)
    wants = (want for _, want in open_wants(situation, task_type))
    yield from _drafts(situation, task_type, sorted(wants, key=lambda want: bool(want.types)), ())


@per_world
def _plainest(world: World, giver: Npc, reach: Reach, hosted: bool, task_type: str) -> Terms | None:
    """A last resort that suits any player, so that seeing what is possible seldom casts."""
    anyone = Situation(world, giver, reach, 0, hosted=hosted)
    wants = (want for _, want in open_wants(anyone, task_type) if not want.types)
    return next((terms for want in wants for terms in castings(anyone, task_type, want)), None)


def _drafts(
    situation: Situation,
    task_type: str,
    wants: Iterable[Want],
    keywords: Sequence[str],
    but: Set[str] = frozenset(),
) -> Iterator[Terms]:
    """A few legal terms with no rewards, for each want in turn."""
    ask = situation.asking(task_type)
    for want in wants:
        tried = _CASTINGS_TRIED if want.types else _OPTIONS_TRIED
        for terms in islice(castings(situation, task_type, want, keywords, but), tried):
            if not (terms.quest_object and _is_in_use(ask, terms.quest_object.name)):
                yield with_quest_object(ask, terms)


def _is_in_use(ask: Asking, name: str) -> bool:
    return ask.is_taken(name) or bool(ask.world.items.find(name))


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
    slots = {"stage": "", "item": ""} | {key: plain_name(world, own) for key, own in names.items()}
    if names["target"] in world.targets:
        slots["target"] = spoken(world, names["target"], "target")
    return world.say(world.either(*pattern), **slots)[:MAX_TITLE].strip()
