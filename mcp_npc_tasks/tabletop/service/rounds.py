"""dice_checks: one round of play. Checks, overreach, places, the clock, then purchases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar, get_args

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.progress import record
from mcp_npc_tasks.calls.replies import Doubt, Refusal, Rejection, ask_to_clarify, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.service import load_player
from mcp_npc_tasks.steps.deed import how_to_do
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.tabletop.arguments import (
    DiceChecks,
    OverreachArgument,
    PlaceArgument,
    PurchaseArgument,
)
from mcp_npc_tasks.tabletop.replies import OverreachView, Round, RulingView
from mcp_npc_tasks.tabletop.rules.checks import FaultStatus, plan_checks
from mcp_npc_tasks.tabletop.rules.travel import act, cause_of, minutes_until_open, move
from mcp_npc_tasks.tabletop.service.campaign import Campaign, open_campaign, spend_time, with_levels
from mcp_npc_tasks.tabletop.service.purchases import propose
from mcp_npc_tasks.tabletop.service.rolls import roll_and_save
from mcp_npc_tasks.tabletop.service.stakes import require_near, settle, with_stake
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.ruleset.model import Sheet
from mcp_npc_tasks.world.ruleset.routes import Roads
from mcp_npc_tasks.world.ruleset.scene import Clock
from mcp_npc_tasks.world.step import Step

E = TypeVar("E", OverreachArgument, PlaceArgument, PurchaseArgument)


async def dice_checks(call: Call, sent: DiceChecks) -> Round:
    campaign = await open_campaign(call)
    if sent.checks and campaign.rules.d20.skill_mode == "proficiency":
        campaign.roster = await with_levels(call, campaign)
    rolled, stake = await with_stake(call, campaign, sent.checks)
    plans, faults = plan_checks(campaign.roster, rolled)
    if faults:
        raise _refusal(call, faults)
    overreach = [
        await _log_overreach(call, sheet, entry)
        for _, sheet, entry in _seated(call, campaign, "overreach", sent.overreach)
    ]
    places = [
        await _rule_on(call, campaign, sheet, entry)
        for _, sheet, entry in _seated(
            call, campaign, "world_requirements", sent.world_requirements
        )
    ]
    if stake:
        require_near(call, campaign, stake)
    minutes = _minutes_spent(sent, places)
    events = () if minutes is None else await spend_time(call, campaign, minutes)
    proposals = [
        await propose(call, campaign, path, sheet.id, entry)
        for path, sheet, entry in _seated(call, campaign, "economy_actions", sent.economy_actions)
    ]
    # The checks were fixed above and nothing since can sway a die, so one save covers it all.
    checks = await roll_and_save(call, campaign, plans)
    if minutes:
        await record(call)
    reply = Round(
        checks=checks or None,
        stake=await settle(call, stake, checks[stake.index]) if stake else None,
        overreach=overreach or None,
        places=places or None,
        clock=None if minutes is None else Clock.at(campaign.scene.minutes),
        events=events or None,
        purchases=[proposal for proposal in proposals if proposal] or None,
        next="",
    )
    return reply.model_copy(update={"next": " ".join(_next_steps(call, reply))})


def _refusal(call: Call, faults: Sequence[Violation]) -> Refusal:
    """Lists every fault, under the status of the gravest."""
    faults = sorted(faults, key=lambda fault: get_args(FaultStatus).index(fault.status))
    next_step = call.tell(
        "No die was drawn and nothing else was done. Correct these and call dice_checks again."
    )
    if faults[0].status != "needs_clarification":
        return refuse_violations(faults, next_step)
    doubts = [
        Doubt(v.field, v.fix, None if v.code == "missing_attribute" else v.message) for v in faults
    ]
    return ask_to_clarify(call.world.language, call.tool, doubts, next_step)


def _seated(
    call: Call, campaign: Campaign, channel: str, entries: Sequence[E]
) -> Iterator[tuple[str, Sheet, E]]:
    """Each entry with its path and its player. One for a stranger is rejected."""
    for index, entry in enumerate(entries):
        path = call.path_of(channel, index)
        if sheet := campaign.roster.player(entry.player):
            yield path, sheet, entry
        else:
            reason = " ".join(campaign.roster.not_seated(entry.player))
            call.rejected.append(Rejection(path, "forbidden", reason))


async def _log_overreach(call: Call, sheet: Sheet, entry: OverreachArgument) -> OverreachView:
    await record_event(
        call.tx, call.now, "overreach", sheet.id, reason=entry.reason, by=call.caller.player
    )
    return OverreachView(player=sheet.id, reason=entry.reason)


def _minutes_spent(sent: DiceChecks, places: Sequence[RulingView]) -> int | None:
    """Players travel side by side, and the time that was sent includes their journeys."""
    journeys: Counter[str] = Counter()
    for place in places:
        journeys[place.player] += place.minutes or 0
    stated = [sent.world_time_advance.minutes] if sent.world_time_advance else []
    return max([*stated, *(+journeys).values()], default=None)


async def _rule_on(
    call: Call, campaign: Campaign, sheet: Sheet, entry: PlaceArgument
) -> RulingView:
    rules, nearest, chapter = campaign.rules, None, 1
    if rules.travel:
        player = await load_player(call.tx, call.world, call.options.start, sheet.id)
        chapter = player.reach.chapter
    cause = wait = None
    if entry.kind == "act":
        ruling = act(rules, campaign.scene, sheet, entry.location)
    else:
        roads, route = Roads(rules, campaign.scene, chapter), [*entry.via, entry.location]
        campaign.scene, ruling = move(roads, sheet, route)
        if ruling.result == "blocked":
            cause = cause_of(roads, ruling.at or "")
            wait = minutes_until_open(roads, sheet, route, campaign.roster.players)
    if ruling.code == "unknown_place":
        known = [name for name, place in rules.places.items() if place.chapter <= chapter]
        near = (name for name in rules.places.nearest(ruling.at or "") if name in known)
        nearest = list(near) or known[:3]
    return RulingView(
        player=sheet.id,
        result=ruling.result,
        code=ruling.code,
        at=ruling.at,
        nearest=nearest,
        by_winning=_stages_for(call.world, ruling.at or "") if nearest is not None else None,
        minutes=ruling.minutes or None,
        cause=cause,
        opens_in=wait,
    )


def _stages_for(world: World, name: str) -> Sequence[str] | None:
    """Where a name that is no place is a deed's target, the stages at which that is done."""
    target = world.targets.find(name)
    deed = target and Step(target.actions[0], target.name)
    return (deed and kind_of(deed.action).done_at(world, deed)) or None


