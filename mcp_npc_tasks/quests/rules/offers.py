"""Which quests this NPC can offer this player, and with which steps."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.kind import Asking
from mcp_npc_tasks.objectives.step import Steps
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.keywords import KeywordIndex, Pool
from mcp_npc_tasks.world.model import Npc, World, per_world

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
    if situation.allowance.value is None or pick_objectives(situation, task_type, ()):
        return None
    return out_of_allowance(situation)


def type_violation(situation: Situation, task_type: str) -> Violation | None:
    """What rules a type out, whatever the terms and whatever they are worth."""
    say = situation.world.say
    if reason := _missing_content(situation.asking(task_type)):
        fix = say("Choose one of possible_types.", "请从 possible_types 中选择。")
        return Violation("impossible_type", "task_type", reason, fix)
    return limit_reached(situation, task_type)


def out_of_allowance(situation: Situation) -> Violation:
    left = situation.allowance.value
    return _limit(
        situation,
        "daily_value_limit",
        f"{situation.giver.name} may grant only {left} more in value today.",
        f"{situation.giver.name}今日只能再发放价值 {left} 的奖励。",
    )


def limit_reached(situation: Situation, task_type: str) -> Violation | None:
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
            "rule_violation",
        )
    if allowance.talk_quests == 0 and not situation.asking(task_type).rules.actions:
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
    return Violation(code, "task_type", say(english, chinese), fix, "rule_violation")


def _missing_content(ask: Asking) -> str | None:
    """What the world lacks for a quest of this type, in words."""
    world, rules, reach, giver = ask.world, ask.rules, ask.reach, ask.giver.name
    label = world.task_types.label(ask.task_type)
    if ask.task_type not in world.enabled_types:
        return world.say(f"This world has no {label} quests.", f"这个世界没有{label}任务。")
    if rules.other_npc and not other_npcs(world, ask.giver).names:
        return world.say("There is no other NPC to talk to.", "没有其他可以交谈的 NPC。")
    if rules.own_stage and ask.giver.spar_stage is None:
        return world.say(f"{giver} has no sparring stage.", f"{giver}没有切磋关卡。")
    if next(_options(ask, ()), None) is not None:
        return None
    suited = "/".join(world.difficulties.label_all(rules.difficulties))
    on = f" ({suited})" if CLEAR.action in rules.actions else ""
    return world.say(
        f"{label} means {rules.asks.en}{on}, and nothing qualifies "
        f"in chapter {reach.chapter} at level {reach.level}.",
        f"{label}任务要求{rules.asks.zh}{on}，"
        f"但第 {reach.chapter} 章、{reach.level} 级时没有符合条件的。",
    )


def needed_actions(ask: Asking, steps: Steps) -> Sequence[str]:
    """The actions that a quest with these steps must have. Any type with actions needs one."""
    rules = ask.rules
    present = [step.action for step in steps if step.action in rules.actions]
    return [a for a in rules.needs if a in rules.actions] or present[:1] or rules.actions[:1]


def pick_objectives(situation: Situation, task_type: str, keywords: Sequence[str]) -> Terms | None:
    """Legal terms that leave room for a reward, for a type with no `type_violation`."""
    ask, giver = situation.asking(task_type), situation.giver.name
    for words in dict.fromkeys([tuple(keywords), ()]):
        for steps in islice(_options(ask, words), _OPTIONS_TRIED):
            finish_npc = giver
            if ask.rules.other_npc or not steps:
                finish_npc = next(other_npcs(ask.world, ask.giver).ranked(words, ask.seed), giver)
            terms = Terms(task_type, steps=steps, get_npc=giver, finish_npc=finish_npc)
            if situation.value_range(terms):
                return terms
    return None


def _options(ask: Asking, keywords: Sequence[str], steps: Steps = ()) -> Iterator[Steps]:
    """Whole sets of steps, best first: one for each target of the first action."""
    done = {step.action for step in steps}
    if (action := next((a for a in needed_actions(ask, steps) if a not in done), None)) is None:
        yield steps
        return
    kind = kind_of(action)
    for target in kind.pool(ask, steps).ranked(keywords, ask.seed):
        step = kind.suggest(ask, target, steps, keywords)
        yield from islice(_options(ask, keywords, (*steps, step)), 1)


@per_world
def other_npcs(world: World, giver: Npc) -> Pool:
    """Those, other than the giver, whom a quest may send the player to."""
    npcs, hidden = world.npcs, world.settings.npcs.hidden_factions
    legal = (n.name for n in npcs.values() if n.faction not in hidden or giver.faction in hidden)
    others = (name for name in legal if name != giver.name)
    return Pool(partial(_npc_keywords, world), others, lambda n: npcs[n].faction == giver.faction)


@per_world
def _npc_keywords(world: World) -> KeywordIndex:
    return KeywordIndex(
        (npc.name, npc.aliases, " ".join((npc.faction, *npc.titles))) for npc in world.npcs.values()
    )
