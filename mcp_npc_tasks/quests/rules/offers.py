"""What this NPC can offer this player: which types, with which requirements and rewards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mcp_npc_tasks.calls.replies import Violation
from mcp_npc_tasks.players.objectives import ItemLine, Requirement
from mcp_npc_tasks.quests.rules.budget import base, item_value_cap, xp_range
from mcp_npc_tasks.quests.rules.catalog import catalog_of
from mcp_npc_tasks.quests.rules.shapes import SHAPES, SUBMIT
from mcp_npc_tasks.quests.rules.situation import Situation, open_difficulties
from mcp_npc_tasks.quests.rules.terms import Lines, Terms
from mcp_npc_tasks.world.kinds import Kind, TaskType
from mcp_npc_tasks.world.model import Item

LIMIT_CODES = ("too_many_active_quests", "daily_talk_limit", "daily_value_limit")
_OPTIONS_TRIED = 8


def possible_types(situation: Situation) -> list[TaskType]:
    return [task_type for task_type in TaskType if obstacle(situation, task_type) is None]


def suggested_types(situation: Situation) -> list[TaskType]:
    """The possible types that fit this NPC or, failing those, any that are possible."""
    giver = situation.giver
    fitting = dict.fromkeys([*giver.task_types, *situation.world.settings.roles[giver.role]])
    return [t for t in fitting if obstacle(situation, t) is None] or possible_types(situation)


def obstacle(situation: Situation, task_type: TaskType) -> Violation | None:
    """Why no quest of this type can be drafted now."""
    if barred := barrier(situation, task_type):
        return barred
    if situation.allowance.value is None or pick_objectives(situation, task_type, ()):
        return None
    return out_of_allowance(situation)


def out_of_allowance(situation: Situation) -> Violation:
    left = situation.allowance.value
    return _limit(
        situation,
        "daily_value_limit",
        f"{situation.giver.name} may grant only {left} more in value today.",
        f"{situation.giver.name}今日只能再发放价值 {left} 的奖励。",
    )


def barrier(situation: Situation, task_type: TaskType) -> Violation | None:
    """An obstacle that no choice of terms gets round."""
    if reason := _lack(situation, task_type):
        fix = situation.world.say("Choose one of possible_types.", "请从 possible_types 中选择。")
        return Violation("impossible_type", "task_type", situation.world.say(*reason), fix)
    return limit_reached(situation, task_type)


def limit_reached(situation: Situation, task_type: TaskType) -> Violation | None:
    world, allowance, giver = situation.world, situation.allowance, situation.giver.name
    if allowance.active_quests == 0:
        most = world.settings.limits.active_quests
        return Violation(
            "too_many_active_quests",
            "task_type",
            world.say(
                f"The player may hold {most} quests at most.", f"玩家最多同时持有 {most} 个任务。"
            ),
            world.say("They must finish or abandon one first.", "请先完成或放弃一个任务。"),
        )
    if allowance.talk_quests == 0 and SHAPES[task_type].talk_only:
        return _limit(
            situation,
            "daily_talk_limit",
            f"{giver} has given all of today's talk-only quests.",
            f"{giver}今日的纯对话任务已发完。",
        )
    return None


def _limit(situation: Situation, code: str, english: str, chinese: str) -> Violation:
    say = situation.world.say
    fix = say(
        "Offer another type, or wait for the next UTC day.", "请改用其他类型，或等到下一个 UTC 日。"
    )
    return Violation(code, "task_type", say(english, chinese), fix)


def _lack(situation: Situation, task_type: TaskType) -> tuple[str, str] | None:
    world, giver, reach = situation.world, situation.giver, situation.reach
    shape, catalog, label = SHAPES[task_type], catalog_of(world), world.task_types.label(task_type)
    if not world.settings.task_types[task_type].enabled:
        return f"This world has no {label} quests.", f"这个世界没有{label}任务。"
    if task_type is TaskType.DELIVER_MESSAGE and not catalog.npcs(giver).names:
        return "There is no other NPC to talk to.", "没有其他可以交谈的 NPC。"
    if task_type is TaskType.SPAR and giver.spar_stage is None:
        return f"{giver.name} has no sparring stage.", f"{giver.name}没有切磋关卡。"
    if shape.stage and not catalog.stage_pool(giver, reach, task_type).names:
        suited = world.difficulties.label_all(world.settings.task_types[task_type].difficulties)
        return (
            f"{label} means {shape.asks[0]} ({'/'.join(suited)}), and no such stage is open "
            f"in chapter {reach.chapter} at level {reach.level}.",
            f"{label}任务要求{shape.asks[1]}（{'/'.join(suited)}），"
            f"但第 {reach.chapter} 章、{reach.level} 级时没有这样的关卡。",
        )
    if shape.items and not catalog.wanted_items(task_type, reach.chapter).names:
        return (
            f"{label} means {shape.asks[0]}, and no item qualifies in chapter {reach.chapter}.",
            f"{label}任务要求{shape.asks[1]}，但第 {reach.chapter} 章没有符合条件的物品。",
        )
    return None


def most_wanted(situation: Situation, task_type: TaskType, item: Item) -> int:
    """The highest count that a quest may ask for of this item alone."""
    cap = item_value_cap(situation.world, task_type, situation.reach.chapter)
    affordable = item.max_count if cap is None or not item.price else cap // item.price
    return min(affordable, 1 if SHAPES[task_type].single else item.max_count)


def with_items(terms: Terms, lines: Lines) -> Terms:
    """Puts the lines in the list that the type uses."""
    if SHAPES[terms.task_type].items == SUBMIT:
        return replace(terms, finish_submit_items=lines, finish_contain_items=())
    return replace(terms, finish_submit_items=(), finish_contain_items=lines)


def pick_objectives(
    situation: Situation, task_type: TaskType, keywords: Sequence[str]
) -> Terms | None:
    """Legal requirements that leave room for a reward, for a type with no barrier."""
    for words in dict.fromkeys([tuple(keywords), ()]):
        for terms in islice(_objectives(situation, task_type, words), _OPTIONS_TRIED):
            if situation.value_range(terms):
                return terms
    return None


def _objectives(
    situation: Situation, task_type: TaskType, keywords: Sequence[str]
) -> Iterator[Terms]:
    world, giver, reach, seed = situation.world, situation.giver, situation.reach, situation.seed
    shape, catalog = SHAPES[task_type], catalog_of(world)
    blank = Terms(task_type, "", get_npc=giver.name, finish_npc=giver.name)
    if shape.talk_only:
        others = catalog.npcs(giver).ranked(keywords, seed)
        yield replace(blank, finish_npc=next(others, giver.name))
        return
    wanted = catalog.wanted_items(task_type, reach.chapter) if shape.items else None
    if wanted and not shape.stage:
        for name in wanted.ranked(keywords, seed):
            yield with_items(blank, (_fair_line(situation, task_type, world.items[name]),))
        return
    for name in catalog.stage_pool(giver, reach, task_type).ranked(keywords, seed):
        stage = world.stages[name]
        levels = open_difficulties(world, reach, task_type, stage)
        named = [level for level in map(world.difficulties.find, keywords) if level in levels]
        difficulty = (named and named[0]) or levels[seed // 7 % min(2, len(levels))]
        terms = replace(blank, finish_requirements=(Requirement(name, difficulty),))
        if wanted:
            loot = {x.item_name: x.count for x in stage.loot if x.item_name in wanted.names}
            matches = catalog.item_index.matches(keywords, loot) if keywords else []
            item = world.items[matches[0] if matches else list(loot)[seed // 3 % len(loot)]]
            count = min(loot[item.name], most_wanted(situation, task_type, item))
            terms = with_items(terms, (ItemLine(item.name, count),))
        yield terms


def _fair_line(situation: Situation, task_type: TaskType, item: Item) -> ItemLine:
    """About half the smallest reward in value, so that the errand is worth running."""
    low, _ = base(situation.world, task_type, situation.reach.chapter)
    count = 1 if item.kind is Kind.INTEL else low // 2 // max(1, item.price)
    ample = min(count, 3 + situation.seed % 8, most_wanted(situation, task_type, item))
    return ItemLine(item.name, max(1, ample))


def room_for_goods(situation: Situation, task_type: TaskType, value: int) -> int:
    return value - xp_range(situation.world, task_type, value)[0]


def most_given(situation: Situation, task_type: TaskType, item: Item) -> int:
    """The highest count of this reward that fits the plain budget."""
    top = situation.within_allowance(
        Terms(task_type, ""), situation.plain_budget(task_type).final_max
    )
    if item.kind is Kind.XP:
        return xp_range(situation.world, task_type, top)[1]
    affordable = max(1, room_for_goods(situation, task_type, top) // item.price)
    return affordable if item.is_currency else min(affordable, item.max_count)


def reward_names(
    situation: Situation, terms: Terms, reward_type: Kind, keywords: Sequence[str], limit: int
) -> list[str]:
    """The best legal rewards of one type that a first offer on these terms can afford."""
    world, task_type = situation.world, terms.task_type
    plain = situation.plain_budget(task_type).final_max
    pool = catalog_of(world).rewards(situation.giver, situation.reach.chapter, reward_type)
    dearest = room_for_goods(situation, task_type, situation.within_allowance(terms, plain))
    handed_in = {line.item_name for line in terms.finish_submit_items}
    ranked = pool.ranked(keywords, situation.seed)
    legal = (n for n in ranked if n not in handed_in and world.items[n].price <= dearest)
    return list(islice(legal, limit))
