"""Doing one of the world's own actions to a target, a number of times."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.goals import leaning
from mcp_npc_tasks.steps.kind import Asking, Candidate, StepKind, choose_from, count_violations
from mcp_npc_tasks.steps.reach import Reach, playable_stages
from mcp_npc_tasks.world.keywords import KeywordIndex, Pool
from mcp_npc_tasks.world.model import Npc, Stage, Target, World, per_world
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.step import Step, Steps, phrase
from mcp_npc_tasks.world.wants import FIGHTS

_LEVELS_ABOVE = 2  # a suggested target is at most this far above the player
_STAGES_NAMED = 3


class Deed(StepKind):
    noun = "target"
    is_tallied = is_work = True

    def among(self, world: World) -> Index[Target]:
        return world.targets

    def known_to(self, ask: Asking) -> Index[Target]:
        return _targets_by(ask.world, ask.reach)

    def faults(self, world: World, step: Step) -> Iterator[Violation]:
        yield from super().faults(world, step)
        if (target := world.targets.get(step.target)) and self.action not in target.actions:
            own = ", ".join(target.actions)
            yield Violation(
                "wrong_action",
                "action",
                world.tell("Nobody can {action} {target}.", action=self.action, target=target.name),
                world.tell("Its actions: {own}.", own=own),
            )

    def words(self, world: World, step: Step) -> str:
        target = step.target if step.count == 1 else world.goods(step.target, step.count)
        return world.say(phrase(self.action), target=target)

    def unmet(self, world: World, step: Step, have: int) -> tuple[str, str]:
        todo = self.words(world, replace(step, count=step.count - have))
        return (
            world.tell(
                "The player has done {have} of {count}: {todo}.",
                have=have,
                count=step.count,
                todo=self.words(world, replace(step, count=1)),
            ),
            world.tell("Still to do: {todo}.", todo=todo)
            + how_to_do(world, self.done_at(world, step)),
        )

    def done_at(self, world: World, step: Step) -> Sequence[str]:
        stages = stages_with(world, step) if world.ruleset and world.keeps_journal else ()
        return [stage.name for stage in stages[:_STAGES_NAMED]]

    def worth(self, world: World, step: Step) -> Fraction:
        """The deeds that one win does are together worth no more than its stage."""
        fits = (_fit(world, stage.name) for stage in stages_with(world, step))
        return _listed_worth(world, step) * min(fits, default=1)

    def pool(self, ask: Asking, others: Steps) -> Pool:
        world, reach = ask.world, ask.reach
        pool = _open_targets(world, self.action, reach, ask.giver, ask.only_at_the_table)
        stages = (world.stages[name] for name in leaning(world, reach, ask.seed))
        playable = (s for s in stages if any(need <= reach.level for need in s.levels.values()))
        return pool.led_by(target for stage in playable for target in stage.targets)

    def tolerates(self, ask: Asking, step: Step, others: Steps) -> bool:
        if (target := self.known_to(ask).get(step.target)) is None:
            return False
        is_fair = _may_ask(ask.world, ask.giver, self.action, target)
        return is_fair and not any(self.faults(ask.world, step))

    def violations(self, ask: Asking, step: Step, others: Steps) -> Iterator[Violation]:
        world, target = ask.world, ask.world.targets[step.target]
        yield from self.faults(world, step)
        if not ask.reach.can_meet(target):
            message = world.tell("{target} cannot be reached now.", target=target.name)
            fix = choose_from(world, self.pool(ask, others).ranked([target.area], ask.seed))
            yield Violation("target_locked", "target", message, fix)
        elif not _may_ask(world, ask.giver, self.action, target):
            message = world.tell(
                "{target} is no foe of {giver}.", target=target.name, giver=ask.giver.name
            )
            fix = choose_from(world, self.pool(ask, others).ranked([target.area], ask.seed))
            yield Violation("not_a_foe", "target", message, fix)
        yield from count_violations(world, target.name, step.count, world.most_deeds(target))

    def warning(self, ask: Asking, step: Step, others: Steps) -> str | None:
        if not ask.only_at_the_table or self.attempts_needed(ask, replace(step, count=1)):
            return None
        return ask.world.tell(
            "No open stage has {target}, so only a game can report this step.", target=step.target
        )

    def attempts_needed(self, ask: Asking, step: Step) -> int:
        most = _per_clear(ask.world, ask.reach, self.action).get(step.target)
        return -(-step.count // most) if most else 0

    def suggest(self, ask: Asking, target: str, others: Steps, keywords: Sequence[str]) -> Step:
        """As many as one clear meets, or else a handful."""
        count = _per_clear(ask.world, ask.reach, self.action).get(target) or 3 + ask.seed % 4
        return self.mended(ask, Step(self.action, target, count))

    def candidate(self, ask: Asking, target: str) -> Candidate:
        own = ask.world.targets[target]
        return Candidate(
            self.action,
            target,
            ask.world.most_deeds(own),
            area=own.area,
            description=own.description,
        )


def _may_ask(world: World, giver: Npc, action: str, target: Target) -> bool:
    """Nobody orders a deed done to themselves, or the defeat of anyone peaceful.

    An NPC is a foe only to those who dislike them."""
    is_foe = target.name not in world.npcs and not target.is_peaceful
    is_foe = is_foe or target.name in world.wants.person(giver.name).dislikes
    return target.name != giver.name and (is_foe or action not in FIGHTS)


def deeds_of_clear(world: World, stage: Stage) -> list[Step]:
    """What one clear of this stage does besides, at the table."""
    return [Step(world.targets[name].actions[0], name, n) for name, n in stage.targets.items()]


def stages_with(world: World, deed: Step) -> Sequence[Stage]:
    """The stages whose clear does this deed, earliest first."""
    return _stages_by_deed(world).get((deed.action, deed.target), ())


def how_to_do(world: World, stages: Sequence[str]) -> str:
    """A sentence to add to another, for a deed that is done at these stages."""
    names = world.tell(" or ").join(stages)
    words = world.tell(" That is done by winning {names} with attempt_stage.", names=names)
    return words if stages else ""


@per_world
def _stages_by_deed(world: World) -> Mapping[tuple[str, str], Sequence[Stage]]:
    found: dict[tuple[str, str], list[Stage]] = {}
    for stage in sorted(world.stages.values(), key=lambda s: s.chapter or len(world.chapters) + 1):
        for deed in deeds_of_clear(world, stage):
            found.setdefault((deed.action, deed.target), []).append(stage)
    return found


def _listed_worth(world: World, deed: Step) -> Fraction:
    target = world.targets[deed.target]
    by_level = world.worth_at(target.level) * world.settings.effort.deed
    return deed.count * Fraction(max(1, by_level if target.worth is None else target.worth))


@per_world
def _fit(world: World, stage: str) -> Fraction:
    """The factor that brings a stage's deeds down to its own worth, where they come to more."""
    deeds = sum(_listed_worth(world, deed) for deed in deeds_of_clear(world, world.stages[stage]))
    clear = CLEAR.worth(world, CLEAR.resolved(world, Step(CLEAR.action, stage)))
    return min(Fraction(1), clear / deeds)


