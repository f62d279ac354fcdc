"""The one kind of condition, and what a player has that it can test."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

# Endings with these ids are never chosen at a turn-in: they follow from how a quest was lost.
UNCHOSEN = ("declined", "abandoned", "failed", "expired")

Key = Literal[
    "chapter", "level", "affinity", "quests", "after", "ended",
    "facts", "facts_below", "holds", "waited",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Standing:
    """What a player has. `affinity` and `quests` are with the NPC whom a condition is about."""

    chapter: int = 1
    level: int = 1
    cleared: frozenset[str] = frozenset()
    affinity: int = 0
    quests: int = 0  # given by that NPC, and completed
    facts: Mapping[str, int] = field(default_factory=dict)
    held: Mapping[str, int] = field(default_factory=dict)  # items and currencies
    # By written quest and ending: the game minute at which it was last reached.
    ended: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    now: int = 0  # in game minutes
    active: frozenset[str] = frozenset()  # the written quests in hand
    gone: frozenset[str] = frozenset()  # NPCs and targets, on the game's word

    def ended_at(self, quest: str, ending: str = "") -> int | None:
        """When a written quest last ended: in this way, or else in any."""
        reached = self.ended.get(quest, {})
        return reached.get(ending) if ending else max(reached.values(), default=None)


@dataclass(frozen=True, slots=True)
class Clause:
    """One thing that a condition asks, such as that the fact `trusted` is at least 1."""

    key: Key
    name: str = ""  # of a stage, fact, item or written quest
    figure: int = 1
    ending: str = ""  # of that quest; empty for any

    def holds(self, standing: Standing) -> bool:
        match self.key:
            case "facts":
                return standing.facts.get(self.name, 0) >= self.figure
            case "facts_below":
                return standing.facts.get(self.name, 0) < self.figure
            case "ended":
                return any(map(self.means, standing.ended.get(self.name, ())))
            case "waited":
                then = standing.ended_at(self.name, self.ending)
                return then is not None and standing.now - then >= self.figure
            case "after":
                return self.name in standing.cleared
            case "holds":
                return standing.held.get(self.name, 0) >= self.figure
            case "chapter" | "level" | "affinity" | "quests":
                return bool(getattr(standing, self.key) >= self.figure)

    def means(self, ending: str) -> bool:
        """Whether an `ended` or `waited` clause counts this ending of its quest."""
        if self.ending:
            return ending == self.ending
        return self.key == "waited" or ending not in UNCHOSEN


@dataclass(frozen=True, slots=True)
class Condition:
    """Every clause of `when` must hold, and none of `unless`. With neither, it always holds."""

    when: tuple[Clause, ...] = ()
    unless: tuple[Clause, ...] = ()

    def holds(self, standing: Standing) -> bool:
        return all(clause.holds(standing) for clause in self.when) and not any(
            clause.holds(standing) for clause in self.unless
        )

    def clauses(self, *keys: Key) -> Iterator[Clause]:
        """Those of both parts that have one of these keys."""
        return (clause for clause in (*self.when, *self.unless) if clause.key in keys)

    @property
    def stages(self) -> tuple[str, ...]:
        """The stages that must be cleared for it to hold."""
        return tuple(clause.name for clause in self.when if clause.key == "after")


ALWAYS = Condition()