def _next_steps(call: Call, reply: Round) -> Iterator[str]:
    tell = call.tell
    results = {place.result for place in reply.places or ()}
    states = {purchase.state for purchase in reply.purchases or ()}
    if reply.checks:
        yield tell("Narrate the verdicts as rolled; they are final.")
    elif reply.overreach or reply.places or reply.clock or reply.purchases or call.rejected:
        yield tell("Go on with the story.")
    else:
        yield tell("Nothing was rolled: a roll goes in checks.")
    if reply.overreach:
        yield tell("What a player only claimed did not happen.")
    if "blocked" in results:
        yield tell("A blocked action cannot complete, whatever was rolled.")
    if "unverified" in results:
        yield tell("Nobody moved for an unverified place.")
    for place in reply.places or ():
        if place.by_winning:
            no_place = tell("{at} is a quest's target.", at=place.at)
            yield no_place + how_to_do(call.world, place.by_winning)
    if any(event.result == "fired" for event in reply.events or ()):
        yield tell("Tell of the events that fired.")
    if "pending" in states:
        yield tell("Nothing is paid yet: tell the payer the price, then call settle_purchase.")
    if "unpriced" in states:
        yield tell("An unpriced purchase buys nothing.")
    if call.rejected:
        yield tell("Send only the rejected parts again, without checks.")
