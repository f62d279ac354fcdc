"""Every reason why resolved terms cannot be offered, each with its fix.

A field such as steps.0.count points into the terms. One such as steps.clear means all such steps.
"""

from collections.abc import Iterator
from dataclasses import replace

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.offers.available import (
    missing_actions,
    out_of_allowance,
    out_of_talk,
    room_left,
)
from mcp_npc_tasks.quests.offers.extras import story_violations
from mcp_npc_tasks.quests.offers.rewards import first_chapter, reward_names, why_no_reward
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.quests.words.labels import label_violations
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import value_of
from mcp_npc_tasks.steps.kind import Asking, choose_from, count_violations
from mcp_npc_tasks.steps.registry import actions_of, kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item
from mcp_npc_tasks.world.names import unknown_name
from mcp_npc_tasks.world.step import Step, Steps


def violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    ask = situation.asking(terms.task_type)
    yield from label_violations(situation.world, terms)
    yield from _npc_violations(ask, terms)
    yield from _shape_violations(ask, terms)
    yield from _step_violations(ask, terms)
    yield from story_violations(situation, terms)
    yield from _reward_violations(situation, terms)
    if situation.is_out_of_talk(terms):
        yield out_of_talk(situation)
    elif _can_be_priced(ask, terms):
        yield from _value_violations(situation, terms)
        yield from _xp_violations(situation, terms)


def _can_be_priced(ask: Asking, terms: Terms) -> bool:
    """Pay follows the steps, so no range can be told while one is missing or unknown."""
    known = (step.target in kind_of(step.action).among(ask.world) for step in terms.steps)
    return all(known) and not missing_actions(ask, terms.steps)


def _npc_violations(ask: Asking, terms: Terms) -> Iterator[Violation]:
    for key, name in (("get_npc", terms.get_npc), ("finish_npc", terms.finish_npc)):
        yield from (replace(v, field=key) for v in _one_step(ask, Step(TALK.action, name), ()))
    if ask.rules.other_npc and terms.finish_npc == ask.giver.name:
        fix = choose_from(ask.world, TALK.pool(ask, ()).ranked((), ask.seed))
        yield Violation("needs_another_npc", "finish_npc", ask.meaning, fix)


def _shape_violations(ask: Asking, terms: Terms) -> Iterator[Violation]:
    """A type has the steps that it needs, and none that it does not allow."""
    tell, allowed = ask.world.tell, actions_of(ask.world, ask.task_type)
    for action in missing_actions(ask, terms.steps):
        fix = choose_from(ask.world, kind_of(action).pool(ask, terms.steps).ranked((), ask.seed))
        yield Violation("missing_requirement", f"steps.{action}", ask.meaning, fix)
    for action in dict.fromkeys(step.action for step in terms.steps if step.action not in allowed):
        fix = tell("Leave out what is to {action}.", action=action)
        yield Violation("not_for_this_type", f"steps.{action}", ask.meaning, fix)
    if len(terms.steps) > (most := ask.rules.max_steps):
        message = tell("There are {count} steps.", count=len(terms.steps))
        fix = tell("Keep {most} at most.", most=most)
        yield Violation("too_many_steps", "steps", message, fix)


def _step_violations(ask: Asking, terms: Terms) -> Iterator[Violation]:
    allowed = actions_of(ask.world, ask.task_type)
    for index, step in enumerate(terms.steps):
        if step.action in allowed:
            yield from (v.under(f"steps.{index}") for v in _one_step(ask, step, terms.steps))
    for action in allowed:
        found = kind_of(action).joint_violations(ask, terms.steps_to(action))
        yield from (fault.under(f"steps.{action}") for fault in found)


def _one_step(ask: Asking, step: Step, others: Steps) -> Iterator[Violation]:
    world, kind = ask.world, kind_of(step.action)
    if kind.noun == "item" and any(step.target == x.name for x in world.currencies.values()):
        yield Violation(
            "wrong_item_kind",
            "target",
            world.tell(
                "{target} is a currency: a quest may pay it, but never ask for it.",
                target=step.target,
            ),
            choose_from(world, kind.pool(ask, others).ranked([], ask.seed)),
        )
    elif step.target in kind.among(world):
        yield from kind.violations(ask, step, others)
    else:
        yield unknown_name(world.language, kind.noun, kind.known_to(ask), "target", step.target)
    if step.difficulty and kind is not CLEAR:
        message = world.tell("Only a stage has a difficulty.")
        fix = world.tell("Leave difficulty out.")
        yield Violation("difficulty_not_supported", "difficulty", message, fix)


