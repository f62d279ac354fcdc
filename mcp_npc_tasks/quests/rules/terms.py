"""What a quest asks for and promises."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mcp_npc_tasks.objectives.items import SHOW
from mcp_npc_tasks.objectives.step import Step, Steps
from mcp_npc_tasks.objectives.steps import consumed, resolved_steps
from mcp_npc_tasks.world.model import ItemLine, Npc, World

MAX_TITLE = 80
MAX_LINES = 20

Lines = tuple[ItemLine, ...]


@dataclass(frozen=True, slots=True)
class Terms:
    task_type: str
    title: str = ""
    rewards: Lines = ()
    steps: Steps = ()
    get_npc: str = ""
    finish_npc: str = ""

    @property
    def handed_in(self) -> Lines:
        return consumed(self.steps)

    def steps_to(self, action: str) -> Steps:
        return tuple(step for step in self.steps if step.action == action)


def resolved_lines(world: World, lines: Iterable[ItemLine]) -> dict[int, ItemLine]:
    """One line an item, under the world's name for it, by the index of its first mention."""
    merged = resolved_steps(world, (Step(SHOW.action, x.item_name, x.count) for x in lines))
    return {index: ItemLine(step.target, step.count) for index, step in merged.items()}


def resolved(world: World, giver: Npc, terms: Terms) -> Terms:
    """The terms in the world's own names, with repeats merged. Unknown names stay as they were.

    Every rule takes terms in this form, and looks no spelling up again.
    """

    def npc_name(name: str) -> str:
        npc = world.npcs.find(name) if name.strip() else giver
        return npc.name if npc else name

    return replace(
        terms,
        title=" ".join(terms.title.split()),
        rewards=tuple(resolved_lines(world, terms.rewards).values()),
        steps=tuple(resolved_steps(world, terms.steps).values()),
        get_npc=npc_name(terms.get_npc),
        finish_npc=npc_name(terms.finish_npc),
    )
