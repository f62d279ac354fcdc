"""The kinds of step, and what is done with steps of any kind."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from mcp_npc_tasks.steps.clear import CLEAR, difficulty_label
from mcp_npc_tasks.steps.deed import Deed
from mcp_npc_tasks.steps.items import HAND_IN, SHOW
from mcp_npc_tasks.steps.kind import StepKind
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import ItemLine, World, per_world
from mcp_npc_tasks.world.names import Vocabulary
from mcp_npc_tasks.world.settings import ANY_ACTION
from mcp_npc_tasks.world.step import Evidence, Progress, Starts, Step, Steps, phrase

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
        last = len(starts) - 1
        if in_order and starts and not progress_of(world, steps, starts, evidence)[last].met:
            break
        step = steps[len(starts)]
        starts += (kind_of(step.action).start(step, evidence),)
    return starts


def progress_of(world: World, steps: Steps, starts: Starts, evidence: Evidence) -> list[Progress]:
    """How far each step has come. One that has not begun is at 0."""
    begun = zip(steps, starts, strict=False)
    have = [kind_of(step.action).have(world, step, evidence, since) for step, since in begun]
    have += [0] * (len(steps) - len(have))
    # Two steps hand in the same goods once an edit of the world has merged two items.
    spoken_for: Counter[str] = Counter()
    for index, step in enumerate(steps):
        if kind_of(step.action).consumes(step):
            have[index] -= spoken_for[step.target]
            spoken_for[step.target] += step.count
    return [Progress(step, max(0, min(n, step.count))) for step, n in zip(steps, have, strict=True)]


def consumed(steps: Iterable[Step]) -> tuple[ItemLine, ...]:
    """What the player gives up at the end."""
    return tuple(line for step in steps for line in kind_of(step.action).consumes(step))


def goods_value(world: World, steps: Iterable[Step]) -> int:
    """What all the goods that these steps ask for cost, kept or not."""
    return sum(kind_of(step.action).goods_value(world, step) for step in steps)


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


def step_headings(world: World) -> dict[str, str]:
    """For a page to fill in: each action's phrase with a capital, such as "Hand in {target}"."""
    phrases = {action: world.say(phrase(action)) for action in verbs(world).ids}
    return {action: text[0].upper() + text[1:] for action, text in phrases.items()}