def _reward_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    world, shop = situation.world, frozenset(situation.giver.shop)
    barred = dict.fromkeys((line.item_name for line in terms.handed_in), "handed_in_and_given")
    for key, lines in (("rewards", terms.rewards), ("reward_choices", terms.reward_choices)):
        for index, line in enumerate(lines):
            path, name = f"{key}.{index}", line.item_name
            if (item := world.items.get(name)) is None:
                yield unknown_name(world.language, "item", world.items, f"{path}.item_name", name)
                continue
            if code := why_no_reward(world, shop, situation.reach.chapter, item) or barred.get(
                name
            ):
                message, fix = _explain(situation, item, code), _instead(situation, terms, item)
                if code == "xp_as_choice":
                    fix = world.tell("Move it to rewards.")
                yield Violation(code, f"{path}.item_name", message, fix)
            yield from (
                v.under(path) for v in count_violations(world, name, line.count, item.count_limit)
            )
        barred[world.xp.name] = "xp_as_choice"  # its share of the value must not hang on the choice


def _explain(situation: Situation, item: Item, code: str) -> str:
    world, name, giver = situation.world, item.name, situation.giver.name
    from_chapter = first_chapter(world, item.reward_type)
    top_level = world.chapter(situation.reach.chapter).max_level
    wordings = {
        "not_a_reward": world.tell("{name} is of no reward type.", name=name),
        "rare_item": world.tell("{name} is too rare to be a reward.", name=name),
        "reward_too_early": world.tell(
            "{name} is a reward from chapter {from_chapter} on.",
            name=name,
            from_chapter=from_chapter,
        ),
        "not_in_shop": world.tell("{giver} does not sell {name}.", giver=giver, name=name),
        "item_level_too_high": world.tell(
            "{name} is level {level}; this chapter goes up to {top_level}.",
            name=name,
            level=item.level,
            top_level=top_level,
        ),
        "xp_as_choice": world.tell("{name} cannot be a choice.", name=name),
        "handed_in_and_given": world.tell("{name} is both handed in and given.", name=name),
    }
    return wordings[code]


def _instead(situation: Situation, terms: Terms, item: Item) -> str:
    world = situation.world
    if item.kind is Kind.XP:
        return world.tell("Move {item} to rewards, or leave it out.", item=item.name)
    alike = reward_names(situation, terms, item.reward_type or Kind.GOLD, [item.name], 4)
    names = ", ".join(dict.fromkeys(n for n in [*alike, world.gold.name] if n != item.name))
    if not names:
        return world.tell("Leave it out of the steps.")
    return world.tell("Offer instead: {names}.", names=names)


def _value_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    tell, value = situation.world.tell, reward_value(situation.world, terms)
    if not situation.pay(terms).is_enough:
        yield out_of_allowance(situation, terms)
        return
    if value in (allowed := situation.value_range(terms)):
        return
    low, high = allowed.start, allowed.stop - 1
    message = tell("The rewards are worth {value}.", value=value)
    fix = tell("Make them worth {low} to {high}.", low=low, high=high)
    if value < low:
        code = "under_budget"
    else:
        code = "over_budget" if value > situation.ceiling_for(terms) else "daily_value_limit"
    pay = situation.pay(terms)
    if pay.shared_win or pay.errand_room is not None or high < situation.ceiling_for(terms):
        message += situation.world.language.gap + (room_left(situation, terms) or "")
    if not allowed:
        fix = tell("Wait for the next UTC day, or ask another NPC.")
    yield Violation(code, "rewards", message, fix)


def _xp_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    world, name = situation.world, situation.world.xp.name
    value = reward_value(world, terms)
    xp = value_of(world, (line for line in terms.rewards if line.item_name == name))
    least, most = situation.xp_range(terms, value)
    if not least <= xp <= most:
        yield Violation(
            "too_little_xp" if xp < least else "too_much_xp",
            "rewards",
            world.tell("{name} is {xp} of a total of {value}.", name=name, xp=xp, value=value),
            world.tell(
                "At that total, {name} must be {least} to {most}.",
                name=name,
                least=least,
                most=most,
            ),
        )
