"""Drafts and quests as callers see them, in the world's own words."""

from collections.abc import Iterable, Sequence

from mcp_npc_tasks.calls.replies import ObjectiveView
from mcp_npc_tasks.quests.formats import to_fields
from mcp_npc_tasks.quests.records import Draft, Quest
from mcp_npc_tasks.quests.replies import (
    AffinityView,
    DraftView,
    EndingView,
    PromiseView,
    QuestEntry,
    QuestView,
    StandingView,
    TermsView,
)
from mcp_npc_tasks.quests.rules.endings import Way, as_offered, endings_of, lines_of
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.seals import seal_of
from mcp_npc_tasks.quests.words.speech import terms_in_words
from mcp_npc_tasks.steps.clear import difficulty_label
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.world.model import ItemLine, World
from mcp_npc_tasks.world.step import Progress
from mcp_npc_tasks.world.written import Goods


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


def objective_view(world: World, progress: Progress) -> ObjectiveView:
    step = progress.step
    return ObjectiveView(
        kind=step.action,
        name=step.target,
        have=progress.have,
        need=step.count,
        met=progress.met,
        difficulty=difficulty_label(world, step),
        by_winning=None if progress.met else kind_of(step.action).done_at(world, step) or None,
    )


def listed(world: World, lines: Iterable[ItemLine]) -> str:
    return world.listed(world.goods(line.item_name, line.count) for line in lines)


def choices_in_words(world: World, options: Iterable[Goods]) -> str:
    each = ((world.goods(*line) for line in option.items()) for option in options)
    return world.listed(map(" + ".join, each))


def summary(world: World, terms: Terms) -> str:
    """The whole of the terms, as the giver says them."""
    terms = as_offered(terms)
    has_lead = not (terms.source and terms.is_written) or terms.source.lead
    choices = endings_of(terms)[0].reward_choices if has_lead else ()
    return terms_in_words(world, terms, [*map(lines_of, choices)])


def ending_views(world: World, terms: Terms, ways: Iterable[Way]) -> list[EndingView] | None:
    """None for a model's quest, whose one ending its own fields describe."""
    if not terms.endings:
        return None
    return [
        EndingView(
            ending=way.ending.id,
            label=way.ending.label or None,
            finish_npc=way.ending.receiver,
            objectives=[objective_view(world, x) for x in way.progress[len(terms.steps) :]] or None,
            ready=way.is_ready,
            rewards=lines_of(way.ending.rewards),
            reward_choices=[*map(lines_of, way.ending.reward_choices)] or None,
        )
        for way in ways
    ]


def quest_entry(
    quest: Quest, *, ready: bool = False, endings: Sequence[EndingView] | None = None
) -> QuestEntry:
    terms = quest.terms
    return QuestEntry(
        task_id=quest.reference,
        title=terms.title,
        status=quest.status,
        follows=terms.follows or None,
        reward_choices=terms.reward_choices or None if ready and not endings else None,
        endings=endings,
    )


def changes_left(world: World, draft: Draft) -> int:
    first = draft.versions[0]
    is_fixed = first.terms.is_written and first.ceiling == first.reward_value
    return 0 if is_fixed else max(0, world.settings.bargaining.changes - draft.changes)


def draft_view(
    world: World, draft: Draft, warnings: Sequence[str] = (), pay_basis: str | None = None
) -> DraftView:
    version = draft.current
    return DraftView(
        draft_id=draft.reference,
        version=len(draft.versions),
        seal=seal_of(draft),
        draft_summary=summary(world, version.terms),
        terms=TermsView(**to_fields(as_offered(version.terms), world)),
        reward_value=version.reward_value,
        reward_history=[each.reward_value for each in draft.versions],
        reward_budget=version.budget,
        bargain_ceiling=version.ceiling,
        bargain_remaining=changes_left(world, draft),
        warnings=warnings,
        pay_basis=pay_basis,
        quest=version.terms.written_id or None,
        want=version.terms.want_id or None,
        reason=version.terms.source.reason if version.terms.source else None,
    )


def promise_view(world: World, quest: Quest) -> PromiseView:
    return PromiseView(
        **to_fields(as_offered(quest.terms), world),
        task_id=quest.reference,
        description=quest.script.description,
        reward_value=quest.reward_value,
        quest=quest.terms.written_id or None,
    )


def quest_view(world: World, quest: Quest) -> QuestView:
    source = quest.terms.source
    ending = source.lead or None if source and quest.status == "completed" else None
    return QuestView(
        **dict(promise_view(world, quest)), status=quest.status, giver=quest.npc, ending=ending
    )
