"""The kinds of step, and what is done with steps of any kind."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.items import HAND_IN, SHOW
from mcp_npc_tasks.objectives.kind import StepKind
from mcp_npc_tasks.objectives.step import Evidence, Progress, Step, step_from
from mcp_npc_tasks.world.model import ItemLine, World

STEP_KINDS: Mapping[str, StepKind] = {kind.action: kind for kind in (CLEAR, HAND_IN, SHOW)}


def kind_of(action: str) -> StepKind:
    return STEP_KINDS[action]


def resolved_steps(world: World, steps: Iterable[Step]) -> dict[int, Step]:
    """In the world's own names, with repeats merged, by the index of each one's first mention."""
    first: dict[Step, int] = {}
    merged: dict[int, Step] = {}
    for index, written in enumerate(steps):
        kind = kind_of(written.action)
        step = kind.resolved(world, written)
        at = first.setdefault(replace(step, count=1), index)
        merged[at] = kind.merged(merged[at], step) if at in merged else step
    return merged


def progress_of(world: World, step: Step, evidence: Evidence, since: int) -> Progress:
    return Progress(step, min(kind_of(step.action).have(world, step, evidence, since), step.count))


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
    is_stray = (written.get("difficulty") and not stage) or (written.get("count") and not item)
    if is_stray or sum(map(bool, (text, stage, item))) != 1:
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
    [step] = resolved_steps(world, [step_from(written)]).values()
    return next(kind_of(step.action).faults(world, step), step)
