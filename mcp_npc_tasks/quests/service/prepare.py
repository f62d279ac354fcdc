"""prepare_task_context: the facts to draft from, and a draft that passes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from pydantic_core import to_json

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.quests.arguments import Prepare
from mcp_npc_tasks.quests.hints import rule_hint
from mcp_npc_tasks.quests.replies import TaskContext
from mcp_npc_tasks.quests.rules.catalog import catalog_of
from mcp_npc_tasks.quests.rules.offers import (
    barrier,
    most_given,
    most_wanted,
    out_of_allowance,
    pick_objectives,
    reward_names,
)
from mcp_npc_tasks.quests.rules.proposal import propose
from mcp_npc_tasks.quests.rules.shapes import SHAPES, SUBMIT
from mcp_npc_tasks.quests.rules.situation import Situation, open_difficulties
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.service.meeting import meet_current_npc, refuse_type
from mcp_npc_tasks.quests.views import Fields, draft_arguments
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS, Kind, TaskType
from mcp_npc_tasks.world.model import Item, World

# The rest of 4 KB is for what the server adds: the hint, and any ignored keys.
_MAX_BYTES = 3700
_CANDIDATES = 6
_REWARD_CANDIDATES = 12
_PER_REWARD_TYPE = 4


async def prepare_task_context(call: Call, sent: Prepare) -> TaskContext:
    world, task_type, keywords = call.world, sent.task_type, sent.requirement_keywords
    situation = (await meet_current_npc(call)).situation
    if barred := barrier(situation, task_type):
        raise refuse_type(situation, barred)
    objectives = pick_objectives(situation, task_type, keywords)
    if objectives is None:
        raise refuse_type(situation, out_of_allowance(situation))
    asked = [*sent.reward_types.regular, *sent.reward_types.optional] or [*REGULAR_REWARDS]
    kinds = list(dict.fromkeys(kind.reward_type or kind for kind in asked))
    choices = {
        kind: reward_names(situation, objectives, kind, sent.reward_keywords, _PER_REWARD_TYPE)
        for kind in kinds
    }
    draft = propose(situation, objectives, choices)
    candidates = {
        "reward_item_candidates": _reward_candidates(situation, task_type, choices),
        **_requirement_candidates(situation, task_type, keywords),
    }
    rest = {
        "reward_budget": situation.plain_budget(task_type),
        "rule_hint": rule_hint(situation, task_type),
        "suggested_draft": draft_arguments(world, situation.giver.name, draft),
        "warnings": list(_departures(world, kinds, draft)) or None,
        "next": call.say(
            "Call draft_agent_task now, with suggested_draft or your own pick of the candidates.",
            "现在调用 draft_agent_task：直接用 suggested_draft，或从候选中自行挑选。",
        ),
    }
    while len(to_json(candidates | rest)) > _MAX_BYTES and any(candidates.values()):
        max(candidates.values(), key=len).pop()
    return TaskContext.model_validate(candidates | rest)


def _departures(world: World, asked: Sequence[Kind], draft: Terms) -> Iterator[str]:
    given = [world.items[line.item_name].kind.reward_type or Kind.OTHER for line in draft.rewards]
    if omitted := ", ".join(world.kinds.label_all(k for k in asked if k not in given)):
        yield world.say(
            f"Left out, since this NPC has none that is legal and fits: {omitted}.",
            f"该 NPC 没有合规且放得进预算的这些奖励，已略去：{omitted}。",
        )
    if added := ", ".join(world.kinds.label_all(k for k in given if k not in asked)):
        yield world.say(
            f"Added to meet the reward rules: {added}.", f"为满足奖励规则，已补上：{added}。"
        )


def _candidate(item: Item, max_count: int) -> Fields:
    return {"item_name": item.name, "price": item.price, "max_count": max_count}


def _reward_candidates(
    situation: Situation, task_type: TaskType, choices: Mapping[Kind, Sequence[str]]
) -> list[Fields]:
    """The best of each type in turn, so that trimming the list loses no type before it must."""
    world = situation.world
    in_turn = filter(None, chain.from_iterable(zip_longest(*choices.values())))
    names = islice(dict.fromkeys([world.gold.name, world.xp.name, *in_turn]), _REWARD_CANDIDATES)
    items = (world.items[name] for name in names)
    return [_candidate(item, most_given(situation, task_type, item)) for item in items]


def _requirement_candidates(
    situation: Situation, task_type: TaskType, keywords: Sequence[str]
) -> dict[str, list[Any]]:
    world, reach, seed = situation.world, situation.reach, situation.seed
    shape, catalog = SHAPES[task_type], catalog_of(world)
    if shape.talk_only:
        names = islice(catalog.npcs(situation.giver).ranked(keywords, seed), 2 * _CANDIDATES)
        npcs = (world.npcs[name] for name in names)
        return {
            "npc_list": [{"name": n.name, "titles": n.titles, "emotions": n.emotions} for n in npcs]
        }

    def wanted(name: str) -> Fields:
        return _candidate(world.items[name], most_wanted(situation, task_type, world.items[name]))

    items_key = "submit_item_candidates" if shape.items == SUBMIT else "contain_item_candidates"
    if not shape.stage:
        ranked = catalog.wanted_items(task_type, reach.chapter).ranked(keywords, seed)
        return {items_key: [wanted(name) for name in islice(ranked, 2 * _CANDIDATES)]}
    ranked = catalog.stage_pool(situation.giver, reach, task_type).ranked(keywords, seed)
    stages = [world.stages[name] for name in islice(ranked, _CANDIDATES)]
    lists: dict[str, list[Any]] = {
        "stage_list": list(dict.fromkeys(stage.area for stage in stages if stage.area)),
        "stage_requirement_candidates": [
            {
                "stage_name": stage.name,
                "area": stage.area,
                "difficulties": world.difficulties.label_all(
                    open_difficulties(world, reach, task_type, stage)
                ),
            }
            for stage in stages
        ],
    }
    if shape.items:
        lists[items_key] = [
            wanted(name) | {"stage_name": stage.name}
            for stage in stages
            for name in catalog.wanted_loot(task_type, reach.chapter, stage)[:2]
        ]
    return lists
