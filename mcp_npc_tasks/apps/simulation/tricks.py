"""The quests that a player who knows the world's data might ask for, to be overpaid."""

from collections.abc import Iterator, Sequence

from mcp_npc_tasks.apps.scripted_player import on_sale
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.deed import deeds_of_clear
from mcp_npc_tasks.steps.items import HAND_IN, SHOW, wanted_items
from mcp_npc_tasks.steps.registry import actions_of, kind_of
from mcp_npc_tasks.world.model import MAX_PRICE, World
from mcp_npc_tasks.world.step import Step, Steps


def all_you_have(world: World) -> dict[str, int]:
    """Rewards whose refusal suggests the most that passes, with all the experience allowed."""
    return {world.gold.name: MAX_PRICE // 10, world.xp.name: MAX_PRICE // 2}


def errands(world: World, chapter: int) -> Iterator[Terms]:
    """Every type with no steps, and with goods alone."""
    for task_type in world.enabled_types:
        if not world.settings.task_types[task_type].min_steps or not actions_of(world, task_type):
            yield Terms(task_type)
        yield from _with_goods(world, chapter, task_type, ())


def quests_for(world: World, win: Step) -> Iterator[Terms]:
    """Those that this one win meets, the types that pay in experience first."""
    rules = world.settings.task_types
    for work in (win, *deeds_of_clear(world, world.stages[win.target])):
        for task_type in sorted(world.enabled_types, key=lambda key: not rules[key].mostly_xp):
            if _allows(world, task_type, (work,)):
                yield Terms(task_type, steps=(work,))


def dressed_up(world: World, chapter: int, win: Step) -> Iterator[Terms]:
    """Sales of goods, each with a token of this win's work."""
    deeds = deeds_of_clear(world, world.stages[win.target])
    for token in (*(Step(deed.action, deed.target) for deed in deeds[:1]), win):
        for task_type in world.enabled_types:
            yield from _with_goods(world, chapter, task_type, (token,))


def words(world: World, terms: Terms) -> str:
    steps = world.tell("; ").join(kind_of(s.action).words(world, s) for s in terms.steps)
    label = world.task_types.label(terms.task_type)
    return world.tell("{what}: {worth}", what=label, worth=steps) if steps else label


def _with_goods(world: World, chapter: int, task_type: str, work: Steps) -> Iterator[Terms]:
    """With a heap of the dearest ware, and of the dearest item that no shop sells."""
    legal, wares = wanted_items(world, task_type, chapter).names, on_sale(world, chapter)
    by_price = sorted((world.items[name] for name in legal), key=lambda x: (x.price, x.name))
    for item in {item.name in wares: item for item in by_price}.values():
        for action in (HAND_IN.action, SHOW.action):
            steps = (*work, Step(action, item.name, item.max_count))
            if _allows(world, task_type, steps):
                yield Terms(task_type, steps=steps)


def _allows(world: World, task_type: str, steps: Sequence[Step]) -> bool:
    rules, actions = world.settings.task_types[task_type], {step.action for step in steps}
    levels = {step.difficulty for step in steps if step.action == CLEAR.action}
    is_hard_enough = not rules.difficulties or levels <= {*rules.difficulties}
    return {*rules.needs} <= actions <= {*actions_of(world, task_type)} and is_hard_enough
