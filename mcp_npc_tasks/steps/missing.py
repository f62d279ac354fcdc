"""What a task that was given earlier needs, and today's world lacks."""

from collections.abc import Iterable

from mcp_npc_tasks.steps.clear import difficulty_label
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import Step


def impossible_targets(world: World, steps: Iterable[Step]) -> list[str]:
    """The targets of those steps that nobody can do. A count that was once allowed stays so."""
    stuck = (
        _lacking(world, step, fault.field)
        for step in steps
        for fault in kind_of(step.action).faults(world, step)
        if fault.field != "count"
    )
    return list(dict.fromkeys(stuck))


def _lacking(world: World, step: Step, field: str) -> str:
    """The target, and its difficulty or action where only that is gone."""
    part = {"difficulty": difficulty_label(world, step), "action": step.action}.get(field)
    return f"{step.target} ({part})" if part else step.target
