"""Admitting the stake of a check, and settling it once the die is cast."""

from collections.abc import Sequence
from dataclasses import dataclass

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, known
from mcp_npc_tasks.calls.pay import today
from mcp_npc_tasks.calls.progress import record
from mcp_npc_tasks.calls.replies import Refusal, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.relations import load_relation, shift_affinity
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.tabletop.arguments import CheckArgument
from mcp_npc_tasks.tabletop.replies import RollView, StakeView
from mcp_npc_tasks.tabletop.rules.stakes import (
    bounded,
    deed_at_stake,
    open_stages_of,
    possible_stakes,
)
from mcp_npc_tasks.tabletop.service.campaign import Campaign
from mcp_npc_tasks.world.model import Npc, Target
from mcp_npc_tasks.world.ruleset.scene import npc_place


@dataclass(frozen=True, slots=True)
class Stake:
    player: Player
    index: int  # of its check
    about: Npc | Target

    @property
    def path(self) -> str:
        return f"checks.{self.index}.stake"


async def with_stake(
    call: Call, campaign: Campaign, checks: Sequence[CheckArgument]
) -> tuple[list[CheckArgument], Stake | None]:
    """The checks as they will be rolled. Only the caller's own can have a stake."""
    rolled, stake = list(checks), None
    for index, check in enumerate(checks):
        if not check.stake:
            continue
        player, path = await calling_player(call), f"checks.{index}.stake"
        about = known(
            call.world, "stake", possible_stakes(call.world, player.reach), path, check.stake
        )
        seat = campaign.roster.player(check.player)
        if seat and seat.id != player.id:
            message = call.tell("Only the caller's own check can have a stake.")
            raise _refusal(call, "not_your_stake", path, message)
        if player.facts.of("staked").get(about.name) == today(call, player) + 1:
            message = call.tell(
                "{name} has been rolled for today, and that roll stands.", name=about.name
            )
            raise _refusal(call, "stake_already_rolled", path, message)
        rolled[index], stake = bounded(campaign.rules, check, about), Stake(player, index, about)
    return rolled, stake


def require_near(call: Call, campaign: Campaign, stake: Stake) -> None:
    rules, about = campaign.rules, stake.about
    if isinstance(about, Npc):
        places = [npc_place(rules, campaign.scene, about.name)]
    else:
        stages = open_stages_of(call.world, stake.player.reach, about) or ()
        places = [rules.stage_places.get(stage.name) for stage in stages]
    if rules.travel and places and all(places) and campaign.place_of(stake.player.id) not in places:
        message = call.tell(
            "{name} is at {place}: move there, in this call or before.",
            name=about.name,
            place=places[0],
        )
        raise _refusal(call, "stake_out_of_reach", stake.path, message)


async def settle(call: Call, stake: Stake, roll: RollView) -> StakeView:
    player, about, world = stake.player, stake.about, call.world
    await player.facts.set(call.tx, "staked", about.name, today(call, player) + 1)
    if isinstance(about, Target):
        deed = deed_at_stake(world, about) if roll.success else None
        moved = await record(call, [deed] if deed else [])
        return StakeView(name=about.name, won=roll.success, quests=moved or None)
    relation = await load_relation(call.tx, player.id, about, call.now)
    points = world.settings.stakes.affinity
    change = points if roll.success else -points
    affinity = await shift_affinity(
        call.tx, relation, call.now, change, roll.roll_id, limited=False
    )
    return StakeView(name=about.name, won=roll.success, affinity=affinity)


def _refusal(call: Call, code: str, path: str, message: str) -> Refusal:
    fix = call.tell("No die was drawn. Leave stake out to roll for nothing.")
    return refuse_violations([Violation(code, path, message, fix, "rule_violation")])
