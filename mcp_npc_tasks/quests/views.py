"""Drafts and quests as callers see them, in the world's own words."""

from collections.abc import Iterable, Sequence

from mcp_npc_tasks.objectives.clear import difficulty_label
from mcp_npc_tasks.objectives.reach import Reach
from mcp_npc_tasks.objectives.step import Progress
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.quests.formats import to_fields
from mcp_npc_tasks.quests.records import Draft, Quest
from mcp_npc_tasks.quests.replies import (
    AffinityView,
    DraftView,
    ObjectiveView,
    PromiseView,
    QuestView,
    StandingView,
    TermsView,
)
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import ItemLine, World


def standing_view(world: World, reach: Reach) -> StandingView:
    chapter = world.chapter(reach.chapter)
    return StandingView(chapter=chapter.number, chapter_name=chapter.name, level=reach.level)


def affinity_view(world: World, before: int, after: int) -> AffinityView:
    levels = world.settings.affinity
    return AffinityView(
        affinity=after,
        affinity_level=world.affinity_label(after),
        new_affinity_level=levels.level_at(before) is not levels.level_at(after),
    )


def terms_view(world: World, terms: Terms) -> TermsView:
    return TermsView.model_validate(to_fields(terms, world))


def objective_view(world: World, progress: Progress) -> ObjectiveView:
    step = progress.step
    return ObjectiveView(
        kind=step.action,
        name=step.target,
        have=progress.have,
        need=step.count,
        met=progress.met,
        difficulty=difficulty_label(world, step),
    )


def listed(world: World, lines: Iterable[ItemLine]) -> str:
    return world.say(", ", "、").join(f"{line.item_name} ×{line.count}" for line in lines)


def summary(world: World, terms: Terms) -> str:
    say = world.say
    steps = [kind_of(step.action).words(world, step) for step in terms.steps]
    steps.append(say(f"talk to {terms.finish_npc}", f"找{terms.finish_npc}交谈"))
    todo, rewards = say("; ", "；").join(steps), listed(world, terms.rewards)
    return say(
        f"{terms.title}: {todo}. Pays {rewards}.", f"{terms.title}：{todo}。奖励：{rewards}。"
    )


def changes_left(world: World, draft: Draft) -> int:
    return max(0, world.settings.bargaining.changes - draft.changes)


def draft_view(world: World, draft: Draft, warnings: Sequence[str] = ()) -> DraftView:
    version = draft.current
    return DraftView(
        draft_id=draft.reference,
        draft_summary=summary(world, version.terms),
        terms=terms_view(world, version.terms),
        reward_value=version.reward_value,
        reward_history=[each.reward_value for each in draft.versions],
        reward_budget=version.budget,
        bargain_ceiling=version.ceiling,
        bargain_remaining=changes_left(world, draft),
        warnings=warnings,
    )


def promise_view(world: World, quest: Quest) -> PromiseView:
    return PromiseView(
        **to_fields(quest.terms, world),
        task_id=quest.reference,
        description=quest.script.description,
        reward_value=quest.reward_value,
    )


def quest_view(world: World, quest: Quest) -> QuestView:
    return QuestView(**dict(promise_view(world, quest)), status=quest.status, giver=quest.npc)
