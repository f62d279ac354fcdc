"""Proposing a purchase, which moves nothing, and settling it, which only its payer can."""

from dataclasses import asdict, dataclass, replace

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.references import number_of, reference
from mcp_npc_tasks.calls.replies import Refusal, Rejection, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.table import tables
from mcp_npc_tasks.table.arguments import Decision, PurchaseArgument, Settlement
from mcp_npc_tasks.table.replies import PurchaseView, Settled
from mcp_npc_tasks.table.rules.prices import Quote, State, advice, due_now, one_line, price, settled
from mcp_npc_tasks.table.service.campaign import Campaign
from mcp_npc_tasks.world.model import ItemLine

PURCHASE = "purchase"
ROUND_TEXT_KEY = "npc-tasks/round_text"
_MOST_LISTED = 20


@dataclass(frozen=True, slots=True)
class Purchase:
    id: int
    campaign: str
    payer: str
    state: State
    terms: Quote
    evidence: str
    note: str

    @property
    def reference(self) -> str:
        return reference(PURCHASE, self.id)

    @property
    def due(self) -> int:
        return due_now(self.terms, self.state)


def _purchase(row: Row) -> Purchase:
    terms = Quote(
        row["target"],
        row["quantity"],
        bool(row["delivers"]),
        row["total"],
        row["deposit"],
        row["code"],
    )
    return Purchase(
        row["id"], row["campaign"], row["payer"], row["state"], terms, row["evidence"], row["note"]
    )


def purchase_view(call: Call, purchase: Purchase, advice: str | None = None) -> PurchaseView:
    terms, priced = purchase.terms, purchase.state != "unpriced"
    return PurchaseView(
        proposal_id=purchase.reference,
        player=purchase.payer,
        target=terms.target,
        quantity=terms.quantity,
        state=purchase.state,
        total=terms.total if priced else None,
        due_now=purchase.due if priced else None,
        currency=call.world.gold.name if priced else None,
        delivers=terms.delivers,
        code=terms.code,
        advice=advice,
        evidence=purchase.evidence or None,
        note=purchase.note or None,
    )


async def open_purchases(call: Call, campaign: Campaign | None = None) -> list[Purchase]:
    """The caller's own, wherever they were proposed, and then the rest of a shared table's."""
    tx, player = call.tx, call.caller.player
    rows = [*await tx.all(tables.OPEN_OF_PAYER, payer=player, limit=_MOST_LISTED)]
    if campaign and campaign.table:
        others = campaign.roster.players.keys() - {player}
        here = await tx.all(tables.OPEN_IN_CAMPAIGN, campaign=campaign.id, limit=_MOST_LISTED)
        rows += [row for row in here if row["payer"] in others]
    return [_purchase(row) for row in rows]


async def propose(
    call: Call, campaign: Campaign, path: str, payer: str, sent: PurchaseArgument
) -> PurchaseView | None:
    world = call.world
    if not world.keeps_journal:
        reason = call.say("In this world the game keeps the money.", "这个世界的金钱由游戏管理。")
        call.rejected.append(Rejection(path, "rule_violation", reason))
        return None
    if not one_line(sent.target):
        reason = call.say(f"{path}.target is empty.", f"{path}.target 为空。")
        call.rejected.append(Rejection(path, "needs_clarification", reason))
        return None
    unreadable = [rejection.path.removeprefix(f"{path}.") for rejection in call.rejected]
    said = call.meta.get(ROUND_TEXT_KEY)
    terms = price(world, campaign.rules, sent, None if said is None else str(said), unreadable)
    values = asdict(terms) | {
        "campaign": campaign.id,
        "payer": payer,
        "state": "unpriced" if terms.code else "pending",
        "delivers": int(terms.delivers),
        "evidence": one_line(sent.evidence),
        "note": one_line(sent.note),
        "at": call.now,
    }
    row = None if terms.code else await call.tx.first(tables.SAME_PENDING, **values)
    if row is None:
        row = values | {"id": (await call.tx.one(tables.ADD_PURCHASE, **values))["id"]}
    purchase = _purchase(row)
    if row["campaign"] != campaign.id:  # what was said at another table stays there
        purchase = replace(purchase, evidence="", note="")
    return purchase_view(call, purchase, advice(world, campaign.rules, terms, sent.unit))


async def settle_purchase(call: Call, sent: Settlement) -> Settled:
    """Pays or declines a purchase. Only its payer changes it, so their lock is enough."""
    purchase = await _own_purchase(call, sent.proposal_id)
    state = settled(purchase.terms, purchase.state, sent.decision)
    if state is None:
        raise _conflict(call, purchase, sent.decision)
    if state != purchase.state and (decision := await _payers_word(call, purchase, sent.decision)):
        # To decline the balance is only to leave it owing.
        state = settled(purchase.terms, purchase.state, decision) or purchase.state
        if state != purchase.state:
            purchase = await _carry_out(call, purchase, state)
    terms = purchase.terms
    paid = {"deposit_paid": terms.deposit, "paid": terms.total}.get(purchase.state, 0)
    return Settled(**dict(purchase_view(call, purchase)), paid=paid, next=_next(call, purchase))


