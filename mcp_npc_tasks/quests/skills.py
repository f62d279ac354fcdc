"""The quest prompts and references, and the figures that their templates are filled in with."""

import json
from collections.abc import Mapping
from fractions import Fraction
from math import floor
from typing import Any

from mcp_npc_tasks.calls.skills import Skill
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.quests.formats import LISTS
from mcp_npc_tasks.quests.pay.effort import easiest_quest, errand_fee
from mcp_npc_tasks.quests.pay.limits import daily_value
from mcp_npc_tasks.quests.samples import sample_of
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import item_value_cap
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.settings import TaskType
from mcp_npc_tasks.world.step import LISTED_ACTIONS

# Advice, not a rule: the least share of the allowed raise that a willing NPC grants, at the first
# level of affinity, at the second, and from the third on, which is also where it turns warm.
_USUAL_SHARE = (Fraction(0), Fraction(1, 5), Fraction(3, 5))


def _example(tool: str, arguments: Mapping[str, Any] | None = None, /, **more: Any) -> str:
    return f"{tool} {json.dumps({**(arguments or {}), **more}, ensure_ascii=False)}"


def _number(value: Fraction) -> str:
    return f"{float(value):g}"


def _percent(share: Fraction) -> str:
    return f"{_number(share * 100)}%"


def _common(world: World) -> dict[str, Any]:
    return {
        "rules": world.settings,
        "example": _example,
        "number": _number,
        "percent": _percent,
        "type_names": {t: world.task_types.label(t) for t in world.enabled_types},
        "xp_types": world.task_types.label_all(
            t for t in world.enabled_types if world.settings.task_types[t].mostly_xp
        ),
    }


def _levels(world: World) -> list[dict[str, Any]]:
    return [
        {
            "start": level.start,
            "name": world.affinity_label(level.start),
            "budget": level.budget,
            "usual_raise": level.max_raise * _USUAL_SHARE[min(index, len(_USUAL_SHARE) - 1)],
            "max_raise": level.max_raise,
        }
        for index, level in enumerate(world.settings.affinity.levels)
    ]


def _publishing(world: World) -> dict[str, Any]:
    return _common(world) | {"sample": sample_of(world)}


def _bargaining(world: World) -> dict[str, Any]:
    words, levels = world.settings.words, _levels(world)
    return _common(world) | {
        "sample": sample_of(world),
        "levels": levels,
        "warm_from": levels[: len(_USUAL_SHARE)][-1]["start"],
        "longest_description": world.longest_description,
        "few_lines": min(max(2, words.min_lines), words.max_lines),
        "many_lines": min(max(4, words.min_lines), words.max_lines),
    }


def _fields_of(own: TaskType) -> list[str]:
    if own.quest_object:
        return ["quest_object", "finish_npc"]
    if LISTED_ACTIONS.issuperset(own.actions):
        return [key for key, action in LISTS.items() if action in own.actions]
    return ["steps"]


def _task_types(world: World) -> dict[str, Any]:
    def row(task_type: str) -> dict[str, Any]:
        own = world.settings.task_types[task_type]
        has_stage = CLEAR.action in own.actions
        return {
            "name": world.task_types.label(task_type),
            "asks": world.either(*own.asks),
            "fields": _fields_of(own) or ["finish_npc"],
            "difficulties": world.difficulties.label_all(own.difficulties) if has_stage else [],
            "value_cap": item_value_cap(world, task_type, 1),
        }

    return _common(world) | {"types": [row(task_type) for task_type in world.enabled_types]}


def _reward_rules(world: World) -> dict[str, Any]:
    rewards = world.settings.rewards
    optional = world.optional_rewards
    low, high = easiest_quest(world, 1, world.stages.values())
    return _common(world) | {
        "regular": world.kinds.label_all(REGULAR_REWARDS),
        "optional": world.kinds.label_all(optional),
        "shop_only": world.kinds.label_all(k for k in optional if k in rewards.shop_only),
        "from_chapter": {
            world.kinds.label(kind): chapter
            for kind, chapter in rewards.from_chapter.items()
            if kind in optional
        },
        "low": floor(low),
        "high": floor(high),
        "fee": floor(errand_fee(world)),
        "daily_value": daily_value(world, 1),
    }


SKILLS = [
    Skill(
        "task-publishing",
        Told("When an NPC should offer a quest, and how to prepare, draft and present it."),
        figures=_publishing,
    ),
    Skill(
        "task-bargaining",
        Told("What to do when the player accepts, declines, haggles or wants another quest."),
        figures=_bargaining,
    ),
    Skill(
        "TASK_TYPES",
        Told("What each type of quest asks of the player in this world."),
        is_prompt=False,
        figures=_task_types,
    ),
    Skill(
        "REWARD_RULES",
        Told("What may be a reward in this world, and how the budget is worked out."),
        is_prompt=False,
        figures=_reward_rules,
    ),
]
