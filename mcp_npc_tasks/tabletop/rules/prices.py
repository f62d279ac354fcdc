"""What a proposed purchase costs, in whole base units, and what settling it does."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from mcp_npc_tasks.players.rules import MAX_BALANCE
from mcp_npc_tasks.tabletop.arguments import Decision, PurchaseArgument
from mcp_npc_tasks.tabletop.rules.shops import asking_price, lowest_price, near_ware
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import loose, unknown_name
from mcp_npc_tasks.world.ruleset.model import Ruleset

State = Literal["unpriced", "pending", "declined", "deposit_paid", "paid"]

# A term that admission could not read leaves no price to trust.
_UNREADABLE = {
    "price_source": "no_price",
    "unit": "unknown_unit",
    "amount": "bad_amount",
    "amount_scope": "bad_amount",
    "quantity": "bad_amount",
    "max_total": "bad_amount",
    "deposit_amount": "bad_deposit",
    "evidence": "bad_evidence",
}


@dataclass(frozen=True, slots=True)
class Quote:
    target: str
    quantity: int
    delivers: bool = False  # otherwise it is only a line on the receipt
    total: int = 0
    deposit: int = 0
    code: str | None = None  # why it has no price


@dataclass(frozen=True, slots=True)
class Market:
    """What bears on one buyer's purchase, besides its own terms."""

    is_open: bool = True  # for a ware: whether any of its sellers trades yet
    discount: Fraction = Fraction(0)
    limit: int | None = None  # the last max_total that the buyer gave for this thing


_PLAIN_MARKET = Market()


def one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def stated_limit(rules: Ruleset, sent: PurchaseArgument) -> int | None:
    unit = rules.units.find(sent.unit)
    return int(Fraction(sent.max_total) * unit.rate) if unit and sent.max_total else None


def price(
    world: World,
    rules: Ruleset,
    sent: PurchaseArgument,
    round_text: str | None = None,
    unreadable: Collection[str] = (),
    market: Market = _PLAIN_MARKET,
) -> Quote:
    item = world.items.find(sent.target)
    bare = Quote(item.name if item else one_line(sent.target), sent.quantity)
    if item and (item.is_currency or not item.spendable):
        return replace(bare, code="not_for_sale")
    if item is None and near_ware(world, bare.target):
        return replace(bare, code="unknown_ware")
    if not market.is_open:
        return replace(bare, code="shop_not_open")
    if code := next((code for key, code in _UNREADABLE.items() if key in unreadable), None):
        return replace(bare, code=code)
    if sent.amount is None or sent.price_source == "none":
        return replace(bare, code="no_price")
    if (unit := rules.units.find(sent.unit)) is None:
        return replace(bare, code="unknown_unit")

    def base_units(amount: str) -> int:
        """0 for an amount that is not a whole number of them."""
        exact = Fraction(amount) * unit.rate
        return int(exact) if exact.denominator == 1 else 0

    total = base_units(sent.amount) * (sent.quantity if sent.amount_scope == "unit" else 1)
    deposit = base_units(sent.deposit_amount or "0")
    listed, limit = _least(world, rules, bare, market), stated_limit(rules, sent)
    named, total = total, min(total, listed or total)  # the amount may date from before a price cut
    quote = loose(one_line(sent.evidence))
    faults = {
        "bad_amount": not 0 < named <= MAX_BALANCE,
        "over_max_total": limit is not None and total > limit,
        # A deposit of "0" is no deposit.
        "bad_deposit": Fraction(sent.deposit_amount or 0) and not 0 < deposit < total,
        "bad_evidence": round_text is not None
        and not (quote and quote in loose(one_line(round_text))),
        "below_list_price": listed is not None and total < listed,
    }
    if code := next((code for code, found in faults.items() if found), None):
        return replace(bare, code=code)
    if limit is None and market.limit is not None and total > market.limit:
        return replace(bare, code="over_max_total")
    return replace(bare, delivers=listed is not None, total=total, deposit=deposit)


def _least(world: World, rules: Ruleset, terms: Quote, market: Market) -> int | None:
    """What the seller asks for all of it, if it is a ware."""
    if terms.target not in rules.for_sale:
        return None
    listed = world.items[terms.target].price
    return asking_price(rules.shops, listed, market.discount) * terms.quantity


def after_cuts(world: World, rules: Ruleset, terms: Quote, market: Market) -> Quote:
    """The quote at today's price, if that is lower. A deposit that is paid stays paid."""
    total = min(terms.total, _least(world, rules, terms, market) or terms.total)
    return replace(terms, total=max(total, terms.deposit)) if terms.delivers else terms


def outdated(world: World, rules: Ruleset, terms: Quote) -> str | None:
    """Why a quote cannot be kept in the world as it is today, if it cannot."""
    tell, name, item = world.tell, terms.target, world.items.find(terms.target)
    if item is None or item.name not in rules.for_sale:
        gone = world.say("No shop sells {name} any more.", name=name)
        return gone if terms.delivers else None
    if not terms.delivers:
        return tell("{name} has become a ware of the shops.", name=name)
    if terms.total < lowest_price(rules.shops, item.price) * terms.quantity:
        each = f"{item.price} {world.gold.name}"
        return world.say("{item} has gone up to {each} each.", item=item.name, each=each)
    return None


def advice(world: World, rules: Ruleset, terms: Quote, unit: str, market: Market) -> str | None:
    """What to do about an unpriced proposal, or what a priced one will not do."""
    tell, name, gold = world.tell, terms.target, world.gold.name
    least = _least(world, rules, terms, market)
    match terms.code:
        case "not_for_sale":
            return tell("{name} is earned, never bought.", name=name)
        case "unknown_ware":
            ware = near_ware(world, name)
            return tell(
                "The nearest ware is {ware}. Send that name, or other words if it is not meant.",
                ware=ware,
            )
        case "shop_not_open":
            return tell("No shop sells {name} yet.", name=name)
        case "no_price" if least:
            return tell(
                "The shop asks {least} {gold}. Send amount, unit and price_source.",
                least=least,
                gold=gold,
            )
        case "no_price":
            return tell("Have a price named, then send amount, unit and price_source.")
        case "unknown_unit":
            fault = unknown_name(world.language, "unit", rules.units, "unit", unit)
            return f"{fault.message} {fault.fix}"
        case "bad_amount":
            return tell(
                "The price must come to a whole, positive number of {gold}, for 1 to 8 pieces.",
                gold=gold,
            )
        case "over_max_total":
            return tell(
                "The player allowed {limit} {gold}. Only they can raise max_total.",
                limit=market.limit,
                gold=gold,
            )
        case "bad_deposit":
            return tell("A deposit is a whole number of {gold}, less than the total.", gold=gold)
        case "bad_evidence":
            return tell("Quote the words that named the price, exactly and briefly.")
        case "below_list_price":
            return tell("No shop takes less than {least} {gold}.", least=least, gold=gold)
    if terms.delivers:
        return None
    return tell("No shop sells this, so nothing will go to the inventory.")


def due_now(terms: Quote, state: State) -> int:
    if state == "pending":
        return terms.deposit or terms.total
    return terms.total - terms.deposit if state == "deposit_paid" else 0


def settled(terms: Quote, state: State, decision: Decision) -> State | None:
    """The state after a decision: the same one for a repeat, and None for a conflict."""
    match state, decision:
        case "pending", "accept":
            return "deposit_paid" if terms.deposit else "paid"
        case "pending" | "declined", "decline":
            return "declined"
        case "deposit_paid" | "paid", "accept":
            return state
        case "deposit_paid" | "paid", "pay_balance" if terms.deposit:
            return "paid"
    return None
