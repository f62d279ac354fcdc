"""get_table_state: all that a narrator may take as fact."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.objectives.reach import Reach, why_closed
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.table.arguments import Nothing
from mcp_npc_tasks.table.replies import PlaceView, SheetView, ShopView, TableState
from mcp_npc_tasks.table.rules.scene import Clock, is_closed, is_cut, place_of
from mcp_npc_tasks.table.service.campaign import Campaign, open_campaign, with_levels
from mcp_npc_tasks.table.service.purchases import open_purchases, purchase_view
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.ruleset.model import Ruleset, Sheet

_MOST_LISTED = 60  # places, NPCs and opponents


async def get_table_state(call: Call, sent: Nothing) -> TableState:
    world, campaign, player = call.world, await open_campaign(call), await calling_player(call)
    rules, scene, roster = campaign.rules, campaign.scene, await with_levels(call, campaign)
    here = place_of(rules, scene, roster.players[player.id])
    # Those who have only been moved by an event have no sheet of their own.
    moved = (roster.opponent(key) for key in scene.whereabouts if key.startswith("npc:"))
    npcs = {sheet.name: sheet for sheet in (*rules.npcs.values(), *moved) if sheet}
    residents: dict[str | None, list[str]] = defaultdict(list)
    for sheet in npcs.values():
        residents[place_of(rules, scene, sheet)].append(sheet.name)
    present = residents[here][:_MOST_LISTED] if here else []
    gold = await ledger.balance(call.tx, player_account(player.id), world.gold.name)
    return TableState(
        player=player.id,
        table=campaign.table,
        place=here,
        purse={world.gold.name: gold},
        clock=Clock.at(scene.minutes),
        roster=[sheet_view(campaign, sheet) for sheet in roster.players.values()],
        companions=[sheet_view(campaign, sheet) for sheet in rules.companions.values()],
        npcs=[sheet_view(campaign, npcs[name]) for name in present],
        opponents=residents[None][:_MOST_LISTED],
        ruleset=_ruleset(world, rules),
        places=_places(world, campaign, player.reach, here, residents),
        places_left_out=max(len(rules.places) - _MOST_LISTED, 0) or None,
        # In a world with no places, every shop is at hand.
        shops=_shops(world, rules, present if rules.places else list(world.npcs)),
        purchases=[purchase_view(call, p) for p in await open_purchases(call, campaign)],
        next=call.say(
            "Narrate from these facts. Roll, travel and propose purchases with dice_checks.",
            "请依据这些事实叙述。掷骰、移动和提出交易都用 dice_checks。",
        ),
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


def _ruleset(world: World, rules: Ruleset) -> dict[str, Any]:
    d20, d100, attempts = rules.d20, rules.d100, rules.attempts
    figures: dict[str, Any] = {
        "dice_system": rules.dice_system,
        "attributes": list(rules.attributes),
        "skills": list(rules.skills),
        "currency_units": {unit.name: unit.rate for unit in rules.units.values()},
    }
    if rules.dice_system == "none":
        return figures
    shown: Sequence[str]
    if rules.dice_system == "d20":
        shown = ("dc_table", "max_check_dc", "naturals", "skill_mode", "help")
        figures |= {key: getattr(d20, key) for key in shown}
    else:
        shown = ("attribute_scale", "untrained", "difficulty_levels", "stat_checks")
        figures |= {key: getattr(d100, key) for key in shown}
        figures["idea_roll"] = d100.idea_attribute is not None
    needs = attempts.dc if rules.dice_system == "d20" else attempts.levels
    costs = ("minutes", "travel_minutes", "failure_minutes", "failure_gold")
    figures["attempts"] = {
        "needs": {world.difficulties.label(key): needs[key] for key in needs},
        **{key: getattr(attempts, key) for key in costs},
    }
    return figures


def _places(
    world: World,
    campaign: Campaign,
    reach: Reach,
    here: str | None,
    residents: dict[str | None, list[str]],
) -> list[PlaceView]:
    """In a large world, the caller's place and its neighbours are the ones that are kept."""
    rules, scene = campaign.rules, campaign.scene
    links: dict[tuple[str | None, bool], list[str]] = defaultdict(list)
    for one, other in rules.links:
        cut = is_cut(rules, scene, (one, other))
        links[one, cut].append(other)
        links[other, cut].append(one)
    near = {*links[here, False], *links[here, True]}
    places = sorted(rules.places.values(), key=lambda p: (p.name != here, p.name not in near))

    def is_open(name: str) -> bool:
        stage = world.stages[name]
        return any(not why_closed(reach, stage, difficulty) for difficulty in stage.levels)

    return [
        PlaceView(
            name=place.name,
            description=place.description or None,
            closed=is_closed(rules, scene, place.name) or None,
            links=links[place.name, False] or None,
            cut_links=links[place.name, True] or None,
            npcs=residents[place.name] or None,
            stages=list(filter(is_open, place.stages)) or None,
        )
        for place in places[:_MOST_LISTED]
    ]


def _shops(world: World, rules: Ruleset, present: Sequence[str]) -> list[ShopView]:
    keepers = [npc for name in present if (npc := world.npcs.get(name)) and npc.shop]
    return [
        ShopView(
            npc=npc.name,
            prices={name: world.items[name].price for name in npc.shop if name in rules.for_sale},
        )
        for npc in keepers[:_MOST_LISTED]
    ]
