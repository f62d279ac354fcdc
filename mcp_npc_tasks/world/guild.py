"""What guild.toml declares. Every name is the world's exact one, and every span is in seconds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer, PlainValidator

from mcp_npc_tasks.world.names import Index, Vocabulary
from mcp_npc_tasks.world.step import Step, entry_of, step_from

HOUR = 60 * 60
DAY = 24 * HOUR
MAX_SPAN = 365 * DAY
MAX_REWARD = 10**12
MAX_TITLE, MAX_BRIEF, MAX_LINE, MAX_LINES = 80, 2000, 200, 12

Template = Literal["piecework", "contest"]


def line_entry(step: Step, difficulties: Vocabulary[str] | None = None) -> dict[str, Any]:
    """A checklist's step as JSON. A stage is cleared and an item shown without saying so."""
    return entry_of(step, difficulties, listed=step.action in ("clear", "show"))


# One line of a checklist: a step that the server checks, or text that the publisher judges.
Criterion = Annotated[
    Step | str,
    PlainValidator(lambda stored: stored.get("text") or step_from(stored)),
    PlainSerializer(lambda line: {"text": line} if isinstance(line, str) else line_entry(line)),
]


@dataclass(frozen=True, slots=True)
class Rarity:
    name: str
    from_reward: int
    from_level: int
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Ladder:
    """A rank is a place in `rarities`, which rise."""

    rarities: Sequence[Rarity]

    def rank_of(self, reward: int) -> int:
        return sum(rarity.from_reward <= reward for rarity in self.rarities[1:])

    def cap_at(self, level: int) -> int:
        return sum(rarity.from_level <= level for rarity in self.rarities[1:])

    def at(self, rank: int) -> Rarity:
        """A stored rank may lie past the end of a ladder that has since been shortened."""
        return self.rarities[min(rank, len(self.rarities) - 1)]


@dataclass(frozen=True, slots=True)
class Guild:
    name: str
    ladder: Ladder
    lead_npc: str | None
    lead_player: str | None
    approval: bool
    checkpoint_interval: int
    review_windows: Mapping[Template, int]
    rework_timeout: bool
    dispute_timeout: int | None
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Job:
    """What a publisher puts up."""

    guild: str
    template: Template
    title: str
    brief: str
    checklist: tuple[Criterion, ...]
    reward: int


@dataclass(frozen=True, slots=True)
class Posting:
    """A task that an NPC keeps on the board for as long as their purse lasts."""

    npc: str
    terms: Job
    span: int
    rest: int | None  # between one payout and the next posting; None: it is paid once
    id: str = ""
    aliases: tuple[str, ...] = ()  # titles that it has had

    @property
    def key(self) -> str:
        return f"{self.npc}\n{self.terms.title}"

    @property
    def former_keys(self) -> tuple[str, ...]:
        return tuple(f"{self.npc}\n{title}" for title in self.aliases)


@dataclass(frozen=True, slots=True)
class Guilds:
    named: Index[Guild]
    purses: Mapping[str, int]
    postings: Mapping[str, Posting]  # by key

    @property
    def first(self) -> Guild:
        return next(iter(self.named.values()))

    @property
    def ladder(self) -> Ladder:
        return self.first.ladder

    def governing(self, name: str) -> Guild:
        """The first guild takes over the tasks of one that has left the world."""
        return self.named.get(name) or self.first
