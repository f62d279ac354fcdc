"""Pricing by effort: a quest is worth its steps, and errands can earn only so much."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor

from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.items import value_of
from mcp_npc_tasks.objectives.reach import Reach, playable_stages
from mcp_npc_tasks.objectives.step import Step, Steps
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.quests.rules.budget import Budget
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.world.model import Stage, World, per_world


@dataclass(frozen=True, slots=True)
class Repeat:
    action: str
    target: str
    times: int


@dataclass(frozen=True, slots=True)
class Earnings:
    """What a player has lately been paid for. Stored as JSON under these names."""

    day: int = 0
    on_game_time: bool = False
    from_errands: int = 0  # on that day
    repeats: tuple[Repeat, ...] = ()

    def times(self, step: Step) -> int:
        return sum(
            r.times for r in self.repeats if (r.action, r.target) == (step.action, step.target)
        )

    def on(self, day: int, on_game_time: bool) -> "Earnings":
        """As they stand on a later day. Each day forgets one time, of all that can pay again."""
        passed = day - self.day if on_game_time == self.on_game_time else 1
        if passed in (-1, 0):  # a clock that steps back over midnight begins no new day
            return self
        kept = (
            r if kind_of(r.action).pays_once else replace(r, times=r.times - abs(passed))
            for r in self.repeats
        )
        return Earnings(day, on_game_time, 0, tuple(r for r in kept if r.times > 0))

    def after(self, world: World, terms: Terms) -> "Earnings":
        """With one more quest paid."""
        times = Counter({(r.action, r.target): r.times for r in self.repeats})
        done = [(step.action, step.target) for step in _paid_steps(terms)]
        times.update(done if terms.in_order else set(done))
        gain = 0 if has_work(terms) else max(0, reward_value(world, terms) - outlay(world, terms))
        repeats = tuple(Repeat(*key, count) for key, count in times.items())
        return replace(self, from_errands=self.from_errands + gain, repeats=repeats)


@dataclass(frozen=True, slots=True)
class Part:
    """One reason for a quest's pay."""

    step: Step
    worth: Fraction
    is_repeat: bool


def has_work(terms: Terms) -> bool:
    """Whether a quest takes a stage or a deed. One that does not is an errand."""
    return any(kind_of(step.action).is_work for step in terms.steps)


def _paid_steps(terms: Terms) -> Steps:
    """The steps, and for an errand the walk to where it ends, which its fee pays for."""
    is_only_shown = terms.steps and all(kind_of(step.action).pays_once for step in terms.steps)
    steps = tuple(step for step in terms.steps if step.action != TALK.action)
    return (
        steps if has_work(terms) or is_only_shown else (*steps, Step(TALK.action, terms.finish_npc))
    )


def parts(world: World, terms: Terms, earnings: Earnings) -> list[Part]:
    """What each step is worth to this player now. One that names nothing real is worth nothing."""
    found: list[Part] = []
    for step in _paid_steps(terms):
        kind, times = kind_of(step.action), earnings.times(step)
        if terms.in_order:  # doing a thing again within one quest is a repeat too
            times += sum(
                (p.step.action, p.step.target) == (step.action, step.target) for p in found
            )
        if kind is TALK:
            worth = errand_fee(world)
        elif step.target in kind.among(world) and step.count > 0:
            worth = kind.worth(world, step)
        else:
            continue
        share = 0 if kind.pays_once else world.settings.effort.repeat
        found.append(Part(step, worth * share ** min(times, 100), times > 0))
    if terms.in_order:
        return found
    # One clear of a stage meets all its easier difficulties too, so only the hardest is work.
    by_worth = sorted(found, key=lambda part: part.worth)
    dearest = {(part.step.action, part.step.target): part for part in by_worth}
    return [part for part in found if part in dearest.values()]


def effort_budget(world: World, priced: Sequence[Part], affinity: int) -> tuple[Budget, int, int]:
    """The range of a first offer, the most that haggling can reach, and the work's part of that."""
    spread, level = world.settings.effort.spread, world.settings.affinity.level_at(affinity)
    work = level.budget * sum(p.worth for p in priced if kind_of(p.step.action).is_work)
    goods = sum(p.worth for p in priced if kind_of(p.step.action).consumes(p.step))
    # Neither affinity nor haggling moves what an errand pays, or friends could be milked for it.
    errand = floor(
        spread * goods + sum(p.worth for p in priced if not kind_of(p.step.action).is_work)
    )
    top = max(1, floor((1 + spread) * work)) if work else 0
    haggled = floor(top * (1 + level.max_raise))
    return Budget(floor((1 - spread) * (work + goods)), top + errand), haggled + errand, haggled


def outlay(world: World, terms: Terms) -> int:
    """The least that the handed-in goods can have cost the player."""
    shops = world.ruleset.shops if world.ruleset else None
    discount = shops.friend_discount + shops.haggle_discount if shops else 0
    return ceil(value_of(world, terms.handed_in) * (1 - discount))


def errand_room(world: World, chapter: int, earnings: Earnings) -> int:
    """What errands may still earn this player today, from all NPCs together."""
    return max(0, _errands_a_day(world, chapter) - earnings.from_errands)


@per_world
def errand_fee(world: World) -> Fraction:
    return _easiest(world, world.stages.values(), 1) * world.settings.effort.errand


@per_world
def _errands_a_day(world: World, chapter: int) -> int:
    level = world.chapter(chapter).min_level
    own = _easiest(
        world, [stage for stage in world.stages.values() if stage.chapter == chapter], level
    )
    best = max(
        (_worth(world, s) for s in playable_stages(world, Reach(chapter, level))), default=own
    )
    return floor(min(own, best) * world.settings.effort.errands_a_day)


def _easiest(world: World, stages: Iterable[Stage], level: int) -> Fraction:
    return min((_worth(world, stage) for stage in stages), default=world.worth_at(level))


def _worth(world: World, stage: Stage) -> Fraction:
    return CLEAR.worth(world, CLEAR.resolved(world, Step(CLEAR.action, stage.name)))
