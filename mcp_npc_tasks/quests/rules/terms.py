"""What a quest asks for and promises."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

from mcp_npc_tasks.players.objectives import ItemLine, Requirement
from mcp_npc_tasks.world.kinds import TaskType
from mcp_npc_tasks.world.model import Npc, World

MAX_TITLE = 80
MAX_LINES = 20
Lines = tuple[ItemLine, ...]


@dataclass(frozen=True, slots=True)
class Terms:
    task_type: TaskType
    title: str
    rewards: Lines = ()
    finish_requirements: tuple[Requirement, ...] = ()
    finish_submit_items: Lines = ()
    finish_contain_items: Lines = ()
    get_npc: str = ""
    finish_npc: str = ""

    @property
    def item_lines(self) -> Lines:
        return (*self.rewards, *self.finish_submit_items, *self.finish_contain_items)


def summed(world: World, lines: Sequence[ItemLine]) -> dict[int, ItemLine]:
    """One line an item, under the world's name for it, by the index of its first mention."""
    first: dict[str, int] = {}
    totals: dict[int, ItemLine] = {}
    for index, line in enumerate(lines):
        item = world.items.find(line.item_name)
        name = item.name if item else line.item_name
        at = first.setdefault(name, index)
        totals[at] = ItemLine(name, line.count + (totals[at].count if at in totals else 0))
    return totals


def normalised(world: World, giver: Npc, terms: Terms) -> Terms:
    """In the world's own names, with repeats merged. Unknown names stay as they were."""

    def npc_name(name: str) -> str:
        npc = world.npcs.find(name) if name.strip() else giver
        return npc.name if npc else name

    def requirement(asked: Requirement) -> Requirement:
        stage = world.stages.find(asked.stage_name)
        return replace(asked, stage_name=stage.name) if stage else asked

    return Terms(
        terms.task_type,
        " ".join(terms.title.split()),
        tuple(summed(world, terms.rewards).values()),
        tuple(dict.fromkeys(map(requirement, terms.finish_requirements))),
        tuple(summed(world, terms.finish_submit_items).values()),
        tuple(summed(world, terms.finish_contain_items).values()),
        npc_name(terms.get_npc),
        npc_name(terms.finish_npc),
    )


def changed_fields(before: Terms, after: Terms) -> list[str]:
    """Between normalised terms. The order of lines is no change."""

    def content(terms: Terms, name: str) -> object:
        value = getattr(terms, name)
        return frozenset(value) if isinstance(value, tuple) else value

    return [f.name for f in fields(Terms) if content(before, f.name) != content(after, f.name)]


def value_of(world: World, lines: Iterable[ItemLine]) -> int:
    """Of normalised lines. One that is unknown or not positive is worth nothing."""
    known = (line for line in lines if line.item_name in world.items and line.count > 0)
    return sum(world.items[line.item_name].price * line.count for line in known)
