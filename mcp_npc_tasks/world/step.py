"""A step, and what is known of a player's work on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mcp_npc_tasks.language import Said
from mcp_npc_tasks.world.names import Vocabulary


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    target: str  # the world's exact name, once it is resolved
    count: int = 1
    difficulty: str | None = None


Steps = tuple[Step, ...]
Starts = tuple[int, ...]  # for each step that has begun to count, what `StepKind.start` gave

# Outside, these can also be written as a stage or an item in a list that implies the action.
LISTED_ACTIONS = frozenset({"clear", "hand_in", "show"})


@dataclass(frozen=True, slots=True)
class Promise:
    """Gold that an NPC will pay for these steps, outside a quest."""

    npc: str
    steps: Steps
    gold: int


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a player has done and holds."""

    # The mark of the latest clear, by stage and difficulty. Marks rise, so "after" needs no clock.
    clears: Mapping[tuple[str, str], int] = field(default_factory=dict)
    held: Mapping[str, int] = field(default_factory=dict)
    deeds: Mapping[tuple[str, str], int] = field(default_factory=dict)  # totals by action, target

    @property
    def mark(self) -> int:
        """Kept when a player takes a task on, to tell later clears from earlier ones."""
        return max(self.clears.values(), default=0)

    def after(self, done: Step) -> "Evidence":
        """The same, with one more clear or deed."""
        if done.difficulty:
            return replace(
                self, clears={**self.clears, (done.target, done.difficulty): self.mark + 1}
            )
        key = done.action, done.target
        return replace(self, deeds={**self.deeds, key: self.deeds.get(key, 0) + done.count})


@dataclass(frozen=True, slots=True)
class Progress:
    step: Step
    have: int

    @property
    def met(self) -> bool:
        return self.have >= self.step.count


def entry_of(
    step: Step, difficulties: Vocabulary[str] | None = None, *, listed: bool = True
) -> dict[str, Any]:
    """A step as JSON: with its action, or `listed` where that is implied. Labels are not stored."""
    difficulty = step.difficulty and (
        difficulties.label(step.difficulty) if difficulties else step.difficulty
    )
    if not listed:
        entry = {"action": step.action, "target": step.target}
        return entry | ({"difficulty": difficulty} if difficulty else {"count": step.count})
    if difficulty:
        return {"stage_name": step.target, "difficulty": difficulty}
    return {"item_name": step.target, "count": step.count}


def step_from(entry: Mapping[str, Any], action: str | None = None) -> Step:
    """The reverse of `entry_of`. With no action at all, a stage is cleared and an item shown."""
    stage, count = entry.get("stage_name"), entry.get("count")
    return Step(
        action or entry.get("action") or ("clear" if stage else "show"),
        entry.get("target") or stage or entry.get("item_name") or "",
        1 if count is None else count,
        entry.get("difficulty") or None,
    )


_PHRASES = {
    "clear": Said("step|clear {target}"),
    "hand_in": Said("step|hand in {target}"),
    "show": Said("step|show {target}"),
    "talk": Said("step|talk to {target}"),
    "defeat": Said("step|defeat {target}"),
    "visit": Said("step|visit {target}"),
    "use": Said("step|use {target}"),
    "craft": Said("step|craft {target}"),
    "escort": Said("step|escort {target}"),
    "dig": Said("step|dig {target}"),
    "find": Said("step|find {target}"),
    "search": Said("step|search {target}"),
    "place": Said("step|place {target}"),
    "repair": Said("step|repair {target}"),
}


def phrase(action: str) -> Said:
    """How a step is worded. A pack translates the phrases of its own actions."""
    verb = action.replace("_", " ") + " " * action.isascii()
    return _PHRASES.get(action) or Said(f"step|{verb}{{target}}")
