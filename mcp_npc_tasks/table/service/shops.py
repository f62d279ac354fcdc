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
from mcp_npc_tasks.table.arguments import CheckArgument, Haggle, Sale, SaleLine
from mcp_npc_tasks.table.replies import Haggled, ShopView, Sold
from mcp_npc_tasks.table.rules.attempts import benefit
from mcp_npc_tasks.table.rules.checks import plan_checks
from mcp_npc_tasks.table.rules.shops import asking_price, discount, sale_price
from mcp_npc_tasks.table.service.campaign import Campaign, open_campaign, save_campaign, with_levels
from mcp_npc_tasks.table.service.rolls import roll_and_save
from mcp_npc_tasks.table.service.travel import go_and_meet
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
    adds = (
        {}
        if gear is None
        else {ware.name: benefit(world, rules, player.reach, gear, ware) for ware in wares}
    )
    return ShopView(
        npc=npc.name,
        prices={ware.name: asking_price(rules.shops, ware.price, off) for ware in wares},
        adds={name: words for name, words in adds.items() if words} or None,
    )


async def haggle_in_shop(call: Call, sent: Haggle) -> Haggled:
    world, say, player = call.world, call.say, await calling_player(call)
    if sent.npc:
        npc = known(world, "npc", world.npcs, "npc", sent.npc)
    else:
        npc = npc_in_conversation(call, player)
    if not trades_with(npc, player):
        message = say(f"{npc.name} has no shop open.", f"{npc.name}没有开着的商店。")
        fix = say("get_table_state lists the shops here.", "此地的商店见 get_table_state。")
        raise _refusal("shop_not_open", "npc", message, fix)
    campaign, key = await open_campaign(call), _haggle_key(player, npc)
    journey = await go_and_meet(call, campaign, player, npc.name)
    if key in campaign.scene.haggles:
        message = say(f"{npc.name} has been haggled with today.", f"今天已经和{npc.name}讲过价了。")
        fix = say("The prices stand until the next game day.", "到游戏里的第二天才能再讲价。")
        raise _refusal("already_haggled", "npc", message, fix)
    shops, sheet = campaign.rules.shops, campaign.roster.players[player.id]
    check = CheckArgument(
        player=player.id,
        attribute=shops.haggle_attribute,
        skill=shops.haggle_skill
        if shops.haggle_skill and shops.haggle_skill in sheet.skills
        else "",
        opponent=npc.name,
        reason="haggle_in_shop",
    )
    plans, faults = plan_checks(await with_levels(call, campaign), [check])
    if faults:
        raise refuse_violations(faults)
    [roll] = await roll_and_save(call, campaign, plans)
    campaign.scene = replace(campaign.scene, haggles={**campaign.scene.haggles, key: roll.success})
    await save_campaign(call, campaign)
    await record(call, player)
    return Haggled(
        **dict(await shop_view(call, campaign, player, npc)),
        check=roll,
        journey=journey,
        next=say(
            "Play the bargaining as rolled. These prices hold here until the game day ends.",
            "请按掷骰结果演出讲价。这些价格在本店有效，直到游戏里的当天结束。",
        ),
    )


async def sell_items(call: Call, sent: Sale) -> Sold:
    world, say, tx, player = call.world, call.say, call.tx, await calling_player(call)
    campaign, purse, gold = await open_campaign(call), player_account(player.id), world.gold.name
    buyers = nearest_shops(call, campaign, player, world.npcs)
    if not buyers:
        message = say("No shop is open yet.", "目前还没有商店开张。")
        raise _refusal("shop_not_open", "items", message, say("Sell later.", "请以后再卖。"))
    if faults := list(_sale_faults(call, campaign, sent.items, await ledger.holdings(tx, purse))):
        raise refuse_violations(faults, say("Nothing was sold.", "没有卖出任何物品。"))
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
        next=say(
            "Nothing is sold. Tell the player the offer. Only on their yes send accept and total.",
            "尚未卖出。请把出价告诉玩家，玩家同意后才发送 accept 和 total。",
        ),
    )
    if not sent.accept:
        return offer
    if offer.total < sent.total:
        message = say(
            f"The shop now pays {offer.total} {gold}, not {sent.total}.",
            f"商店现在只出 {offer.total} {gold}，不是 {sent.total}。",
        )
        fix = say(
            "Nothing was sold. Tell the player the new offer.", "尚未卖出。请把新的出价告诉玩家。"
        )
        raise refuse_violations(
            [Violation("terms_outdated", "total", message, fix, "state_conflict")]
        )
    journey = await go_and_meet(call, campaign, player, npc)
    listed = ", ".join(f"{line.count} × {line.item_name}" for line in goods)
    question = say(
        f"Sell {listed} for {offer.total} {gold}?", f"以 {offer.total} {gold}卖出 {listed} 吗？"
    )
    if call.ask_player(question) not in (None, "accept"):
        message = say("The player did not agree to the sale.", "玩家没有同意这笔出售。")
        raise Refusal("forbidden", message, say("Nothing was sold.", "没有卖出任何物品。"))
    await ledger.move(tx, purse, ledger.WORLD, goods, _SALE, call.now)
    await ledger.move(tx, ledger.WORLD, purse, [ItemLine(gold, offer.total)], _SALE, call.now)
    await record_event(tx, call.now, "items_sold", player.id, npc=npc, sold=goods, paid=offer.total)
    await record(call, player)
    done = say("It is sold, and the money is in the purse.", "已卖出，钱已放入钱袋。")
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
    world, say, shops = call.world, call.say, campaign.rules.shops
    sellable = [name for name in held if name in shops.buys]
    choices = ", ".join(f"{name} ×{held[name]}" for name in sellable[:_MOST_LISTED]) or "-"
    fix = say(f"The player can sell: {choices}.", f"玩家可以出售：{choices}。")
    if not lines:
        yield Violation("nothing_to_sell", "items", say("items is empty.", "items 为空。"), fix)
    for index, line in enumerate(lines):
        if world.items.find(line.item_name) is None:
            field = f"items.{index}.item_name"
            yield unknown_name(world.language, "item", sellable, field, line.item_name)
    for goods in _merged(call, lines):
        name, has = goods.item_name, held.get(goods.item_name, 0)
        if name not in shops.buys or not sale_price(shops, world.items[name].price, goods.count):
            message = say(f"No shop pays for {name}.", f"没有商店出钱收{name}。")
            yield Violation("not_bought", "items", message, fix, "rule_violation")
        elif has < goods.count:
            message = say(f"The player has {has} {name}.", f"玩家只有 {has} 个{name}。")
            yield Violation("not_held", "items", message, fix, "rule_violation")


def _refusal(code: str, field: str, message: str, fix: str) -> Refusal:
    return refuse_violations([Violation(code, field, message, fix, "rule_violation")])
