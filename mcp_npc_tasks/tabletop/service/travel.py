"""Taking the caller to whoever or whatever they deal with."""

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.progress import walks
from mcp_npc_tasks.calls.replies import Journey, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.tabletop.rules.travel import minutes_until_open, move
from mcp_npc_tasks.tabletop.service.campaign import (
    Campaign,
    open_campaign,
    save_campaign,
    spend_time,
)
from mcp_npc_tasks.world.ruleset.routes import Roads
from mcp_npc_tasks.world.ruleset.scene import Clock, Happening, npc_place


def go_to(call: Call, campaign: Campaign, player: Player, place: str, goal: str, field: str) -> int:
    """Moves the player to where `goal` is, or refuses. Returns the minutes, not yet spent."""
    rules, tell, chapter = campaign.rules, call.tell, player.reach.chapter
    roads = Roads(rules, campaign.scene, chapter)
    sheet = campaign.roster.players[player.id]
    campaign.scene, ruling = move(roads, sheet, [place])
    if ruling.result != "blocked":
        return ruling.minutes
    message = call.say(
        "{goal} is at {place}, and {at} is closed.", goal=goal, place=place, at=ruling.at
    )
    if rules.travel:
        fix = tell("No way is open now. Do something else, or let time pass with dice_checks.")
        if wait := minutes_until_open(roads, sheet, [place], campaign.roster.players):
            fix += tell(" A way opens in {wait} minutes.", wait=wait)
    else:
        fix = tell("With dice_checks, go by another way or let time pass.")
    raise refuse_violations([Violation("route_impassable", field, message, fix, "rule_violation")])


async def visit(call: Call, player: Player, npc: str) -> Journey | None:
    return await go_and_meet(call, await open_campaign(call), player, npc)


async def go_and_meet(call: Call, campaign: Campaign, player: Player, npc: str) -> Journey | None:
    """Takes the player to an NPC, spends the time and saves. None if they need not move."""
    start, events, arrived = campaign.scene.minutes, list[Happening](), None
    # An event may move the NPC while the player is on the way.
    while walks(call) and (place := npc_place(campaign.rules, campaign.scene, npc)):
        if place in (arrived, campaign.place_of(player.id)):
            break
        minutes, arrived = go_to(call, campaign, player, place, npc, "npc"), place
        events += await spend_time(call, campaign, minutes)
    if arrived is None:
        return None
    await save_campaign(call, campaign)
    clock, taken = Clock.at(campaign.scene.minutes), campaign.scene.minutes - start
    fired = [event.label for event in events if event.result == "fired"]
    return Journey(to=arrived, minutes=taken, day=clock.day, time=clock.time, events=fired or None)
