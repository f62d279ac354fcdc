"""The arguments of the prompts' example calls. The rules make them, so they pass in any world."""

from dataclasses import dataclass, replace

from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players.rules import Grants, level_in
from mcp_npc_tasks.quests.formats import Fields, draft_arguments
from mcp_npc_tasks.quests.offers.available import pick_objectives, possible_types, suggested_types
from mcp_npc_tasks.quests.offers.checks import violations
from mcp_npc_tasks.quests.offers.proposal import propose
from mcp_npc_tasks.quests.offers.repair import repair
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.budget import FirstOffer
from mcp_npc_tasks.quests.pay.limits import allowance
from mcp_npc_tasks.quests.records import DRAFT
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.items import value_of
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS, Kind
from mcp_npc_tasks.world.model import Npc, World


@dataclass(frozen=True, slots=True)
class Offer:
    prepare: Fields
    draft: Fields


@dataclass(frozen=True, slots=True)
class Sample:
    """What one NPC could offer a new player."""

    npc: Npc
    draft_id: str
    offer: Offer
    better_rewards: list[Fields] | None  # None where bargaining can change nothing
    other_offer: Offer | None


def sample_of(world: World) -> Sample | None:
    """None where no NPC has anything to offer a new player."""
    reach, left = Reach(1, level_in(world, 1, 1)), allowance(world, 1, Grants(), 0)
    for npc in world.npcs.values():
        situation = Situation(world, npc, reach, npc.affinity, allowance=left)
        types = dict.fromkeys([*suggested_types(situation), *possible_types(situation)])
        if drafts := [terms for task_type in types if (terms := _draft(situation, task_type))]:
            first, *others = drafts
            return Sample(
                npc,
                reference(DRAFT, 1),
                _offer(situation, first),
                _better_rewards(situation, first),
                _offer(situation, others[-1]) if others else None,
            )
    return None


def _draft(situation: Situation, task_type: str) -> Terms | None:
    world, objectives = situation.world, pick_objectives(situation, task_type, ())
    choices = {str(Kind.GOLD): [world.gold.name], str(Kind.XP): [world.xp.name]}
    return propose(situation, objectives, choices) if objectives else None


def _offer(situation: Situation, terms: Terms) -> Offer:
    world = situation.world
    draft = draft_arguments(world, situation.giver.name, terms)
    reward_types = {"regular": world.kinds.label_all(REGULAR_REWARDS), "optional": []}
    return Offer({"task_type": draft["task_type"], "reward_types": reward_types}, draft)


def _better_rewards(situation: Situation, terms: Terms) -> list[Fields] | None:
    """Three tenths more, or as much of that as the rules allow."""
    world = situation.world
    first = FirstOffer(value_of(world, terms.rewards), situation.budget_for(terms).final_max)
    situation = replace(situation, first_offer=first)
    raised = tuple(replace(line, count=line.count * 13 // 10) for line in terms.rewards)
    asked = replace(terms, rewards=raised)
    better = repair(situation, asked) if any(violations(situation, asked)) else asked
    if not world.settings.bargaining.changes or better is None or better.rewards == terms.rewards:
        return None
    return [{"item_name": line.item_name, "count": line.count} for line in better.rewards]
