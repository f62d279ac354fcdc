"""A step, and what is known of a player's work on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mcp_npc_tasks.world.names import Vocabulary


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    target: str  # the world's exact name, once it is resolved
    count: int = 1
    difficulty: str | None = None


Steps = tuple[Step, ...]

# Outside, these can also be written as a stage or an item in a list that implies the action.
LISTED_ACTIONS = frozenset({"clear", "hand_in", "show"})


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a player has done and holds."""

    # The mark of the latest clear, by stage and difficulty. Marks rise, so "after" needs no clock.
    clears: Mapping[tuple[str, str], int] = field(default_factory=dict)
    held: Mapping[str, int] = field(default_factory=dict)

    @property
    def mark(self) -> int:
        """Kept when a player takes a task on, to tell later clears from earlier ones."""
        return max(self.clears.values(), default=0)


@dataclass(frozen=True, slots=True)
class Progress:
    step: Step
    have: int

    @property
    def met(self) -> bool:
        return self.have >= self.step.count


def entry_of(step: Step, difficulties: Vocabulary[str] | None = None) -> dict[str, Any]:
    """A step as JSON, for a list that implies its action. Without labels, it is for storing."""
    if step.difficulty is None:
        return {"item_name": step.target, "count": step.count}
    difficulty = difficulties.label(step.difficulty) if difficulties else step.difficulty
    return {"stage_name": step.target, "difficulty": difficulty}


def step_from(entry: Mapping[str, Any], action: str | None = None) -> Step:
    """The reverse of `entry_of`. With no action, a stage is to be cleared and an item shown."""
    stage, count = entry.get("stage_name"), entry.get("count")
    return Step(
        action or ("clear" if stage else "show"),
        stage or entry.get("item_name") or "",
        1 if count is None else count,
        entry.get("difficulty"),
    )
