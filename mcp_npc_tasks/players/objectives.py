"""The two things that a task can ask for or give, and when each counts as done."""

from collections.abc import Mapping
from dataclasses import dataclass

from mcp_npc_tasks.world.kinds import Difficulty


@dataclass(frozen=True, slots=True)
class ItemLine:
    item_name: str
    count: int


@dataclass(frozen=True, slots=True)
class Requirement:
    stage_name: str
    difficulty: Difficulty


@dataclass(frozen=True, slots=True)
class Clears:
    """Keep `mark` when a player takes a task on, to tell later clears from earlier ones."""

    marks: Mapping[Requirement, int]

    @property
    def mark(self) -> int:
        return max(self.marks.values(), default=0)

    def meets(self, wanted: Requirement, since_mark: int) -> bool:
        """A harder difficulty counts too."""
        hard_enough = (level for level in Difficulty if level.rank >= wanted.difficulty.rank)
        clears = (Requirement(wanted.stage_name, level) for level in hard_enough)
        return any(self.marks.get(clear, 0) > since_mark for clear in clears)
