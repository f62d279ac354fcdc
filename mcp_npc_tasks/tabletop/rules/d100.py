"""Rolling a d100 under a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mcp_npc_tasks.tabletop.rules.dice import Advantage, Draw, Opposed, Outcome
from mcp_npc_tasks.world.ruleset.model import D100Rules, Grade, Sheet

_RANKS = {
    "critical_failure": -1,
    "failure": 0,
    "regular_success": 1,
    "hard_success": 2,
    "extreme_success": 3,
    "critical_success": 4,
}


@dataclass(frozen=True, slots=True)
class D100Check:
    """Every figure that decides the roll, so that it can be replayed with no world at hand."""

    value: int
    difficulty: Grade = "regular"
    advantage: Advantage = "normal"
    opposing_value: int | None = None
    bonuses: Mapping[str, int] | None = None  # that are already in the value
    system: Literal["d100"] = "d100"

    def roll(self, draw: Draw) -> Outcome:
        dice = _percentiles(draw, 1 if self.advantage == "normal" else 2)
        kept = max(dice) if self.advantage == "disadvantage" else min(dice)
        achieved, opposed = level(kept, self.value), None
        if self.opposing_value is None:
            success = _RANKS[achieved] >= _RANKS[f"{self.difficulty}_success"]
        else:
            opposed = self._contest(achieved, _percentiles(draw, 1)[0], self.opposing_value)
            success = opposed.outcome == "win"
        verdict = achieved if success or achieved == "critical_failure" else "failure"
        return Outcome(
            dice,
            kept,
            verdict,
            success,
            self.bonuses,
            threshold=self.value,
            achieved=achieved,
            opposed=opposed,
        )

    def _contest(self, achieved: str, roll: int, value: int) -> Opposed:
        own, other = (_RANKS[achieved], self.value), (_RANKS[level(roll, value)], value)
        if own == other or max(own[0], other[0]) <= _RANKS["failure"]:
            return Opposed(roll, value, "tie")
        return Opposed(roll, value, "win" if own > other else "lose")


def _percentiles(draw: Draw, count: int) -> tuple[int, ...]:
    """One units die, finished with each of the tens dice."""
    units = draw(10) - 1
    return tuple(10 * (draw(10) - 1) + units or 100 for _ in range(count))


def needed(value: int, grade: Grade) -> int:
    """The highest roll that reaches this grade."""
    return value // {"regular": 1, "hard": 2, "extreme": 5}[grade]


def level(roll: int, value: int) -> str:
    if roll == 1:
        return "critical_success"
    if roll == 100 or (roll >= 96 and value < 50):
        return "critical_failure"
    if roll > value:
        return "failure"
    if roll <= needed(value, "extreme"):
        return "extreme_success"
    return "hard_success" if roll <= needed(value, "hard") else "regular_success"


def value_of(rules: D100Rules, sheet: Sheet, trait: str) -> int | None:
    """Of a skill, a stat or an attribute. No two of those share a name."""
    if trait in sheet.attributes:
        return sheet.attributes[trait] * rules.attribute_scale
    return sheet.skills.get(trait, sheet.stats.get(trait, rules.untrained.get(trait)))


def held(value: int) -> int:
    return max(1, min(value, 99))
