"""What a task that was given earlier needs, and today's world lacks."""

from collections.abc import Iterable

from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.world.model import World


def impossible_targets(world: World, steps: Iterable[Step]) -> list[str]:
    """The targets of those steps that nobody can do. A count that was once allowed stays so."""
    stuck = (
        step.target
        for step in steps
        if any(fault.field != "count" for fault in kind_of(step.action).faults(world, step))
    )
    return list(dict.fromkeys(stuck))
