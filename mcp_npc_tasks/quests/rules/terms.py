"""What a quest asks for and promises."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

from mcp_npc_tasks.calls.references import number_of, reference
from mcp_npc_tasks.steps.items import SHOW, value_of
from mcp_npc_tasks.steps.registry import consumed, kind_of, resolved_steps
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import ItemLine, Npc, World
from mcp_npc_tasks.world.step import Step, Steps
from mcp_npc_tasks.world.written import QuestEnding, QuestObject

MAX_TITLE = 80
MAX_LINES = 20
MAX_CHOICES = 4
QUEST = "quest"

Lines = tuple[ItemLine, ...]


@dataclass(frozen=True, slots=True)
class Source:
    """The written quest or the want that terms were made from, with the words that it gave them."""

    id: str
    reason: str
    reminder: str = ""
    declined: str = ""
    lead: str = ""  # the ending whose receiver and pay the offer names
    thanks: str = ""
    afterwards: str = ""  # what the giver says of it later
    is_want: bool = False


@dataclass(frozen=True, slots=True)
class Terms:
    task_type: str
    title: str = ""
    rewards: Lines = ()
    steps: Steps = ()
    get_npc: str = ""
    finish_npc: str = ""
    in_order: bool = False
    quest_object: QuestObject | None = None
    deadline_minutes: int = 0
    follows: str = ""
    reward_choices: Lines = ()
    source: Source | None = None
    # Kept whole, so that no edit of the world changes a promise. Empty for a model's quest.
    endings: tuple[QuestEnding, ...] = field(default=(), hash=False)

    @property
    def written_id(self) -> str:
        """Empty unless a designer set these terms, which no rule of pay or limit then binds."""
        return self.source.id if self.source and not self.source.is_want else ""

    @property
    def want_id(self) -> str:
        return self.source.id if self.source and self.source.is_want else ""

    @property
    def is_written(self) -> bool:
        return bool(self.written_id)

    @property
    def is_talk_only(self) -> bool:
        return all(step.action == TALK.action for step in self.steps)

    @property
    def asked(self) -> "Terms":
        """With only what the player must do, which is all that its price depends on."""
        return Terms(
            self.task_type, steps=self.steps, finish_npc=self.finish_npc, in_order=self.in_order
        )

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

    def found_at(name: str) -> str:
        places = ((s, kind_of(s.action).among(world).find(name)) for s in steps)
        return next((s.target for s, found in places if found and found.name == s.target), name)

    steps = tuple(resolved_steps(world, terms.steps, terms.in_order).values())
    thing, earlier = terms.quest_object, number_of(QUEST, terms.follows)
    if thing:
        thing = QuestObject(
            " ".join(thing.name.split()), thing.description.strip(), found_at(thing.found_at)
        )
    return replace(
        terms,
        title=" ".join(terms.title.split()),
        rewards=tuple(resolved_lines(world, terms.rewards).values()),
        steps=steps,
        in_order=terms.in_order and len(steps) > 1,
        quest_object=thing,
        follows=reference(QUEST, earlier) if earlier else terms.follows,
        reward_choices=tuple(resolved_lines(world, terms.reward_choices).values()),
        get_npc=npc_name(terms.get_npc),
        finish_npc=npc_name(terms.finish_npc),
    )


def dearest_choice(world: World, terms: Terms) -> int:
    return max((value_of(world, [line]) for line in terms.reward_choices), default=0)


def reward_value(world: World, terms: Terms) -> int:
    """What the quest pays at most."""
    return value_of(world, terms.rewards) + dearest_choice(world, terms)


def takes_in(world: World, npc: str, receiver: str, absent: Container[str] = ()) -> bool:
    """Whether a quest can end with this NPC. Anyone stands in for one who has left the world."""
    return npc == receiver or receiver not in world.npcs or receiver in absent
