"""Which wins a quest pays for, so that no win is paid for twice.

A win is one clear of a stage on one difficulty, with the deeds that the stage's targets list. A
game may also report a deed alone, so each single deed is a win too.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.deed import deeds_of_clear, stages_with
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.world.model import World, per_world
from mcp_npc_tasks.world.step import Step, Steps

Win = Step


@per_world
def efforts(world: World, steps: Steps, in_order: bool) -> Sequence[tuple[Step, Fraction]]:
    """Each stage and deed among these steps, with the effort that it adds to the others."""
    work = [
        step
        for step in steps
        if kind_of(step.action).is_work
        and step.target in kind_of(step.action).among(world)
        and step.count > 0
    ]
    if not in_order:  # one clear meets the stage's easier difficulties too
        by_rank = sorted(work, key=lambda step: world.difficulties.rank(step.difficulty))
        work = list({(step.action, step.target): step for step in by_rank}.values())
    included = Counter[tuple[str, str]]()
    for stage in (world.stages[step.target] for step in work if step.action == CLEAR.action):
        included.update({(d.action, d.target): d.count for d in deeds_of_clear(world, stage)})
    found = []
    for step in work:
        free = min(step.count, included[step.action, step.target])
        included[step.action, step.target] -= free
        beyond = replace(step, count=step.count - free)
        found.append((step, kind_of(step.action).worth(world, beyond)))
    return found


@per_world
def shares(world: World, steps: Steps, in_order: bool) -> Mapping[Win, Fraction]:
    """Every win that does some of this work, with the share of it that one such win does."""
    work = [(step, effort) for step, effort in efforts(world, steps, in_order) if effort]
    total, found = sum(effort for _, effort in work), dict[Win, Fraction]()
    for step, effort in work:
        for win, share in _wins_for(world, step):
            found[win] = found.get(win, 0) + share * effort / total
    return found


def _wins_for(world: World, step: Step) -> Iterator[tuple[Win, Fraction]]:
    rank = world.difficulties.rank
    if step.action == CLEAR.action:
        levels = (d for d in world.stages[step.target].levels if rank(d) >= rank(step.difficulty))
        yield from ((Win(step.action, step.target, difficulty=d), Fraction(1)) for d in levels)
        return
    yield Win(step.action, step.target), Fraction(1, step.count)
    for stage in stages_with(world, step):
        share = min(Fraction(1), Fraction(stage.targets[step.target], step.count))
        yield from ((Win(CLEAR.action, stage.name, difficulty=d), share) for d in stage.levels)
