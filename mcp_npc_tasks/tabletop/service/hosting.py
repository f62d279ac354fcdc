"""The host's say: who shares a table, and what is on a player's sheet."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.progress import record
from mcp_npc_tasks.calls.replies import Refusal, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.tabletop import tables
from mcp_npc_tasks.tabletop.arguments import NewSheet, Seating, TraitValue
from mcp_npc_tasks.tabletop.replies import Seated, SheetSet
from mcp_npc_tasks.tabletop.rules.prices import one_line
from mcp_npc_tasks.tabletop.rules.roster import MAX_SEATS, SheetChanges
from mcp_npc_tasks.tabletop.service.campaign import (
    SHARED,
    lock_campaign,
    open_campaign,
    save_campaign,
    sheet_changes,
    with_levels,
)
from mcp_npc_tasks.tabletop.service.state import sheet_view
from mcp_npc_tasks.world.names import Index, fold, unknown_name
from mcp_npc_tasks.world.ruleset.scene import placed

_MOST_FAULTS = 20  # each costs a search for the nearest names


async def seat_player(call: Call, sent: Seating) -> Seated:
    player, name = call.caller.player, fold(sent.table)
    # A seat changes only under its player's lock.
    seat, own = await call.tx.first(tables.SEAT, player=player), player_account(player)
    old, new = seat["campaign"] if seat else own, SHARED + name if name else own
    # In one order, so that two players who swap tables cannot deadlock.
    for id in sorted({old, new}):
        await lock_campaign(call, id)
    roster = {player, *(seat["player"] for seat in await call.tx.all(tables.SEATS, campaign=new))}
    if len(roster) > MAX_SEATS:
        raise Refusal(
            "rule_violation",
            call.tell("A table seats {max_seats} players.", max_seats=MAX_SEATS),
            call.tell("Choose another table, or free a seat."),
        )
    if new != old:
        # Deadlines read the old table's clock, and run on from the new one's.
        await record(call)
        await call.tx.run(tables.SET_SEAT, player=player, campaign=new)
        await record(call)
        await record_event(call.tx, call.now, "player_seated", player, table=name or None)
    return Seated(table=name or None, roster=sorted(roster), next=call.tell("Saved."))


async def set_character_sheet(call: Call, sent: NewSheet) -> SheetSet:
    campaign, player = await open_campaign(call), call.caller.player
    rules, faults = campaign.rules, list[Violation]()

    def exact(noun: str, among: Index[Any], path: str, name: str) -> str:
        if found := among.find(name):
            return str(found.name)
        if len(faults) < _MOST_FAULTS:
            faults.append(unknown_name(call.world.language, noun, among, path, name))
        return name

    def values(noun: str, among: Index[Any], given: Sequence[TraitValue]) -> dict[str, int]:
        return {
            exact(noun, among, f"{noun}s.{i}.name", v.name): v.value for i, v in enumerate(given)
        }

    changes = SheetChanges(
        one_line(sent.name) or None,
        values("attribute", rules.attributes, sent.attributes),
        values("skill", rules.skills, sent.skills),
        values("stat", rules.stats, sent.stats),
        sent.armour,
    )
    place = sent.place and exact("place", rules.places, "place", sent.place)
    if faults:
        raise refuse_violations(faults, call.tell("Nothing was saved. Correct these."))
    seat = await call.tx.first(tables.SEAT, player=player)
    if seat and not sent.reset and (earlier := sheet_changes(seat["sheet"])):
        changes = earlier.then(changes)
    stored = to_json(changes, exclude_none=True).decode()
    await call.tx.run(tables.SET_SHEET, player=player, campaign=campaign.id, sheet=stored)
    if place:
        campaign.scene = placed(campaign.scene, [campaign.roster.players[player].key], place)
        await save_campaign(call, campaign)
    roster = await with_levels(call, await open_campaign(call))
    sheet = sheet_view(campaign, roster.players[player])
    return SheetSet(sheet=sheet, next=call.tell("Saved."))
