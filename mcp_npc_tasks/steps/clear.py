"""Clearing a stage, on a difficulty or a harder one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.steps.goals import leaning
from mcp_npc_tasks.steps.items import wanted_items
from mcp_npc_tasks.steps.kind import Asking, Candidate, StepKind, choose_from, only_once
from mcp_npc_tasks.steps.reach import Reach, explain_closed, unlocked_stages, why_closed
from mcp_npc_tasks.world.keywords import KeywordIndex, Pool
from mcp_npc_tasks.world.model import Stage, World, per_world
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.settings import TaskType
from mcp_npc_tasks.world.step import Evidence, Step, Steps


class Clear(StepKind):
    noun = "stage"
    is_once = is_work = True

    def among(self, world: World) -> Index[Stage]:
        return world.stages

    def known_to(self, ask: Asking) -> Index[Stage]:
        return unlocked_stages(ask.world, ask.reach)

    def resolved(self, world: World, step: Step) -> Step:
        """With no difficulty, it takes the stage's easiest."""
        if (stage := world.stages.find(step.target)) is None:
            return step
        easiest = min(stage.levels, key=world.difficulties.rank, default=None)
        return replace(step, target=stage.name, difficulty=step.difficulty or easiest)

    def faults(self, world: World, step: Step) -> Iterator[Violation]:
        yield from super().faults(world, step)
        yield from only_once(world, step)
        if (stage := world.stages.get(step.target)) and step.difficulty not in stage.levels:
            name, offered = stage.name, ", ".join(world.difficulties.label_all(stage.levels))
            yield Violation(
                "difficulty_not_offered",
                "difficulty",
                world.tell("{name} has no such difficulty.", name=name),
                world.tell("Use one of: {offered}.", offered=offered),
            )

    def start(self, step: Step, evidence: Evidence) -> int:
        return evidence.mark

    def attempts_needed(self, ask: Asking, step: Step) -> int:
        return 1

    def have(self, world: World, step: Step, evidence: Evidence, since: int) -> int:
        hard_enough = world.difficulties.ids[world.difficulties.rank(step.difficulty) :]
        return int(any(evidence.clears.get((step.target, own), 0) > since for own in hard_enough))

    def words(self, world: World, step: Step) -> str:
        words, level = super().words(world, step), difficulty_label(world, step)
        graded = world.say("{text} ({difficulty})", text=words, difficulty=level)
        return graded if has_a_choice(world, step) else words

    def unmet(self, world: World, step: Step, have: int) -> tuple[str, str]:
        stage, level = step.target, difficulty_label(world, step)
        return (
            world.tell("{stage} is not cleared for this quest.", stage=stage),
            world.tell("Clear it on {level} or harder; earlier clears do not count.", level=level)
            if has_a_choice(world, step)
            else world.tell("Clear it; earlier clears do not count."),
        )

    def worth(self, world: World, step: Step) -> Fraction:
        stage, rank = world.stages[step.target], world.difficulties.rank
        if stage.worth is None:
            base, easiest = world.worth_at(min(stage.levels.values(), default=1)), 0
        else:
            base, easiest = Fraction(max(1, stage.worth)), min(map(rank, stage.levels), default=0)
        harder = max(0, rank(step.difficulty) - easiest)
        return base * (1 + world.settings.effort.per_difficulty * harder)

    def pool(self, ask: Asking, others: Steps) -> Pool:
        pool = _open_stages(ask.world, ask.reach, ask.task_type, ask.giver.area)
        if ask.rules.own_stage:
            return pool.only([ask.giver.spar_stage or ""])
        return pool.led_by(leaning(ask.world, ask.reach, ask.seed))

    def violations(self, ask: Asking, step: Step, others: Steps) -> Iterator[Violation]:
        world, stage, difficulty = ask.world, ask.world.stages[step.target], step.difficulty or ""
        allowed = _open_difficulties(ask.rules, ask.reach, stage)
        yield from only_once(world, step)
        is_foreign = ask.rules.own_stage and stage.name != ask.giver.spar_stage
        if difficulty in allowed and not is_foreign:
            return
        if allowed and not is_foreign:
            field, fix = "difficulty", choose_from(world, world.difficulties.label_all(allowed))
        else:
            nearby = self.pool(ask, others).ranked([stage.area], ask.seed)
            field, fix = "target", choose_from(world, nearby)
        if is_foreign:
            yield Violation("not_the_sparring_stage", field, ask.meaning, fix)
        if difficulty not in ask.rules.difficulties:
            label = world.task_types.label(ask.task_type)
            names = ", ".join(world.difficulties.label_all(ask.rules.difficulties))
            message = world.tell("{label} is played on: {names}.", label=label, names=names)
            yield Violation("wrong_difficulty", field, message, fix)
        if code := why_closed(ask.reach, stage, difficulty):
            yield Violation(code, field, explain_closed(world, ask.reach, stage, difficulty), fix)

    def suggest(self, ask: Asking, target: str, others: Steps, keywords: Sequence[str]) -> Step:
        levels = _open_difficulties(ask.rules, ask.reach, ask.world.stages[target])
        named = (level for level in map(ask.world.difficulties.find, keywords) if level in levels)
        usual = levels[ask.seed // 7 % min(2, len(levels))]
        return Step(self.action, target, difficulty=next(named, usual))

    def mended(self, ask: Asking, step: Step) -> Step:
        rank = ask.world.difficulties.rank
        levels = _open_difficulties(ask.rules, ask.reach, ask.world.stages[step.target])
        level = min(levels, key=lambda level: abs(rank(level) - rank(step.difficulty)))
        return Step(self.action, step.target, difficulty=level)

    def candidate(self, ask: Asking, target: str) -> Candidate:
        stage = ask.world.stages[target]
        levels = ask.world.difficulties.label_all(_open_difficulties(ask.rules, ask.reach, stage))
        return Candidate(
            self.action, target, area=stage.area, difficulties=levels, description=stage.description
        )


CLEAR = Clear("clear")


def difficulty_label(world: World, step: Step) -> str | None:
    return step.difficulty and world.difficulties.label(step.difficulty)


def has_a_choice(world: World, step: Step) -> bool:
    """Whether the step's difficulty is worth naming."""
    return step.target not in world.stages or len(world.stages[step.target].levels) > 1


def _open_difficulties(rules: TaskType, reach: Reach, stage: Stage) -> list[str]:
    return [level for level in rules.difficulties if why_closed(reach, stage, level) is None]


@per_world
def _open_stages(world: World, reach: Reach, task_type: str, area: str) -> Pool:
    rules = world.settings.task_types[task_type]
    sparring = {npc.spar_stage for npc in world.npcs.values()}

    def has_wanted_loot(stage: Stage) -> bool:
        wanted = wanted_items(world, task_type, reach.chapter).names
        return any(line.item_name in wanted for line in stage.loot)

    def is_fitting(name: str) -> bool:
        is_recent = (world.stages[name].chapter or reach.chapter) >= reach.chapter - 1
        return is_recent and name not in sparring

    legal = (
        stage.name
        for stage in world.stages.values()
        if _open_difficulties(rules, reach, stage)
        and (not rules.loot_only or has_wanted_loot(stage))
    )
    return Pool(
        partial(_stage_keywords, world),
        legal,
        is_fitting,
        lambda name: world.stages[name].area == area,
    )


@per_world
def _stage_keywords(world: World) -> KeywordIndex:
    return KeywordIndex(
        (stage.name, stage.aliases, " ".join([stage.area, *(x.item_name for x in stage.loot)]))
        for stage in world.stages.values()
    )
