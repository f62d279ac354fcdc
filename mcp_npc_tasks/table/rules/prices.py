"""What a proposed purchase costs, in whole base units, and what settling it does."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from mcp_npc_tasks.players.rules import MAX_BALANCE
from mcp_npc_tasks.table.arguments import Decision, PurchaseArgument
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import unknown_name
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


def one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def price(
    world: World,
    rules: Ruleset,
    sent: PurchaseArgument,
    round_text: str | None = None,
    unreadable: Collection[str] = (),
) -> Quote:
    item = world.items.find(sent.target)
    bare = Quote(item.name if item else one_line(sent.target), sent.quantity)
    if item and item.is_currency:
        return replace(bare, code="not_for_sale")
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
    listed = item.price * sent.quantity if item and item.name in rules.for_sale else None
    quote = one_line(sent.evidence)
    faults = {
        "bad_amount": not 0 < total <= MAX_BALANCE,
        "over_max_total": sent.max_total and total > Fraction(sent.max_total) * unit.rate,
        # A deposit of "0" is no deposit.
        "bad_deposit": Fraction(sent.deposit_amount or 0) and not 0 < deposit < total,
        "bad_evidence": round_text is not None and not (quote and quote in one_line(round_text)),
        "below_list_price": listed is not None and total < listed,
    }
    if code := next((code for code, found in faults.items() if found), None):
        return replace(bare, code=code)
    return replace(bare, delivers=listed is not None, total=total, deposit=deposit)


def advice(world: World, rules: Ruleset, terms: Quote, unit: str) -> str | None:
    """What to do about an unpriced proposal, or what a priced one will not do."""
    say, name, gold = world.say, terms.target, world.gold.name
    match terms.code:
        case "not_for_sale":
            return say(f"{name} is earned, never bought.", f"{name}只能赚取，不能购买。")
        case "no_price":
            return say(
                "Have a price named, then send amount, unit and price_source.",
                "请先报出价格，再发送 amount、unit 和 price_source。",
            )
        case "unknown_unit":
            fault = unknown_name(world.language, "unit", rules.units, "unit", unit)
            return f"{fault.message} {fault.fix}"
        case "bad_amount":
            return say(
                f"The price must come to a whole, positive number of {gold}, for 1 to 8 pieces.",
                f"价格折合{gold}须为正整数，数量须为 1 到 8。",
            )
        case "over_max_total":
            return say("It costs more than the player allowed.", "总价超过了玩家给出的上限。")
        case "bad_deposit":
            return say(
                f"A deposit is a whole number of {gold}, less than the total.",
                f"定金折合{gold}须为整数，且低于总价。",
            )
        case "bad_evidence":
            return say(
                "Quote the words that named the price, exactly and briefly.",
                "请简短地原样引用报价的那句话。",
            )
        case "below_list_price":
            least = world.items[name].price * terms.quantity
            return say(f"No shop takes less than {least} {gold}.", f"商店至少要 {least} {gold}。")
    if terms.delivers:
        return None
    goods = world.items.nearest(name, 1)
    warning = say(
        "No shop sells this, so nothing will go to the inventory.",
        "没有商店出售此物，付款后不会有物品放入背包。",
    )
    if name not in world.items and goods and goods[0] in rules.for_sale:
        warning += say(f" The nearest ware is {goods[0]}.", f"最接近的商品是{goods[0]}。")
    return warning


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
