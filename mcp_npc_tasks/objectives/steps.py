"""The kinds of step, and what is done with steps of any kind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.deed import Deed
from mcp_npc_tasks.objectives.items import HAND_IN, SHOW
from mcp_npc_tasks.objectives.kind import StepKind
from mcp_npc_tasks.objectives.step import Evidence, Progress, Starts, Step, Steps, step_from
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.world.model import ItemLine, World, per_world
from mcp_npc_tasks.world.names import Vocabulary, unknown_name
from mcp_npc_tasks.world.settings import ANY_ACTION

STEP_KINDS: Mapping[str, StepKind] = {kind.action: kind for kind in (CLEAR, HAND_IN, SHOW, TALK)}


def kind_of(action: str) -> StepKind:
    """Any action that is not built in is one of the world's deeds."""
    return STEP_KINDS.get(action) or Deed(action)


@per_world
def verbs(world: World) -> Vocabulary[str]:
    """Every action that a step may have in this world."""
    return Vocabulary({action: [action] for action in (*world.actions, *STEP_KINDS)})


@per_world
def actions_of(world: World, task_type: str) -> list[str]:
    """The actions that a type allows and the world has."""
    allowed = world.settings.task_types[task_type].actions
    if ANY_ACTION in allowed:
        return list(verbs(world).labels)
    return [action for action in map(verbs(world).find, allowed) if action]


def resolved_steps(world: World, steps: Iterable[Step], in_order: bool = False) -> dict[int, Step]:
    """In the world's own names, with repeats merged, by the index of each one's first mention.

    In order, doing a thing twice is two steps. Goods are still one, since they count at the end.
    """
    first: dict[Step, int] = {}
    merged: dict[int, Step] = {}
    for index, written in enumerate(steps):
        kind = kind_of(written.action)
        step = kind.resolved(world, written)
        is_own_step = in_order and kind.noun != HAND_IN.noun
        at = index if is_own_step else first.setdefault(replace(step, count=1), index)
        merged[at] = kind.merged(merged[at], step) if at in merged else step
    return merged


def started(
    world: World, steps: Steps, starts: Starts, evidence: Evidence, in_order: bool
) -> Starts:
    """Begins every step that may now count: all of them, or in order each after the last is met."""
    starts = tuple(starts)
    while len(starts) < len(steps):
        if (
            in_order
            and starts
            and not progress_of(world, steps, starts, evidence)[len(starts) - 1].met
        ):
            break
        step = steps[len(starts)]
        starts += (kind_of(step.action).start(step, evidence),)
    return starts


def progress_of(world: World, steps: Steps, starts: Starts, evidence: Evidence) -> list[Progress]:
    """How far each step has come. One that has not begun is at 0."""
    begun = zip(steps, starts, strict=False)
    have = [kind_of(step.action).have(world, step, evidence, since) for step, since in begun]
    have += [0] * (len(steps) - len(have))
    return [Progress(step, max(0, min(n, step.count))) for step, n in zip(steps, have, strict=True)]


def consumed(steps: Iterable[Step]) -> tuple[ItemLine, ...]:
    """What the player gives up at the end."""
    return tuple(line for step in steps for line in kind_of(step.action).consumes(step))


def goods_value(world: World, steps: Iterable[Step]) -> int:
    """What all the goods that these steps ask for cost, kept or not."""
    return sum(kind_of(step.action).goods_value(world, step) for step in steps)


def resolve_line(world: World, written: Mapping[str, Any]) -> Step | str | Violation:
    """Reads a checklist line, from guild.toml or from a call, into the world's names."""
    text, stage, item = (
        (written.get("text") or "").strip(),
        written.get("stage_name"),
        written.get("item_name"),
    )
    action, target = written.get("action"), written.get("target")
    if action and not (action := verbs(world).find(action)):
        return unknown_name(world.language, "action", verbs(world).labels, "", written["action"])
    if (action or target) and not (action and target and world.has_stories):
        return Violation(
            "unclear_line",
            "",
            world.say(
                "A step has an action and a target, in a world with targets.",
                "步骤须同时有 action 和 target，且世界中须有 targets。",
            ),
            world.say("Give both, or name a stage or an item.", "请两者都填，或改写关卡、物品。"),
        )
    if action == CLEAR.action:
        is_stray = (written.get("count") or 1) > 1
    else:
        is_stray = (written.get("difficulty") and not stage) or (
            written.get("count") and not (item or action)
        )
    if is_stray or sum(map(bool, (text, stage, item, target))) != 1:
        return Violation(
            "unclear_line",
            "",
            world.say(
                "A line is exactly one of: text, a stage, an item.",
                "每行只能是文字、关卡、物品之一。",
            ),
            world.say(
                "Give each a line of its own; difficulty goes with a stage, count with an item.",
                "请各写一行；difficulty 只用于关卡，count 只用于物品。",
            ),
        )
    if text:
        return text
    [step] = resolved_steps(world, [step_from(written, action)]).values()
    return next(kind_of(step.action).faults(world, step), step)


def handing_in_fault(world: World, lines: Sequence[object], is_contest: bool) -> Violation | None:
    """Goods on a checklist change hands only with the pay, so the server must judge it all."""
    goods = consumed(line for line in lines if isinstance(line, Step))
    is_judged = is_contest or any(isinstance(line, str) for line in lines)
    items = (world.items[line.item_name] for line in goods)
    is_earned = any(not item.spendable or item.name == world.xp.name for item in items)
    if not goods or not (is_judged or is_earned):
        return None
    return Violation(
        "hand_in_not_possible",
        "checklist",
        world.say(
            "hand_in takes goods that can be spent, in piecework with no free-text line.",
            "hand_in 只适用于可交出的物品，且任务须为不含文字项的 piecework。",
        ),
        world.say("Use show instead.", "请改用 show。"),
    )
