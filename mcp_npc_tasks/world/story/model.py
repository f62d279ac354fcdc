"""What story.toml declares. Every name is the world's exact one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Secret:
    """Something that an NPC will tell once all of its conditions hold."""

    text: str
    affinity: int = 0
    chapter: int = 1
    quests: int = 0  # given by this NPC, and completed
    after: tuple[str, ...] = ()  # stages to clear


@dataclass(frozen=True, slots=True)
class Ending:
    text: str
    after: tuple[str, ...]  # stages to clear; at least one


@dataclass(frozen=True, slots=True)
class Story:
    openings: Mapping[int, str]  # by chapter number, as are the goals
    goals: Mapping[int, str]
    secrets: Mapping[str, Sequence[Secret]]  # by NPC
    ending: Ending | None

    @property
    def has_plot(self) -> bool:
        """Whether it leads anywhere. Secrets alone do not."""
        return bool(self.openings or self.goals or self.ending)