async def _own_purchase(call: Call, proposal_id: str) -> Purchase:
    row = await call.tx.first(tables.PURCHASE, id=number_of(PURCHASE, proposal_id) or 0)
    if row and row["payer"] == call.caller.player:
        return _purchase(row)
    own = ", ".join(p.reference for p in await open_purchases(call)) or "-"
    fix = call.say(f"The player's open purchases: {own}.", f"玩家未结清的交易：{own}。")
    if row:
        message = call.say("Only its payer settles a purchase.", "只有付款人本人可以结算。")
        raise Refusal("forbidden", message, fix)
    message = call.say(f"There is no purchase {proposal_id!r}.", f"没有交易“{proposal_id}”。")
    next_step = call.say("Use a proposal_id from dice_checks.", "请使用 dice_checks 给出的 id。")
    raise refuse_violations([Violation("unknown_purchase", "proposal_id", message, fix)], next_step)


async def _payers_word(call: Call, purchase: Purchase, relayed: Decision) -> Decision | None:
    """The person's own decision where they can be asked, and None if they dismiss the question."""
    account, due = player_account(purchase.payer), _gold(call, purchase.due)
    if (held := await ledger.balance(call.tx, account, due.item_name)) < due.count:
        if relayed == "decline":
            return relayed
        raise ledger.BalanceError(account, due, held, overflows=False)
    match call.ask_player(_question(call, purchase)):
        case None:
            return relayed
        case "accept":
            return "accept" if purchase.state == "pending" else "pay_balance"
        case "decline":
            return "decline"
    return None


def _question(call: Call, purchase: Purchase) -> str:
    """What the payer is asked: the server's figures first, and a model's words only quoted."""
    say, terms, gold = call.say, purchase.terms, call.world.gold.name
    goods = f"{terms.quantity} × {terms.target!r}"
    lines = [
        say(
            f"Pay {purchase.due} {gold} now for {goods}? ({purchase.reference})",
            f"现在为 {goods} 支付 {purchase.due} {gold}吗？（{purchase.reference}）",
        )
    ]
    if terms.deposit:
        lines.append(
            say(
                f"The total is {terms.total}, of which {terms.deposit} is a deposit that is not "
                "returned. Nothing is delivered until all is paid.",
                f"总价 {terms.total}，其中定金 {terms.deposit}，不予退还。付清后才交货。",
            )
        )
    if not terms.delivers:
        lines.append(say("Nothing goes to your inventory.", "不会有物品放入你的背包。"))
    if purchase.evidence:
        lines.append(say("Quoted: ", "报价原话：") + repr(purchase.evidence))
    return "\n".join(lines)


def _gold(call: Call, amount: int) -> ItemLine:
    return ItemLine(call.world.gold.name, amount)


async def _carry_out(call: Call, purchase: Purchase, state: State) -> Purchase:
    tx, terms, reason = call.tx, purchase.terms, purchase.reference
    purse, paid = player_account(purchase.payer), 0 if state == "declined" else purchase.due
    goods = [ItemLine(terms.target, terms.quantity)] if state == "paid" and terms.delivers else []
    await ledger.move(tx, purse, ledger.WORLD, [_gold(call, paid)], reason, call.now)
    await ledger.move(tx, ledger.WORLD, purse, goods, reason, call.now)
    await tx.run(tables.SET_PURCHASE_STATE, id=purchase.id, state=state)
    await record_event(
        tx,
        call.now,
        "purchase_settled",
        purchase.payer,
        proposal_id=reason,
        target=terms.target,
        state=state,
        paid=paid,
        received=goods,
    )
    return replace(purchase, state=state)


def _next(call: Call, purchase: Purchase) -> str:
    say = call.say
    match purchase.state:
        case "unpriced":
            return say("Propose it again, with a price.", "请带上价格重新提出交易。")
        case "pending":
            return say(
                "The player has not accepted, and nothing is paid. Ask what they want.",
                "玩家尚未同意，也未付款。请询问玩家的意愿。",
            )
        case "declined":
            return say("The player said no. Nothing was paid.", "玩家拒绝了，未付款。")
        case "deposit_paid":
            return say(
                "Only the deposit is paid. pay_balance completes the purchase.",
                "只付了定金。用 pay_balance 付清尾款后成交。",
            )
    if purchase.terms.delivers:
        return say("It is paid and in the inventory.", "已付款，物品已放入背包。")
    return say("It is paid. Nothing went to the inventory.", "已付款。没有物品放入背包。")


def _conflict(call: Call, purchase: Purchase, decision: Decision) -> Refusal:
    name, state = purchase.reference, purchase.state
    message = call.say(
        f"{name} is {state}, so {decision} does not apply.",
        f"{name} 处于 {state}，不能 {decision}。",
    )
    return Refusal("state_conflict", message, _next(call, purchase), state=state)
