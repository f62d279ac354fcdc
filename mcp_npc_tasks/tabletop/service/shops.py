"""Which shop a player deals with and on what terms; haggling there, and selling to it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, known, npc_in_conversation
from mcp_npc_tasks.calls.progress import record
from mcp_npc_tasks.calls.replies import Refusal, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.relations import load_relation
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.tabletop.arguments import CheckArgument, Haggle, Sale, SaleLine
from mcp_npc_tasks.tabletop.replies import Haggled, ShopView, Sold
from mcp_npc_tasks.tabletop.rules.attempts import benefit
from mcp_npc_tasks.tabletop.rules.checks import plan_checks
from mcp_npc_tasks.tabletop.rules.shops import asking_price, discount, sale_price, sellable
from mcp_npc_tasks.tabletop.service.campaign import (
    Campaign,
    open_campaign,
    save_campaign,
    with_levels,
)
from mcp_npc_tasks.tabletop.service.rolls import roll_and_save
from mcp_npc_tasks.tabletop.service.travel import go_and_meet
from mcp_npc_tasks.world.model import ItemLine, Npc
from mcp_npc_tasks.world.names import unknown_name
from mcp_npc_tasks.world.ruleset.routes import Roads
from mcp_npc_tasks.world.ruleset.scene import npc_place

_SALE = "sale"
_MOST_LISTED = 20


def trades_with(npc: Npc, player: Player) -> bool:
    return bool(npc.shop) and player.reach.can_meet(npc)


def nearest_shops(
    call: Call, campaign: Campaign, player: Player, among: Iterable[str]
) -> list[Npc]:
    """Of these NPCs, the nearest who trade with the player. The one being talked to is first."""
    rules, scene, here = campaign.rules, campaign.scene, campaign.place_of(player.id)
    keepers = [npc for name in among if trades_with(npc := call.world.npcs[name], player)]
    roads = Roads(rules, scene, player.reach.chapter)
    ways = roads.ways_from(here) if rules.travel and here else {}

    def distance(npc: Npc) -> float:
        if npc.name == call.caller.npc:
            return -1
        place = npc_place(rules, scene, npc.name)
        return 0 if not (ways and place) else ways[place].minutes if place in ways else inf

    least = min(map(distance, keepers), default=0)
    return sorted((n for n in keepers if distance(n) == least), key=lambda n: n.name != player.npc)


def _haggle_key(player: Player, npc: Npc) -> str:
    return f"{player.id}\t{npc.name}"


async def discount_at(call: Call, campaign: Campaign, player: Player, npc: Npc) -> Fraction:
    shops, affinity = campaign.rules.shops, 0
    if shops.friend_discount:
        affinity = (await load_relation(call.tx, player.id, npc, call.now)).affinity
    return discount(shops, affinity, campaign.scene.haggles.get(_haggle_key(player, npc), False))


async def shop_view(
    call: Call, campaign: Campaign, player: Player, npc: Npc, gear: Mapping[str, int] | None = None
) -> ShopView:
    """The prices for this player and, given their gear, what would help them in this chapter."""
    world, rules = call.world, campaign.rules
    off = await discount_at(call, campaign, player, npc)
    wares = [world.items[name] for name in npc.shop if name in rules.for_sale]
    adds = {}
    if gear is not None:
        adds = {ware.name: benefit(world, rules, player.reach, gear, ware) for ware in wares}
    return ShopView(
        npc=npc.name,
        prices={ware.name: asking_price(rules.shops, ware.price, off) for ware in wares},
        adds={name: words for name, words in adds.items() if words} or None,
    )


async def haggle_in_shop(call: Call, sent: Haggle) -> Haggled:
    world, tell, player = call.world, call.tell, await calling_player(call)
    if sent.npc:
        npc = known(world, "npc", world.npcs, "npc", sent.npc)
    else:
        npc = npc_in_conversation(call, player)
    if not trades_with(npc, player):
        message = call.say("{npc} has no shop open.", npc=npc.name)
        fix = tell("get_table_state lists the shops here.")
        raise _refusal("shop_not_open", "npc", message, fix)
    campaign, key = await open_campaign(call), _haggle_key(player, npc)
    journey = await go_and_meet(call, campaign, player, npc.name)
    if key in campaign.scene.haggles:
        message = call.say("{npc} has been haggled with today.", npc=npc.name)
        fix = tell("The prices stand until the next game day.")
        raise _refusal("already_haggled", "npc", message, fix)
    shops, sheet = campaign.rules.shops, campaign.roster.players[player.id]
    skill = shops.haggle_skill if shops.haggle_skill in sheet.skills else None
    check = CheckArgument(
        player=player.id,
        attribute=shops.haggle_attribute,
        skill=skill or "",
        opponent=npc.name,
        reason="haggle_in_shop",
    )
    plans, faults = plan_checks(await with_levels(call, campaign), [check])
    if faults:
        raise refuse_violations(faults)
    [roll] = await roll_and_save(call, campaign, plans)
    campaign.scene = replace(campaign.scene, haggles={**campaign.scene.haggles, key: roll.success})
    await save_campaign(call, campaign)
    await record(call)
    return Haggled(
        **dict(await shop_view(call, campaign, player, npc)),
        check=roll,
        journey=journey,
        next=tell("Play the bargaining as rolled. These prices hold here until the game day ends."),
    )


async def sell_items(call: Call, sent: Sale) -> Sold:
    world, tell, tx, player = call.world, call.tell, call.tx, await calling_player(call)
    campaign, purse, gold = await open_campaign(call), player_account(player.id), world.gold.name
    buyers = nearest_shops(call, campaign, player, world.npcs)
    if not buyers:
        message = call.say("No shop is open yet.")
        raise _refusal("shop_not_open", "items", message, tell("Sell later."))
    if faults := list(_sale_faults(call, campaign, sent.items, await ledger.holdings(tx, purse))):
        raise refuse_violations(faults, tell("Nothing was sold."))
    npc, goods = buyers[0].name, _merged(call, sent.items)
    shops = campaign.rules.shops
    prices = {
        g.item_name: sale_price(shops, world.items[g.item_name].price, g.count) for g in goods
    }
    offer = Sold(
        state="offered",
        npc=npc,
        line_totals=prices,
        total=sum(prices.values()),
        currency=gold,
        next=tell(
            "Nothing is sold. Tell the player the offer. Only on their yes send accept and total."
        ),
    )
    if not sent.accept:
        return offer
    if offer.total < sent.total:
        message = tell(
            "The shop now pays {total} {gold}, not {sent_total}.",
            total=offer.total,
            gold=gold,
            sent_total=sent.total,
        )
        fix = tell("Nothing was sold. Tell the player the new offer.")
        raise refuse_violations(
            [Violation("terms_outdated", "total", message, fix, "state_conflict")]
        )
    journey = await go_and_meet(call, campaign, player, npc)
    listed = ", ".join(f"{line.count} × {line.item_name}" for line in goods)
    question = call.say(
        "Sell {listed} for {total} {gold}?", listed=listed, total=offer.total, gold=gold
    )
    if call.ask_player(question) not in (None, "accept"):
        message = tell("The player did not agree to the sale.")
        raise Refusal("forbidden", message, tell("Nothing was sold."))
    await ledger.move(tx, purse, ledger.WORLD, goods, _SALE, call.now)
    await ledger.move(tx, ledger.WORLD, purse, [ItemLine(gold, offer.total)], _SALE, call.now)
    await record_event(tx, call.now, "items_sold", player.id, npc=npc, sold=goods, paid=offer.total)
    await record(call)
    done = tell("It is sold, and the money is in the purse.")
    return offer.model_copy(update={"state": "sold", "journey": journey, "next": done})


def _merged(call: Call, lines: Sequence[SaleLine]) -> list[ItemLine]:
    counts: Counter[str] = Counter()
    for line in lines:
        if item := call.world.items.find(line.item_name):
            counts[item.name] += line.count
    return [ItemLine(*entry) for entry in counts.items()]


def _sale_faults(
    call: Call, campaign: Campaign, lines: Sequence[SaleLine], held: Mapping[str, int]
) -> Iterator[Violation]:
    world, tell, shops = call.world, call.tell, campaign.rules.shops
    wanted = sellable(world, shops, held)
    choices = ", ".join(f"{name} ×{held[name]}" for name in wanted[:_MOST_LISTED]) or "-"
    fix = tell("The player can sell: {choices}.", choices=choices)
    if not lines:
        yield Violation("nothing_to_sell", "items", tell("items is empty."), fix)
    for index, line in enumerate(lines):
        if world.items.find(line.item_name) is None:
            field = f"items.{index}.item_name"
            yield unknown_name(world.language, "item", wanted, field, line.item_name)
    for goods in _merged(call, lines):
        name, has = goods.item_name, held.get(goods.item_name, 0)
        if name not in shops.buys or not sale_price(shops, world.items[name].price, goods.count):
            message = call.say("No shop pays for {name}.", name=name)
            yield Violation("not_bought", "items", message, fix, "rule_violation")
        elif has < goods.count:
            message = call.say("The player has {has} {name}.", has=has, name=name)
            yield Violation("not_held", "items", message, fix, "rule_violation")


def _refusal(code: str, field: str, message: str, fix: str) -> Refusal:
    return refuse_violations([Violation(code, field, message, fix, "rule_violation")])
