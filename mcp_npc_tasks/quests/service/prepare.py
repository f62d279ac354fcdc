"""prepare_task_context: the facts to draft from, and a draft that passes."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from pydantic_core import to_json

from mcp_npc_tasks.calls.call import STOCK_WORDS, Call
from mcp_npc_tasks.quests.arguments import Prepare
from mcp_npc_tasks.quests.formats import draft_arguments
from mcp_npc_tasks.quests.hints import pay_basis, rule_hint
from mcp_npc_tasks.quests.offers.available import (
    pick_objectives,
    type_out_of_allowance,
    type_violation,
)
from mcp_npc_tasks.quests.offers.casting import is_about, wants_of
from mcp_npc_tasks.quests.offers.rewards import most_given
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.offers.suggesting import reward_options, suggestion
from mcp_npc_tasks.quests.replies import (
    ItemCandidate,
    NpcCandidate,
    StageCandidate,
    StepCandidate,
    TaskContext,
)
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.service.meeting import meet_current_npc, refuse_type
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import HAND_IN, SHOW
from mcp_npc_tasks.steps.kind import Asking, Candidate, StepKind
from mcp_npc_tasks.steps.registry import actions_of, kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS, Kind
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import LISTED_ACTIONS, Step

# The rest of 4 KB is for what the server adds: the hint, and any ignored keys.
_MAX_BYTES = 3700
_CANDIDATES = 4
_ABOUT = 120  # characters of a description
_REWARD_CANDIDATES = 12


async def prepare_task_context(call: Call, sent: Prepare) -> TaskContext:
    world, task_type, keywords = call.world, sent.task_type, sent.requirement_keywords
    situation = (await meet_current_npc(call)).situation
    if barred := type_violation(situation, task_type):
        raise refuse_type(situation, barred)
    objectives = pick_objectives(situation, task_type, keywords)
    if objectives is None:
        raise refuse_type(situation, type_out_of_allowance(situation, task_type))
    asked = [*sent.reward_types.regular, *sent.reward_types.optional] or [*REGULAR_REWARDS]
    kinds = list(dict.fromkeys(Kind.MATERIAL if k == Kind.INGREDIENT else k for k in asked))
    choices = reward_options(situation, objectives, kinds, sent.reward_keywords)
    # A program that sends the draft on may not expect a deadline or a choice.
    draft = suggestion(situation, objectives, choices, extras=STOCK_WORDS in call.caller.roles)
    want = wants_of(world, situation.giver).get(draft.want_id)
    candidates: dict[str, list[Any]] = {
        "reward_item_candidates": _reward_candidates(situation, draft, choices),
        **_step_candidates(situation.asking(task_type), keywords),
    }
    rest = {
        "reward_budget": situation.budget_for(draft),
        "pay_basis": pay_basis(situation, draft),
        "rule_hint": rule_hint(situation, draft),
        "suggested_draft": draft_arguments(world, situation.giver.name, draft),
        "reason": draft.source and draft.source.reason,
        "warnings": [
            *_unmatched(
                situation.asking(task_type), () if want and is_about(want, keywords) else keywords
            ),
            *_departures(world, kinds, draft),
        ]
        or None,
        "next": call.tell(
            "Call draft_agent_task now, with suggested_draft or your own pick of the candidates."
        ),
    }
    while len(to_json(candidates | rest, exclude_none=True)) > _MAX_BYTES and any(
        candidates.values()
    ):
        max(candidates.values(), key=len).pop()
    return TaskContext.model_validate(candidates | rest)


def _unmatched(ask: Asking, keywords: Sequence[str]) -> Iterator[str]:
    """Says so when the keywords found nothing, and the suggestion is therefore something else."""
    world, kinds = ask.world, [*map(kind_of, actions_of(ask.world, ask.task_type)), TALK]
    words = [word for word in keywords if not world.difficulties.find(word)]
    if words and not any(kind.pool(ask, ()).matching(words) for kind in kinds):
        warning = world.tell(
            "Nothing open matches requirement_keywords, so the suggestion is unrelated to them."
        )
        own = world.tell(" A thing of your own invention is a quest_object.")
        yield warning + own if world.takes_steps else warning


def _about(candidate: Candidate) -> str | None:
    return (
        textwrap.shorten(candidate.description, _ABOUT, placeholder="…")
        if " " in candidate.description
        else candidate.description[: _ABOUT // 2] or None
    )


def _departures(world: World, asked: Sequence[str], draft: Terms) -> Iterator[str]:
    given = [world.items[line.item_name].reward_type or Kind.OTHER for line in draft.rewards]
    if omitted := ", ".join(world.kinds.label_all(k for k in asked if k not in given)):
        yield world.tell(
            "Left out of the suggestion, as none is legal and fits its pay: {omitted}.",
            omitted=omitted,
        )
    if added := ", ".join(world.kinds.label_all(k for k in given if k not in asked)):
        yield world.tell("Added to meet the reward rules: {added}.", added=added)


def _reward_candidates(
    situation: Situation, draft: Terms, choices: Mapping[str, Sequence[str]]
) -> list[ItemCandidate]:
    """The best of each type in turn, so that trimming the list loses no type before it must."""
    world = situation.world
    paid = [line.item_name for line in draft.rewards if line.item_name == world.xp.name]
    in_turn = filter(None, chain.from_iterable(zip_longest(*choices.values())))
    names = islice(dict.fromkeys([world.gold.name, *paid, *in_turn]), _REWARD_CANDIDATES)
    items = (world.items[name] for name in names)
    return [
        ItemCandidate(item_name=x.name, price=x.price, max_count=most_given(situation, draft, x))
        for x in items
    ]


def _step_candidates(ask: Asking, keywords: Sequence[str]) -> dict[str, list[Any]]:
    """What the quest may ask for, in the lists that the reply has for each action."""
    lists: dict[str, list[Any]] = {}
    actions = actions_of(ask.world, ask.task_type)
    if not actions or ask.rules.other_npc:
        names = islice(TALK.pool(ask, ()).ranked(keywords, ask.seed), 2 * _CANDIDATES)
        npcs = (ask.world.npcs[name] for name in names)
        lists["npc_list"] = [
            NpcCandidate(name=n.name, titles=n.titles, emotions=n.emotions) for n in npcs
        ]

    def best(kind: StepKind, most: int, *others: Step) -> list[Candidate]:
        ranked = kind.pool(ask, others).ranked(keywords, ask.seed)
        return [kind.candidate(ask, name) for name in islice(ranked, most)]

    if not LISTED_ACTIONS.issuperset(actions):
        each = max(2, 2 * _CANDIDATES // len(actions)) if ask.rules.min_steps else 0
        in_turn = chain.from_iterable(
            zip_longest(*(best(kind_of(a), each) for a in actions[: 2 * _CANDIDATES]))
        )
        lists["step_candidates"] = [
            StepCandidate(
                action=x.action,
                target=x.target,
                max_count=x.max_count if x.max_count > 1 else None,
                area=x.area or None,
                description=_about(x),
            )
            for x in filter(None, in_turn)
        ]
        return lists
    stages = best(CLEAR, _CANDIDATES) if CLEAR.action in ask.rules.actions else []
    if stages:
        lists["stage_list"] = list(dict.fromkeys(stage.area for stage in stages if stage.area))
        lists["stage_requirement_candidates"] = [
            StageCandidate(
                stage_name=s.target, area=s.area, difficulties=s.difficulties, description=_about(s)
            )
            for s in stages
        ]
    for kind, key in ((HAND_IN, "submit_item_candidates"), (SHOW, "contain_item_candidates")):
        if kind.action in ask.rules.actions:
            clears = [CLEAR.suggest(ask, s.target, (), ()) for s in stages if ask.rules.loot_only]
            found: list[tuple[Candidate, str | None]]
            found = [(item, clear.target) for clear in clears for item in best(kind, 2, clear)]
            lists[key] = [
                ItemCandidate(
                    item_name=x.target,
                    price=x.price,
                    max_count=x.max_count,
                    stage_name=at,
                    description=_about(x),
                )
                for x, at in found or [(item, None) for item in best(kind, 2 * _CANDIDATES)]
            ]
    return lists
