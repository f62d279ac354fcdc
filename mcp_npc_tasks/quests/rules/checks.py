"""Every reason why resolved terms cannot be offered, each with its fix.

A field such as steps.0.count points into the terms. One such as steps.clear means all such steps.
"""

from collections.abc import Iterator
from dataclasses import replace

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.items import value_of
from mcp_npc_tasks.objectives.kind import Asking, choose_from, count_violations
from mcp_npc_tasks.objectives.step import Step, Steps
from mcp_npc_tasks.objectives.steps import actions_of, kind_of
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.quests.rules.labels import label_violations
from mcp_npc_tasks.quests.rules.offers import (
    missing_actions,
    out_of_allowance,
    out_of_talk,
    room_left,
)
from mcp_npc_tasks.quests.rules.rewards import first_chapter, reward_names, why_no_reward
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.quests.rules.stories import story_violations
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item
from mcp_npc_tasks.world.names import unknown_name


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
    say, allowed = ask.world.say, actions_of(ask.world, ask.task_type)
    for action in missing_actions(ask, terms.steps):
        fix = choose_from(ask.world, kind_of(action).pool(ask, terms.steps).ranked((), ask.seed))
        yield Violation("missing_requirement", f"steps.{action}", ask.meaning, fix)
    for action in dict.fromkeys(step.action for step in terms.steps if step.action not in allowed):
        fix = say(f"Leave out what is to {action}.", f"请去掉 {action} 的内容。")
        yield Violation("not_for_this_type", f"steps.{action}", ask.meaning, fix)
    if len(terms.steps) > (most := ask.rules.max_steps):
        message = say(f"There are {len(terms.steps)} steps.", f"共有 {len(terms.steps)} 个步骤。")
        fix = say(f"Keep {most} at most.", f"最多保留 {most} 个。")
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
            world.say(
                f"{step.target} is a currency: a quest may pay it, but never ask for it.",
                f"{step.target}是货币：任务可以发放，但不能索要。",
            ),
            choose_from(world, kind.pool(ask, others).ranked([], ask.seed)),
        )
    elif step.target in kind.among(world):
        yield from kind.violations(ask, step, others)
    else:
        yield unknown_name(world.language, kind.noun, kind.known_to(ask), "target", step.target)
    if step.difficulty and kind is not CLEAR:
        message = world.say("Only a stage has a difficulty.", "只有关卡才有难度。")
        fix = world.say("Leave difficulty out.", "请去掉 difficulty。")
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
                    fix = world.say("Move it to rewards.", "请把它移到 rewards。")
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
        "not_a_reward": (f"{name} is of no reward type.", f"{name}不属于任何奖励类型。"),
        "rare_item": (f"{name} is too rare to be a reward.", f"{name}是稀有物品，不能作为奖励。"),
        "reward_too_early": (
            f"{name} is a reward from chapter {from_chapter} on.",
            f"{name}从第 {from_chapter} 章起才能作为奖励。",
        ),
        "not_in_shop": (f"{giver} does not sell {name}.", f"{giver}的商店里没有{name}。"),
        "item_level_too_high": (
            f"{name} is level {item.level}; this chapter goes up to {top_level}.",
            f"{name}为 {item.level} 级，本章上限为 {top_level} 级。",
        ),
        "xp_as_choice": (f"{name} cannot be a choice.", f"{name}不能作为可选奖励。"),
        "handed_in_and_given": (
            f"{name} is both handed in and given.",
            f"{name}不能既上交又作为奖励。",
        ),
    }
    return world.say(*wordings[code])


def _instead(situation: Situation, terms: Terms, item: Item) -> str:
    world = situation.world
    if item.kind is Kind.XP:
        return world.say(
            f"Move {item.name} to rewards, or leave it out.",
            f"请把{item.name}移到 rewards 中，或去掉它。",
        )
    alike = reward_names(situation, terms, item.reward_type or Kind.GOLD, [item.name], 4)
    names = ", ".join(dict.fromkeys(n for n in [*alike, world.gold.name] if n != item.name))
    if not names:
        return world.say("Leave it out of the steps.", "请把它从步骤中去掉。")
    return world.say(f"Offer instead: {names}.", f"可改为：{names}。")


def _value_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    say, value = situation.world.say, reward_value(situation.world, terms)
    if not situation.pay(terms).is_enough:
        yield out_of_allowance(situation, terms)
        return
    if value in (allowed := situation.value_range(terms)):
        return
    low, high = allowed.start, allowed.stop - 1
    message = say(f"The rewards are worth {value}.", f"奖励总价值为 {value}。")
    fix = say(f"Make them worth {low} to {high}.", f"总价值应在 {low} 到 {high} 之间。")
    if value < low:
        code = "under_budget"
    else:
        code = "over_budget" if value > situation.ceiling_for(terms) else "daily_value_limit"
    pay = situation.pay(terms)
    if pay.shared_win or pay.errand_room is not None or high < situation.ceiling_for(terms):
        message += say(" ", "") + (room_left(situation, terms) or "")
    if not allowed:
        fix = say(
            "Wait for the next UTC day, or ask another NPC.", "请等到下一个 UTC 日，或换一名 NPC。"
        )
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
            world.say(
                f"{name} is {xp} of a total of {value}.", f"总价值 {value} 中{name}占 {xp}。"
            ),
            world.say(
                f"At that total, {name} must be {least} to {most}.",
                f"在此总价值下，{name}应在 {least} 到 {most} 之间。",
            ),
        )
