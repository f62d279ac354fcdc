"""What every kind of step knows, and what it is told when an NPC asks for one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import Any, ClassVar

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.keywords import Pool
from mcp_npc_tasks.world.model import ItemLine, Npc, World
from mcp_npc_tasks.world.names import Index, fold, unknown_name
from mcp_npc_tasks.world.settings import TaskType
from mcp_npc_tasks.world.step import Evidence, Step, Steps, phrase

_CHOICES_NAMED = 5


@dataclass(frozen=True, slots=True)
class Asking:
    """An NPC asks a player for a quest of one type."""

    world: World
    giver: Npc
    reach: Reach
    task_type: str
    seed: int = 0  # varies the suggestions from quest to quest
    held: Mapping[str, int] = field(default_factory=dict)
    hosted: bool = False  # whether a game has ever reported for this player
    objects: frozenset[str] = frozenset()  # the folded names of those that open quests have

    def is_taken(self, name: str) -> bool:
        """Whether a quest object of this name is already another quest's."""
        return fold(name) in self.objects or fold(name) in self.world.written.objects

    @property
    def only_at_the_table(self) -> bool:
        """Whether all play happens here, so that what the world's data lacks does not exist."""
        return self.world.ruleset is not None and self.world.keeps_journal and not self.hosted

    @property
    def rules(self) -> TaskType:
        return self.world.settings.task_types[self.task_type]

    @property
    def meaning(self) -> str:
        """A sentence on what the type asks for."""
        label, asks = self.world.task_types.label(self.task_type), self.rules.asks
        return self.world.tell("{label} means {asks}.", label=label, asks=self.world.either(*asks))


@dataclass(frozen=True, slots=True)
class Candidate:
    """Something that a model may ask for."""

    action: str
    target: str
    max_count: int = 1
    price: int = 0
    area: str = ""
    difficulties: Sequence[str] = ()
    description: str = ""


@dataclass(frozen=True)
class StepKind(ABC):
    """The rules of one kind of step: its names, progress, wording, worth and what it takes.

    A violation's field is one of the step's own: target, count or difficulty.
    """

    action: str
    noun: ClassVar[str]  # what its target is
    is_once: ClassVar[bool] = False  # whether it takes no count
    is_tallied: ClassVar[bool] = False  # whether it is counted in `Evidence.deeds`
    is_work: ClassVar[bool] = False  # otherwise a purse and a chat are all that it takes

    @abstractmethod
    def among(self, world: World) -> Index[Any]:
        """The table that its targets come from."""

    def known_to(self, ask: Asking) -> Index[Any]:
        """The part of that table that a refusal may name without giving anything away."""
        return self.among(ask.world)

    def resolved(self, world: World, step: Step) -> Step:
        """The step in the world's own names. An unknown name stays as it was."""
        found = self.among(world).find(step.target)
        # The easiest difficulty is no demand, and some models always send one.
        difficulty = step.difficulty if world.difficulties.rank(step.difficulty) > 0 else None
        return replace(step, target=found.name if found else step.target, difficulty=difficulty)

    def merged(self, first: Step, again: Step) -> Step:
        """One step for two with the same target and difficulty."""
        if self.is_once:
            return first if first.count != 1 else again  # a count is kept, to be refused
        return replace(first, count=first.count + again.count)

    def faults(self, world: World, step: Step) -> Iterator[Violation]:
        """What makes a resolved step impossible for anyone."""
        if step.target not in self.among(world):
            yield unknown_name(world.language, self.noun, self.among(world), "target", step.target)

    def start(self, step: Step, evidence: Evidence) -> int:
        """A figure to keep when the step begins to count, and to hand to `have` as `since`."""
        return evidence.deeds.get((step.action, step.target), 0)

    def have(self, world: World, step: Step, evidence: Evidence, since: int) -> int:
        """How much of it the player has done."""
        return self.start(step, evidence) - since

    def words(self, world: World, step: Step) -> str:
        """The step as a phrase, such as: hand in Rope ×2."""
        return world.say(phrase(self.action), target=step.target)

    @abstractmethod
    def unmet(self, world: World, step: Step, have: int) -> tuple[str, str]:
        """What is still missing, and what to do about it."""

    def done_at(self, world: World, step: Step) -> Sequence[str]:
        """The stages whose win does it at the table, where its own name does not say so."""
        return ()

    def worth(self, world: World, step: Step) -> Fraction:
        """The effort or goods that it takes, in gold. Its target exists."""
        return Fraction(0)

    @property
    def pays_once(self) -> bool:
        return False

    def goods_value(self, world: World, step: Step) -> int:
        """What the goods that it asks for cost."""
        return 0

    def consumes(self, step: Step) -> tuple[ItemLine, ...]:
        """What the player gives up at the end."""
        return ()

    @abstractmethod
    def pool(self, ask: Asking, others: Steps) -> Pool:
        """The targets that this quest may have, beside its other steps."""

    @abstractmethod
    def violations(self, ask: Asking, step: Step, others: Steps) -> Iterator[Violation]:
        """Why this NPC cannot ask this player for a step whose target exists."""

    def tolerates(self, ask: Asking, step: Step, others: Steps) -> bool:
        """Whether a target that would not be suggested may still be asked for."""
        return False

    def warning(self, ask: Asking, step: Step, others: Steps) -> str | None:
        """A doubt about a step that passes."""
        return None

    def attempts_needed(self, ask: Asking, step: Step) -> int:
        """The fewest stages that must be played for it at the table."""
        return 0

    def joint_violations(self, ask: Asking, steps: Steps) -> Iterator[Violation]:
        """Why this quest cannot have all these steps of this kind together."""
        return iter(())

    def suggest(self, ask: Asking, target: str, others: Steps, keywords: Sequence[str]) -> Step:
        """A fair step for a target from the pool."""
        return Step(self.action, target)

    def mended(self, ask: Asking, step: Step) -> Step:
        """The nearest step that passes, for a target that may be asked for."""
        most = self.candidate(ask, step.target).max_count
        return Step(self.action, step.target, max(1, min(step.count, most)))

    def jointly_mended(self, ask: Asking, steps: Steps) -> Steps:
        """Mends `joint_violations`, by lowering counts and leaving steps out."""
        return steps

    @abstractmethod
    def candidate(self, ask: Asking, target: str) -> Candidate:
        """A target from the pool, as a model is shown it."""


def choose_from(world: World, names: Iterable[str]) -> str:
    """A fix that offers the first few of these names."""
    if listed := ", ".join(islice(names, _CHOICES_NAMED)):
        return world.tell("Choose from: {listed}.", listed=listed)
    return world.tell("Nothing here qualifies: choose another.")


def only_once(world: World, step: Step) -> Iterator[Violation]:
    """Refuses a count on a step that cannot be counted."""
    if step.count != 1:
        yield Violation(
            "count_not_supported",
            "count",
            world.tell(
                "{target} is done once, not {count} times.", target=step.target, count=step.count
            ),
            world.tell("Leave count out, and promise no number."),
        )


def count_violations(world: World, name: str, count: int, most: int | None) -> Iterator[Violation]:
    """A count is from 1 to `most`, if there is a most."""
    if not 1 <= count <= (most or count):
        yield Violation(
            "count_not_positive" if count < 1 else "count_too_high",
            "count",
            world.tell("The count of {name} is {count}.", name=name, count=count),
            world.tell("Use 1 to {most}.", most=most) if most else world.tell("Use 1 or more."),
        )
