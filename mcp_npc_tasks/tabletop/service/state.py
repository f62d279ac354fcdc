"""get_table_state: all that a narrator may take as fact."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.steps.reach import Reach, why_closed
from mcp_npc_tasks.tabletop.arguments import StateQuery
from mcp_npc_tasks.tabletop.replies import PlaceView, SheetView, TableState
from mcp_npc_tasks.tabletop.rules.attempts import best_gear
from mcp_npc_tasks.tabletop.rules.shops import sellable
from mcp_npc_tasks.tabletop.service.campaign import Campaign, open_campaign, with_levels
from mcp_npc_tasks.tabletop.service.purchases import open_purchases, purchase_view
from mcp_npc_tasks.tabletop.service.shops import shop_view, trades_with
from mcp_npc_tasks.tabletop.service.stages import odds_at
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.ruleset.model import Ruleset, Sheet
from mcp_npc_tasks.world.ruleset.scene import Clock, is_closed, is_cut, place_of

_MOST_LISTED = 60  # places, NPCs and opponents


async def get_table_state(call: Call, sent: StateQuery) -> TableState:
    world, campaign, player = call.world, await open_campaign(call), await calling_player(call)
    rules, scene, roster = campaign.rules, campaign.scene, await with_levels(call, campaign)
    # Where the server finds the way, a narrator needs little more than what is at hand.
    here, brief = campaign.place_of(player.id), rules.travel and not sent.full
    # Those who have only been moved by an event have no sheet of their own.
    moved = (roster.opponent(key) for key in scene.whereabouts if key.startswith("npc:"))
    npcs = {sheet.name: sheet for sheet in (*rules.npcs.values(), *moved) if sheet}
    residents: dict[str | None, list[str]] = defaultdict(list)
    for sheet in npcs.values():
        residents[place_of(rules, scene, sheet)].append(sheet.name)
    present = residents[here][:_MOST_LISTED] if here else []
    top_level = world.chapter(player.reach.chapter).max_level
    opponents = [name for name in residents[None] if not brief or npcs[name].level <= top_level]
    places = _places(world, campaign, player.reach, here, residents, brief)
    held = player.held
    gear = best_gear(world, rules, player.reach.level, held)
    # With a plus sign, since a model takes a bare number for a count.
    consumables = {name: f"+{n}" for name, n in rules.bonuses.consumables.items() if name in held}
    # In a world with no places, every shop is at hand.
    at_hand = (world.npcs.get(name) for name in (present if rules.places else world.npcs))
    keepers = [npc for npc in at_hand if npc and trades_with(npc, player)][:_MOST_LISTED]

    def sheets(listed: Iterable[Sheet]) -> list[SheetView]:
        return [
            _short_view(campaign, s, here) if brief else sheet_view(campaign, s) for s in listed
        ]

    return TableState(
        player=player.id,
        table=campaign.table,
        place=here,
        purse={world.gold.name: held.get(world.gold.name, 0)},
        gear=gear or None,
        consumables=consumables or None,
        clock=Clock.at(scene.minutes),
        roster=sheets(roster.players.values()),
        companions=sheets(rules.companions.values()),
        npcs=sheets(npcs[name] for name in present),
        opponents=opponents[:_MOST_LISTED],
        ruleset=_ruleset(world, rules, player.reach.chapter, brief),
        places=places[:_MOST_LISTED],
        places_left_out=max(len(places) - _MOST_LISTED, 0) or None,
        shops=[await shop_view(call, campaign, player, npc, gear) for npc in keepers],
        sellable=None if brief or not keepers else sellable(world, rules.shops, held) or None,
        purchases=[purchase_view(call, p) for p in await open_purchases(call, campaign)],
        odds=odds_at(call, campaign, player, sent.stage_name) if sent.stage_name else None,
        next=call.tell("Narrate from these facts."),
    )


def sheet_view(campaign: Campaign, sheet: Sheet) -> SheetView:
    return SheetView(
        id=sheet.id,
        name=sheet.name,
        level=sheet.level,
        description=sheet.description or None,
        attributes=sheet.attributes,
        skills=sheet.skills or None,
        stats=sheet.stats or None,
        armour=sheet.armour,
        place=place_of(campaign.rules, campaign.scene, sheet),
    )


def _short_view(campaign: Campaign, sheet: Sheet, here: str | None) -> SheetView:
    """Without the caller's own place, and without an NPC's figures, which only the server rolls."""
    view = sheet_view(campaign, sheet)
    if sheet.side == "npc":
        return SheetView(id=view.id, name=view.name, level=view.level, description=view.description)
    return view.model_copy(update={"place": None}) if view.place == here else view


def _ruleset(world: World, rules: Ruleset, chapter: int, brief: bool) -> dict[str, Any]:
    d20, d100, attempts = rules.d20, rules.d100, rules.attempts
    figures: dict[str, Any] = {
        "dice_system": rules.dice_system,
        "attributes": list(rules.attributes),
        "skills": list(rules.skills),
        "currency_units": {unit.name: unit.rate for unit in rules.units.values()},
    }
    if brief:
        del figures["attributes"]  # every player's sheet has them
    if rules.dice_system == "none":
        return figures
    if rules.dice_system == "d20":
        shown = ["dc_table", *(() if brief else ("max_check_dc", "naturals", "skill_mode", "help"))]
        figures |= {key: getattr(d20, key) for key in shown}
    else:
        shown = ["attribute_scale", "untrained", "difficulty_levels", "stat_checks"]
        figures |= {key: getattr(d100, key) for key in shown}
        figures["idea_roll"] = d100.idea_attribute is not None
    needs = attempts.dc if rules.dice_system == "d20" else attempts.levels
    costs = () if brief else ("minutes", "travel_minutes", "failure_minutes", "failure_gold")
    figures["attempts"] = {
        "needs": {world.difficulties.label(key): needs[key] for key in world.difficulties.labels},
        **{key: getattr(attempts, key) for key in costs},
    }
    if attempts.per_chapter and not (brief and chapter == 1):
        figures["attempts"]["per_chapter"] = attempts.per_chapter
    return figures


def _places(
    world: World,
    campaign: Campaign,
    reach: Reach,
    here: str | None,
    residents: dict[str | None, list[str]],
    brief: bool,
) -> list[PlaceView]:
    """The places whose chapter has come: the caller's own, its neighbours, and then the rest."""
    rules, scene = campaign.rules, campaign.scene
    known = {n: p for n, p in rules.places.items() if p.chapter <= reach.chapter or n == here}
    links: dict[tuple[str | None, bool], list[str]] = defaultdict(list)
    for one, other in (ends for ends in rules.links if known.keys() >= set(ends)):
        cut = is_cut(rules, scene, (one, other))
        links[one, cut].append(other)
        links[other, cut].append(one)
    near = {*links[here, False], *links[here, True]}
    places = sorted(known.values(), key=lambda p: (p.name != here, p.name not in near))

    def is_open(name: str) -> bool:
        stage = world.stages[name]
        return any(not why_closed(reach, stage, difficulty) for difficulty in stage.levels)

    return [
        PlaceView(
            name=place.name,
            description=None if brief and place.name != here else place.description or None,
            closed=is_closed(rules, scene, place.name) or None,
            links=None if brief and place.name != here else links[place.name, False] or None,
            cut_links=links[place.name, True] or None,
            npcs=[npc for npc in residents[place.name] if npc not in reach.absent] or None,
            stages=list(filter(is_open, place.stages)) or None,
        )
        for place in places
    ]
