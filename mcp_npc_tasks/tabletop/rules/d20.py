"""Rolling a d20 against a DC."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mcp_npc_tasks.tabletop.rules.dice import Advantage, Draw, Opposed, Outcome
from mcp_npc_tasks.world.ruleset.model import D20Rules, Sheet


@dataclass(frozen=True, slots=True)
class D20Check:
    """Every figure that decides the roll, so that it can be replayed with no world at hand."""

    bonuses: Mapping[str, int]
    dc: int | None  # None when an opponent's roll sets it
    advantage: Advantage = "normal"
    naturals: bool = True
    opposing_bonus: int = 0
    system: Literal["d20"] = "d20"

    def roll(self, draw: Draw) -> Outcome:
        dice = (draw(20),) if self.advantage == "normal" else (draw(20), draw(20))
        kept = min(dice) if self.advantage == "disadvantage" else max(dice)
        against = draw(20) if self.dc is None else None
        total = kept + sum(self.bonuses.values())
        dc = (self.dc or 0) if against is None else against + self.opposing_bonus
        critical = self.naturals and kept in (1, 20)
        success = kept == 20 if critical else total >= dc
        verdict = ("critical_" if critical else "") + ("success" if success else "failure")
        opposed = None
        if against:
            opposed = Opposed(against, self.opposing_bonus, "win" if success else "lose")
        bonuses = self.bonuses or None
        return Outcome(dice, kept, verdict, success, bonuses, total, dc, opposed=opposed)


def attribute_modifier(sheet: Sheet, attribute: str | None) -> int:
    return (sheet.attributes.get(attribute or "", 10) - 10) // 2


def skill_bonus(rules: D20Rules, sheet: Sheet, skill: str | None) -> int:
    value = sheet.skills.get(skill or "", 0)
    if rules.skill_mode == "table":
        return min(value // 20, 4)
    return 2 + (sheet.level - 1) // 4 if value else 0


def bonuses(
    rules: D20Rules, sheet: Sheet, attribute: str, skill: str | None = None, modifier: int = 0
) -> dict[str, int]:
    """Those that are not zero."""
    parts = {
        "attribute": attribute_modifier(sheet, attribute),
        "skill": skill_bonus(rules, sheet, skill),
        "modifier": modifier,
    }
    return {name: bonus for name, bonus in parts.items() if bonus}


def defence(rules: D20Rules, sheet: Sheet) -> int:
    return 10 + attribute_modifier(sheet, rules.defence_attribute) + sheet.armour


def helped(advantage: Advantage) -> Advantage:
    return "normal" if advantage == "disadvantage" else "advantage"
