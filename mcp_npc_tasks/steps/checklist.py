"""The lines of a board task's checklist: steps that the server checks, or free text."""

from collections.abc import Mapping, Sequence
from typing import Any

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.registry import consumed, kind_of, resolved_steps, verbs
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import unknown_name
from mcp_npc_tasks.world.step import Step, step_from


def resolve_line(world: World, written: Mapping[str, Any]) -> Step | str | Violation:
    """Reads a checklist line, from guild.toml or from a call, into the world's names."""
    text = (written.get("text") or "").strip()
    stage, item = written.get("stage_name"), written.get("item_name")
    action, target = written.get("action"), written.get("target")
    if action and not (action := verbs(world).find(action)):
        return unknown_name(world.language, "action", verbs(world).labels, "", written["action"])
    if (action or target) and not (action and target):
        return Violation(
            "unclear_line",
            "",
            world.tell("A step has an action and a target."),
            world.tell("Give both, or name a stage or an item."),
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
            world.tell("A line is exactly one of: text, a stage, an item."),
            world.tell(
                "Give each a line of its own; difficulty goes with a stage, count with an item."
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
        world.tell("hand_in takes goods that can be spent, in piecework with no free-text line."),
        world.tell("Use show instead."),
    )
