"""Terms, drafts and quests as callers see them, in the world's own words."""

from collections.abc import Iterable, Sequence
from typing import Any

from mcp_npc_tasks.players.objectives import ItemLine, Requirement
from mcp_npc_tasks.players.rules import Reach
from mcp_npc_tasks.quests.records import Draft, Quest
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World

Fields = dict[str, Any]


def standing_fields(world: World, reach: Reach) -> Fields:
    chapter = world.chapter(reach.chapter)
    return {"chapter": chapter.number, "chapter_name": chapter.name, "level": reach.level}


def affinity_fields(world: World, before: int, after: int) -> Fields:
    levels = world.settings.affinity
    return {
        "affinity": after,
        "affinity_level": world.affinity_label(after),
        "new_affinity_level": levels.level_at(before) is not levels.level_at(after),
    }


def requirement_fields(world: World, requirements: Iterable[Requirement]) -> list[Fields]:
    return [
        {"stage_name": r.stage_name, "difficulty": world.difficulties.label(r.difficulty)}
        for r in requirements
    ]


def terms_fields(world: World, terms: Terms) -> Fields:
    return {
        "task_type": world.task_types.label(terms.task_type),
        "title": terms.title,
        "rewards": terms.rewards,
        "finish_requirements": requirement_fields(world, terms.finish_requirements),
        "finish_submit_items": terms.finish_submit_items,
        "finish_contain_items": terms.finish_contain_items,
        "get_npc": terms.get_npc,
        "finish_npc": terms.finish_npc,
    }


def draft_arguments(world: World, giver: str, terms: Terms) -> Fields:
    """For draft_agent_task, without what goes without saying."""
    fields = terms_fields(world, terms).items()
    return {key: value for key, value in fields if value and (key, value) not in _implied(giver)}


def _implied(giver: str) -> Sequence[tuple[str, str]]:
    return ("get_npc", giver), ("finish_npc", giver)


def listed(world: World, lines: Iterable[ItemLine]) -> str:
    return world.say(", ", "、").join(f"{line.item_name} ×{line.count}" for line in lines)


def summary(world: World, terms: Terms) -> str:
    say = world.say
    steps = []
    for requirement in terms.finish_requirements:
        stage, level = requirement.stage_name, world.difficulties.label(requirement.difficulty)
        steps.append(say(f"clear {stage} ({level})", f"通关{stage}（{level}）"))
    if handed_in := listed(world, terms.finish_submit_items):
        steps.append(say(f"hand in {handed_in}", f"上交{handed_in}"))
    if shown := listed(world, terms.finish_contain_items):
        steps.append(say(f"show {shown}", f"出示{shown}"))
    steps.append(say(f"talk to {terms.finish_npc}", f"找{terms.finish_npc}交谈"))
    todo, rewards = say("; ", "；").join(steps), listed(world, terms.rewards)
    return say(
        f"{terms.title}: {todo}. Pays {rewards}.", f"{terms.title}：{todo}。奖励：{rewards}。"
    )


def changes_left(world: World, draft: Draft) -> int:
    return max(0, world.settings.bargaining.changes - draft.changes)


def draft_fields(world: World, draft: Draft, warnings: Sequence[str] = ()) -> Fields:
    version = draft.current
    return {
        "draft_id": draft.reference,
        "draft_summary": summary(world, version.terms),
        "terms": terms_fields(world, version.terms),
        "reward_value": version.reward_value,
        "reward_history": [each.reward_value for each in draft.versions],
        "reward_budget": version.budget,
        "bargain_ceiling": version.ceiling,
        "bargain_remaining": changes_left(world, draft),
        "warnings": warnings,
    }


def promise_fields(world: World, quest: Quest) -> Fields:
    """What never changes after confirmation."""
    return {
        "task_id": quest.reference,
        **terms_fields(world, quest.terms),
        "description": quest.script.description,
        "reward_value": quest.reward_value,
    }


def quest_fields(world: World, quest: Quest) -> Fields:
    return promise_fields(world, quest) | {"status": quest.status, "giver": quest.npc}
