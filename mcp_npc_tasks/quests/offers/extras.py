"""What a quest may have beside its steps and pay: order, an object, a deadline, a past, choices."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.offers.available import unlike_any_item, with_quest_object
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import MAX_CHOICES, Terms
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.kind import Asking, choose_from
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.names import nearest
from mcp_npc_tasks.world.ruleset.model import Ruleset
from mcp_npc_tasks.world.ruleset.routes import haunts, least_travel

STORY_FIELDS = ("in_order", "quest_object", "deadline_minutes", "follows", "reward_choices")


def unusable_fields(situation: Situation, terms: Terms) -> list[str]:
    """The fields that are set, and that this world or this player has no way to honour."""
    world = situation.world
    usable = {"deadline_minutes": bool(situation.clock), "reward_choices": world.has_choices}
    sent = (key for key in STORY_FIELDS if getattr(terms, key))
    return [key for key in sent if not (world.takes_steps and usable.get(key, True))]


def story_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    world, tell, unusable = situation.world, situation.world.tell, unusable_fields(situation, terms)
    for key in unusable:
        message = tell("This world's quests cannot have {key}.", key=key)
        if key == "deadline_minutes" and world.takes_steps:
            message = tell("The game has not reported game_minutes, so no clock runs.")
        fix = tell("Leave it out, and promise nothing of the kind.")
        yield Violation("not_in_this_world", key, message, fix)
    terms = without(terms, unusable)
    yield from _object_violations(situation.asking(terms.task_type), terms)
    if 0 < terms.deadline_minutes < (least := least_minutes(situation, terms)):
        yield Violation(
            "deadline_too_short",
            "deadline_minutes",
            tell("This takes {least} minutes at the least.", least=least),
            tell("Allow {least} or more, or set no deadline.", least=least),
        )
    if terms.follows and terms.follows not in situation.finished:
        yield Violation(
            "follows_unfinished",
            "follows",
            tell("The player has finished no quest {follows!r}.", follows=terms.follows),
            tell("Use the task_id of a completed one from list_tasks."),
        )
    if len(terms.reward_choices) == 1:
        yield Violation(
            "too_few_choices",
            "reward_choices",
            tell("One item is no choice."),
            tell("Offer 2 to {max_choices} different items.", max_choices=MAX_CHOICES),
        )


def _object_violations(ask: Asking, terms: Terms) -> Iterator[Violation]:
    world, tell, thing = ask.world, ask.world.tell, terms.quest_object
    if thing is None:
        if ask.rules.quest_object:
            fix = tell("Send quest_object with a name of your own.")
            yield Violation("missing_requirement", "quest_object", ask.meaning, fix)
        return
    if not _is_a_name(thing.name):
        message = tell("The quest object has no readable name.")
        yield Violation("empty_name", "quest_object.name", message, tell("Name it."))
    elif item := world.items.find(thing.name):
        yield Violation(
            "real_item",
            "quest_object.name",
            tell("{item} is a real item.", item=item.name),
            tell("Give it another name, or use a hand_in step."),
        )
    elif ask.is_taken(thing.name):
        yield Violation(
            "object_taken",
            "quest_object.name",
            tell("{thing} belongs to another quest.", thing=thing.name),
            tell("There is only one. Name another thing."),
        )
    if thing.found_at and thing.found_at not in (targets := [step.target for step in terms.steps]):
        yield Violation(
            "found_at_no_step",
            "quest_object.found_at",
            tell("No step has the target {found_at!r}.", found_at=thing.found_at),
            choose_from(world, targets)
            if targets
            else tell("Add that step, or leave found_at out."),
        )


def _is_a_name(text: str) -> bool:
    return text.isprintable() and any(map(str.isalnum, text))


def least_minutes(situation: Situation, terms: Terms) -> int:
    """A time that nobody can beat on the table's clock. Only the game knows its own."""
    world, ask = situation.world, situation.asking(terms.task_type)
    if situation.clock != "table" or world.ruleset is None:
        return 0
    known = [step for step in terms.steps if step.target in kind_of(step.action).among(world)]
    # One attempt may serve several steps, but never two stages.
    stages = [step.target for step in known if step.action == CLEAR.action]
    clears = len(stages if terms.in_order else set(stages))
    attempts = max([clears, *(kind_of(s.action).attempts_needed(ask, s) for s in known)])
    walk = _least_walk(world.ruleset, situation.giver.name, terms) if situation.walks else 0
    return attempts * world.ruleset.attempts.minutes + walk


def _least_walk(rules: Ruleset, giver: str, terms: Terms) -> int:
    """From the giver to the receiver, by way of the stage or NPC that is the longest detour."""
    start, end = haunts(rules, giver), haunts(rules, terms.finish_npc)
    places = (rules.stage_places.get(step.target) for step in terms.steps_to(CLEAR.action))
    stops = [{place} for place in places if place]
    stops += [haunts(rules, step.target) for step in terms.steps_to(TALK.action)]
    detours = (least_travel(rules, start, at) + least_travel(rules, at, end) for at in stops)
    return max([least_travel(rules, start, end), *detours])


def without(terms: Terms, fields: Iterable[str]) -> Terms:
    blank = Terms(terms.task_type)
    return replace(terms, **{key: getattr(blank, key) for key in fields})


def mended_story(situation: Situation, terms: Terms) -> Terms:
    """The nearest story that passes, for terms whose steps and NPCs do. Rewards come later."""
    ask, terms = (
        situation.asking(terms.task_type),
        without(terms, unusable_fields(situation, terms)),
    )
    thing, targets = terms.quest_object, [step.target for step in terms.steps]
    if thing and _is_a_name(thing.name):
        found_at = thing.found_at
        if found_at and found_at not in targets:
            found_at = (nearest(found_at, targets, 1) or targets or [""])[-1]
        thing = replace(
            thing, name=unlike_any_item(ask.world, thing.name, ask.is_taken), found_at=found_at
        )
    else:
        thing = None
    least = least_minutes(situation, terms)
    terms = replace(
        terms,
        in_order=terms.in_order and len(terms.steps) > 1,
        quest_object=thing,
        # Twice the least, which leaves time for a closed road or a failure.
        deadline_minutes=2 * least
        if 0 < terms.deadline_minutes < least
        else terms.deadline_minutes,
        follows=terms.follows if terms.follows in situation.finished else "",
    )
    return with_quest_object(ask, terms)
