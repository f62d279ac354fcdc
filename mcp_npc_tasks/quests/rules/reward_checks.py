"""Checks on what a quest promises."""

from collections.abc import Iterator

from mcp_npc_tasks.calls.lookups import unknown_name
from mcp_npc_tasks.calls.replies import Violation
from mcp_npc_tasks.quests.rules.budget import xp_range
from mcp_npc_tasks.quests.rules.line_checks import count_violations
from mcp_npc_tasks.quests.rules.offers import reward_names
from mcp_npc_tasks.quests.rules.situation import Situation, reward_barrier
from mcp_npc_tasks.quests.rules.terms import Terms, normalised, summed, value_of
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item


def reward_violations(situation: Situation, sent: Terms) -> Iterator[Violation]:
    world, giver = situation.world, situation.giver
    terms, shop = normalised(world, giver, sent), frozenset(giver.shop)
    handed_in = {line.item_name for line in terms.finish_submit_items}
    for index, line in summed(world, sent.rewards).items():
        field = f"rewards.{index}"
        item = world.items.get(line.item_name)
        if item is None:
            yield unknown_name(world, "item", world.items, f"{field}.item_name", line.item_name)
            continue
        code = reward_barrier(world, shop, situation.reach.chapter, item)
        if code := code or ("handed_in_and_given" if item.name in handed_in else None):
            message, fix = _explain(situation, item, code), _instead(situation, terms, item)
            yield Violation(code, f"{field}.item_name", message, fix)
        yield from count_violations(world, item, line.count, field)
    yield from _value_violations(situation, terms)
    yield from _xp_violations(situation, terms)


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
