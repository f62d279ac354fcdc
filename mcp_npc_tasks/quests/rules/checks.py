"""Every reason why resolved terms cannot be offered, each with its fix.

A field such as steps.0.count points into the terms. One such as steps.clear means all such steps.
"""

from collections.abc import Iterator

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.items import value_of
from mcp_npc_tasks.objectives.kind import Asking, choose_from, count_violations
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.quests.rules.budget import xp_range
from mcp_npc_tasks.quests.rules.offers import needed_actions, other_npcs
from mcp_npc_tasks.quests.rules.rewards import reward_names, why_no_reward
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item, World
from mcp_npc_tasks.world.names import unknown_name


def violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    ask = situation.asking(terms.task_type)
    yield from title_violations(situation.world, terms.title)
    yield from _npc_violations(ask, terms)
    yield from _shape_violations(ask, terms)
    yield from _step_violations(ask, terms)
    yield from _reward_violations(situation, terms)
    yield from _value_violations(situation, terms)
    yield from _xp_violations(situation, terms)


def title_violations(world: World, title: str) -> Iterator[Violation]:
    if not title.strip():
        yield Violation(
            "empty_title",
            "title",
            world.say("The title is empty.", "标题为空。"),
            world.say("Name the quest in a few words.", "用几个字为任务命名。"),
        )


def _npc_violations(ask: Asking, terms: Terms) -> Iterator[Violation]:
    world, others = ask.world, other_npcs(ask.world, ask.giver)
    for key, name in (("get_npc", terms.get_npc), ("finish_npc", terms.finish_npc)):
        if name == ask.giver.name:
            if key == "finish_npc" and ask.rules.other_npc:
                fix = choose_from(world, others.ranked((), ask.seed))
                yield Violation("needs_another_npc", key, ask.meaning, fix)
        elif name not in world.npcs:
            yield unknown_name(world.language, "npc", world.npcs, key, name)
        elif name not in others.names:
            message = world.say(f"{name} takes no part in quests.", f"{name}不参与任务。")
            fix = choose_from(world, others.ranked((), ask.seed))
            yield Violation("npc_not_available", key, message, fix)


def _shape_violations(ask: Asking, terms: Terms) -> Iterator[Violation]:
    """A type has the steps that it needs, and none that it does not allow."""
    sent = list(dict.fromkeys(step.action for step in terms.steps))
    for action in needed_actions(ask, terms.steps):
        if action not in sent:
            choices = kind_of(action).pool(ask, terms.steps).ranked((), ask.seed)
            fix = choose_from(ask.world, choices)
            yield Violation("missing_requirement", f"steps.{action}", ask.meaning, fix)
    for action in sent:
        if action not in ask.rules.actions:
            fix = ask.world.say("Leave these out.", "请去掉这些内容。")
            yield Violation("not_for_this_type", f"steps.{action}", ask.meaning, fix)


def _step_violations(ask: Asking, terms: Terms) -> Iterator[Violation]:
    for index, step in enumerate(terms.steps):
        if step.action in ask.rules.actions:
            kind = kind_of(step.action)
            is_known = step.target in kind.among(ask.world)
            found = (
                kind.violations(ask, step, terms.steps)
                if is_known
                else kind.faults(ask.world, step)
            )
            yield from (fault.under(f"steps.{index}") for fault in found)
    for action in ask.rules.actions:
        found = kind_of(action).joint_violations(ask, terms.steps_to(action))
        yield from (fault.under(f"steps.{action}") for fault in found)


def _reward_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    world, shop = situation.world, frozenset(situation.giver.shop)
    handed_in = {line.item_name for line in terms.handed_in}
    for index, line in enumerate(terms.rewards):
        path, name = f"rewards.{index}", line.item_name
        if (item := world.items.get(name)) is None:
            yield unknown_name(world.language, "item", world.items, f"{path}.item_name", name)
            continue
        code = why_no_reward(world, shop, situation.reach.chapter, item)
        if code := code or ("handed_in_and_given" if name in handed_in else None):
            message, fix = _explain(situation, item, code), _instead(situation, terms, item)
            yield Violation(code, f"{path}.item_name", message, fix)
        yield from (
            v.under(path) for v in count_violations(world, name, line.count, item.count_limit)
        )


def _explain(situation: Situation, item: Item, code: str) -> str:
    world, name, giver = situation.world, item.name, situation.giver.name
    from_chapter = world.settings.rewards.from_chapter.get(item.kind.reward_type or item.kind)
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
        "handed_in_and_given": (
            f"{name} is both handed in and given.",
            f"{name}不能既上交又作为奖励。",
        ),
    }
    return world.say(*wordings[code])


def _instead(situation: Situation, terms: Terms, item: Item) -> str:
    world = situation.world
    alike = reward_names(situation, terms, item.kind.reward_type or Kind.GOLD, [item.name], 4)
    names = ", ".join(dict.fromkeys([*alike, world.gold.name]))
    return world.say(f"Offer instead: {names}.", f"可改为：{names}。")


def _value_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    say, value = situation.world.say, value_of(situation.world, terms.rewards)
    if value in (allowed := situation.value_range(terms)):
        return
    low, high = allowed.start, allowed.stop - 1
    message = say(f"The rewards are worth {value}.", f"奖励总价值为 {value}。")
    fix = say(f"Make them worth {low} to {high}.", f"总价值应在 {low} 到 {high} 之间。")
    if value < low:
        code = "under_budget"
    else:
        code = "over_budget" if value > situation.ceiling_for(terms) else "daily_value_limit"
    if high < situation.ceiling_for(terms):
        left = situation.allowance.value
        message += say(
            f" This NPC may grant {left} more today, net of what is handed in.",
            f"扣除上交物品后，该 NPC 今日还能发放 {left}。",
        )
    if not allowed:
        fix = say(
            "Wait for the next UTC day, or ask another NPC.", "请等到下一个 UTC 日，或换一名 NPC。"
        )
    yield Violation(code, "rewards", message, fix)


def _xp_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    world, name = situation.world, situation.world.xp.name
    value = value_of(world, terms.rewards)
    xp = value_of(world, (line for line in terms.rewards if line.item_name == name))
    least, most = xp_range(world, terms.task_type, value)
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
