"""The lines of a board task's checklist: steps that the server checks, or free text."""

from collections.abc import Mapping, Sequence
from typing import Any

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.step import Step, step_from
from mcp_npc_tasks.objectives.steps import consumed, kind_of, resolved_steps, verbs
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import unknown_name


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
    if (action or target) and not (action and target):
        return Violation(
            "unclear_line",
            "",
            world.say(
                "A step has an action and a target.",
                "步骤须同时有 action 和 target。",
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