@per_world
def _per_clear(world: World, reach: Reach, action: str) -> Mapping[str, int]:
    """The most of each target that one clear of an open stage meets."""
    deeds = (
        deed for stage in playable_stages(world, reach) for deed in deeds_of_clear(world, stage)
    )
    return {d.target: d.count for d in sorted(deeds, key=lambda d: d.count) if d.action == action}


@per_world
def _targets_by(world: World, reach: Reach) -> Index[Target]:
    return Index(target for target in world.targets.values() if reach.can_meet(target))


@per_world
def _open_targets(world: World, action: str, reach: Reach, giver: Npc, at_table: bool) -> Pool:
    targets = _targets_by(world, reach)
    pool = Pool(
        partial(_target_keywords, world),
        (
            t.name
            for t in targets.values()
            if action in t.actions and _may_ask(world, giver, action, t)
        ),
        lambda name: targets[name].level <= reach.level + _LEVELS_ABOVE,
        lambda name: targets[name].level > 0,
        lambda name: targets[name].chapter >= reach.chapter - 1,
        lambda name: targets[name].area == giver.area,
    )
    is_staged = at_table and any(stage.targets for stage in world.stages.values())
    return pool.where(_per_clear(world, reach, action).__contains__) if is_staged else pool


@per_world
def _target_keywords(world: World) -> KeywordIndex:
    return KeywordIndex(
        (t.name, t.aliases, " ".join([t.area, *t.actions])) for t in world.targets.values()
    )
