"""The roll that stands in for a stage: what moves it, and what a win yields."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from itertools import product
from math import floor

from mcp_npc_tasks.readers.ruleset.play import item_kind
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.tabletop.rules import d20, d100
from mcp_npc_tasks.tabletop.rules.checks import Check, Plan
from mcp_npc_tasks.world.model import Item, ItemLine, Stage, World
from mcp_npc_tasks.world.ruleset.model import Ruleset, Sheet

_PERCENT_A_POINT = 5  # a point is one face of a d20
_FEE_SHARE = Fraction(1, 5)  # of a level 1 stage, where the table sets no failure_gold


def best_gear(world: World, rules: Ruleset, level: int, held: Collection[str]) -> dict[str, int]:
    """The best piece of each kind that a player of this level holds, with its points."""
    gear = rules.bonuses.gear
    usable = (name for name in held if gear.get(name) and world.items[name].level <= level)
    best = {item_kind(world.items[name]): name for name in sorted(usable, key=gear.__getitem__)}
    return {name: gear[name] for name in best.values()}


def benefit(
    world: World, rules: Ruleset, reach: Reach, gear: Mapping[str, int], ware: Item
) -> str | None:
    """What a ware would add to attempts, if it is a consumable or beats this gear this chapter."""
    if points := rules.bonuses.consumables.get(ware.name):
        return world.say("+{points} once", points=points)
    points = rules.bonuses.gear.get(ware.name, 0)
    worn = (p for name, p in gear.items() if item_kind(world.items[name]) == item_kind(ware))
    if points <= max(worn, default=0):
        return None
    if ware.level <= reach.level:
        return f"+{points}"
    if ware.level <= world.chapter(reach.chapter).max_level:
        return world.say("+{points} at level {level}", points=points, level=ware.level)
    return None


def fits(rules: Ruleset, stage: Stage, approach: str) -> bool:
    return approach in rules.bonuses.approaches.get(stage.name, rules.skills)


def earned_points(
    rules: Ruleset,
    sheet: Sheet,
    stage: Stage,
    gear: Mapping[str, int],
    approach: str | None,
    item: str | None,
) -> dict[str, int]:
    """What the player brings to an attempt, one entry for each thing that adds something."""
    bonuses, points = rules.bonuses, {}
    if approach and fits(rules, stage, approach):
        skill = d20.skill_bonus(rules.d20, sheet, approach)
        points["approach"] = min(max(skill, 1), bonuses.max_approach)
    points["level"] = min(sheet.level // bonuses.levels_per_point, bonuses.max_level)
    points |= {f"gear: {name}": bonus for name, bonus in gear.items()}
    if item:
        points[f"used: {item}"] = bonuses.consumables[item]
    return {name: bonus for name, bonus in points.items() if bonus}


def failure_fee(world: World, rules: Ruleset, stage: Stage) -> int:
    """The gold that a lost attempt costs. It is never nothing."""
    usual = max(1, floor(world.worth_at(1) * _FEE_SHARE))
    return (rules.attempts.failure_gold or usual) * (stage.chapter or 1)


def plan_attempt(
    rules: Ruleset, sheet: Sheet, stage: Stage, difficulty: str, points: Mapping[str, int]
) -> Plan:
    attempts, attribute = rules.attempts, rules.attempts.attribute_of(stage.name)
    harder = attempts.per_chapter * ((stage.chapter or 1) - 1)
    check: Check
    if rules.dice_system == "d20":
        bonuses = {**d20.bonuses(rules.d20, sheet, attribute), **points}
        dc = attempts.dc[difficulty] + harder
        check = d20.D20Check(bonuses, dc, naturals=rules.d20.naturals["check"])
    else:
        moves = {**points, "chapter": -harder}
        bonuses = {name: _PERCENT_A_POINT * bonus for name, bonus in moves.items() if bonus}
        value = (d100.value_of(rules.d100, sheet, attribute) or 0) + sum(bonuses.values())
        grade = attempts.levels[difficulty] if rules.d100.difficulty_levels else "regular"
        check = d100.D100Check(d100.held(value), grade, bonuses=bonuses or None)
    about = {"stage": stage.name, "stage_difficulty": difficulty, "attribute": attribute}
    return Plan(sheet.id, sheet.key, check, about)


def percent_won(check: Check) -> int:
    """Found by rolling the check on every way that its dice can fall."""
    falls = list(product(range(1, 21)) if check.system == "d20" else product(*[range(1, 11)] * 2))

    def wins(faces: list[int]) -> bool:
        return check.roll(lambda sides: faces.pop()).success

    return 100 * sum(wins(list(faces)) for faces in falls) // len(falls)


def loot_of(rules: Ruleset, stage: Stage, difficulty: str) -> list[ItemLine]:
    """A thing that a stage yields one of is one of a kind, on any difficulty."""
    times = rules.attempts.loot[difficulty]
    return [
        ItemLine(line.item_name, floor(line.count * times)) if line.count > 1 else line
        for line in stage.loot
    ]
