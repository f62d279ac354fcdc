"""Proposing a purchase, which moves nothing, and settling it, which only its payer can."""

from dataclasses import asdict, dataclass, replace
from fractions import Fraction

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.progress import record
from mcp_npc_tasks.calls.references import number_of, reference
from mcp_npc_tasks.calls.replies import Refusal, Rejection, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player, load_player
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.tabletop import tables
from mcp_npc_tasks.tabletop.arguments import Decision, PurchaseArgument, Settlement
from mcp_npc_tasks.tabletop.replies import PurchaseView, Settled
from mcp_npc_tasks.tabletop.rules.prices import (
    Market,
    Quote,
    State,
    advice,
    after_cuts,
    due_now,
    one_line,
    outdated,
    price,
    settled,
    stated_limit,
)
from mcp_npc_tasks.tabletop.rules.shops import near_ware
from mcp_npc_tasks.tabletop.service.campaign import Campaign, open_campaign, save_campaign
from mcp_npc_tasks.tabletop.service.shops import discount_at, nearest_shops
from mcp_npc_tasks.tabletop.service.travel import go_and_meet
from mcp_npc_tasks.world.model import ItemLine, Npc
from mcp_npc_tasks.world.names import fold

PURCHASE = "purchase"
ROUND_TEXT_KEY = "npc-tasks/round_text"
_MOST_LISTED = 20
_LIMITS_KEPT = 32  # in a campaign


@dataclass(frozen=True, slots=True)
class Purchase:
    id: int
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
    figures = row["total"], row["deposit"], row["code"]
    terms = Quote(row["target"], row["quantity"], bool(row["delivers"]), *figures)
    return Purchase(row["id"], row["payer"], row["state"], terms, row["evidence"], row["note"])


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
        reason = call.say("In this world the game keeps the money.")
        call.rejected.append(Rejection(path, "rule_violation", reason))
        return None
    if not one_line(sent.target):
        reason = call.tell("{path}.target is empty.", path=path)
        call.rejected.append(Rejection(path, "needs_clarification", reason))
        return None
    unreadable = [rejection.path.removeprefix(f"{path}.") for rejection in call.rejected]
    said = call.meta.get(ROUND_TEXT_KEY)
    market = await _market(call, campaign, payer, sent)
    round_text = None if said is None else str(said)
    terms = price(world, campaign.rules, sent, round_text, unreadable, market)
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
    return purchase_view(call, purchase, advice(world, campaign.rules, terms, sent.unit, market))


async def _market(call: Call, campaign: Campaign, payer: str, sent: PurchaseArgument) -> Market:
    """What the payer's nearest seller allows them. Also notes a new max_total in the scene."""
    world, item = call.world, call.world.items.find(sent.target)
    key, limits = _limit_key(call, payer, sent.target), campaign.scene.limits
    if (stated := stated_limit(campaign.rules, sent)) is not None:
        others = [entry for entry in limits.items() if entry[0] != key]
        limits = dict([*others, (key, stated)][-_LIMITS_KEPT:])
        campaign.scene = replace(campaign.scene, limits=limits)
    if item is None or item.name not in campaign.rules.for_sale:
        return Market(limit=limits.get(key))
    buyer = await load_player(call.tx, world, call.options.start, payer)
    sellers = _sellers(call, campaign, buyer, item.name)
    return Market(bool(sellers), await _discount(call, campaign, buyer, sellers), limits.get(key))


async def _discount(call: Call, campaign: Campaign, buyer: Player, sellers: list[Npc]) -> Fraction:
    discounts = [await discount_at(call, campaign, buyer, npc) for npc in sellers[:_MOST_LISTED]]
    return max(discounts, default=Fraction(0))


def _limit_key(call: Call, payer: str, target: str) -> str:
    """A limit that was set on a near miss holds for the ware too."""
    item = call.world.items.find(target)
    return f"{payer}\t{item.name if item else near_ware(call.world, target) or fold(target)}"


def _sellers(call: Call, campaign: Campaign, buyer: Player, ware: str) -> list[Npc]:
    return nearest_shops(call, campaign, buyer, campaign.rules.for_sale.get(ware, ()))


async def settle_purchase(call: Call, sent: Settlement) -> Settled:
    """Pays or declines a purchase. Only its payer changes it, so their lock is enough."""
    purchase, journey = await _own_purchase(call, sent.proposal_id), None
    campaign, player = await open_campaign(call), await calling_player(call)
    if item := call.world.items.find(purchase.terms.target):
        purchase = replace(purchase, terms=replace(purchase.terms, target=item.name))
    sellers = _sellers(call, campaign, player, purchase.terms.target)
    lapse = _lapse(call, campaign, purchase.terms, sellers) if purchase.due else None
    if purchase.due and not lapse and sent.decision != "decline":
        purchase = await _repriced(call, campaign, player, purchase, sellers)
    state = settled(purchase.terms, purchase.state, sent.decision)
    if lapse and sent.decision == "decline":
        state = "declined"  # the shop has broken the deal, so even a deposit comes back
    if state is None:
        raise _conflict(call, purchase, sent.decision)
    if state not in (purchase.state, "declined"):
        if lapse:
            raise _lapsed(call, lapse)
        state = await _payers_word(call, purchase, state)
    if state != purchase.state:
        if state != "declined" and sellers:
            journey = await go_and_meet(call, campaign, player, sellers[0].name)
        purchase = await _carry_out(call, purchase, state)
        await _forget_limit(call, campaign, purchase)
        await record(call)
    terms = purchase.terms
    return Settled(
        **dict(purchase_view(call, purchase)),
        paid={"deposit_paid": terms.deposit, "paid": terms.total}.get(purchase.state, 0),
        journey=journey,
        next=_next(call, purchase),
    )


async def _repriced(
    call: Call, campaign: Campaign, buyer: Player, purchase: Purchase, sellers: list[Npc]
) -> Purchase:
    """The purchase after any price cut or discount that has come since it was proposed."""
    market = Market(discount=await _discount(call, campaign, buyer, sellers))
    terms = after_cuts(call.world, campaign.rules, purchase.terms, market)
    if purchase.state == "pending" and terms.total == terms.deposit:
        terms = after_cuts(call.world, campaign.rules, replace(terms, deposit=0), market)
    return replace(purchase, terms=terms)


def _lapse(call: Call, campaign: Campaign, terms: Quote, sellers: list[Npc]) -> str | None:
    """Why the terms cannot be kept today, if they cannot."""
    reason = outdated(call.world, campaign.rules, terms)
    if reason is None and terms.delivers and not sellers:
        return call.say("No open shop sells {target}.", target=terms.target)
    return reason


def _lapsed(call: Call, reason: str) -> Refusal:
    fix = call.tell("Decline this purchase, which returns any deposit, and propose it afresh.")
    violation = Violation("terms_outdated", "proposal_id", reason, fix, "state_conflict")
    return refuse_violations([violation])


async def _forget_limit(call: Call, campaign: Campaign, purchase: Purchase) -> None:
    """A buyer's limit lasts until they have bought the thing."""
    limits = dict(campaign.scene.limits)
    key = _limit_key(call, purchase.payer, purchase.terms.target)
    if purchase.state == "paid" and limits.pop(key, None) is not None:
        campaign.scene = replace(campaign.scene, limits=limits)
        await save_campaign(call, campaign)


async def _own_purchase(call: Call, proposal_id: str) -> Purchase:
    row = await call.tx.first(tables.PURCHASE, id=number_of(PURCHASE, proposal_id) or 0)
    if row and row["payer"] == call.caller.player:
        return _purchase(row)
    own = ", ".join(p.reference for p in await open_purchases(call)) or "-"
    fix = call.tell("The player's open purchases: {own}.", own=own)
    if row:
        message = call.tell("Only its payer settles a purchase.")
        raise Refusal("forbidden", message, fix)
    message = call.tell("There is no purchase {proposal_id!r}.", proposal_id=proposal_id)
    next_step = call.tell("Use a proposal_id from dice_checks.")
    raise refuse_violations([Violation("unknown_purchase", "proposal_id", message, fix)], next_step)


async def _payers_word(call: Call, purchase: Purchase, relayed: State) -> State:
    """The state that a payment leads to, by the person's own answer where they can be asked."""
    account, due = player_account(purchase.payer), _gold(call, purchase.due)
    if (held := await ledger.balance(call.tx, account, due.item_name)) < due.count:
        raise ledger.BalanceError(account, due, held, overflows=False)
    match call.ask_player(_question(call, purchase)):
        case None | "accept":
            return relayed
        case "decline" if purchase.state == "pending":
            return "declined"
    return purchase.state  # to decline the balance is only to leave it owing


def _question(call: Call, purchase: Purchase) -> str:
    """What the payer is asked: the server's figures first, and a model's words only quoted."""
    say, terms, gold = call.say, purchase.terms, call.world.gold.name
    goods = f"{terms.quantity} × {terms.target!r}"
    lines = [
        say(
            "Pay {due} {gold} now for {goods}? ({purchase})",
            due=purchase.due,
            gold=gold,
            goods=goods,
            purchase=purchase.reference,
        )
    ]
    if terms.deposit:
        lines.append(
            say(
                "The total is {total}, of which {deposit} is a deposit that is not returned. "
                "Nothing is delivered until all is paid.",
                total=terms.total,
                deposit=terms.deposit,
            )
        )
    if not terms.delivers:
        lines.append(say("Nothing goes to your inventory."))
    if purchase.evidence:
        lines.append(say("Quoted: {words!r}", words=purchase.evidence))
    return "\n".join(lines)


def _gold(call: Call, amount: int) -> ItemLine:
    return ItemLine(call.world.gold.name, amount)


async def _carry_out(call: Call, purchase: Purchase, state: State) -> Purchase:
    tx, terms, reason = call.tx, purchase.terms, purchase.reference
    purse, paid = player_account(purchase.payer), 0 if state == "declined" else purchase.due
    goods = [ItemLine(terms.target, terms.quantity)] if state == "paid" and terms.delivers else []
    await ledger.move(tx, purse, ledger.WORLD, [_gold(call, paid)], reason, call.now)
    if (purchase.state, state) == ("deposit_paid", "declined"):
        goods = [_gold(call, terms.deposit)]
    await ledger.move(tx, ledger.WORLD, purse, goods, reason, call.now)
    await tx.run(
        tables.SET_PURCHASE_STATE,
        id=purchase.id,
        state=state,
        total=terms.total,
        deposit=terms.deposit,
    )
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
    tell = call.tell
    match purchase.state:
        case "unpriced":
            return tell("Propose it again, with a price.")
        case "pending":
            return tell("The player has not accepted, and nothing is paid. Ask what they want.")
        case "declined":
            return tell("The player said no. Nothing was paid.")
        case "deposit_paid":
            return tell("Only the deposit is paid. pay_balance completes the purchase.")
    if purchase.terms.delivers:
        return tell("It is paid and in the inventory.")
    return tell("It is paid. Nothing went to the inventory.")


def _conflict(call: Call, purchase: Purchase, decision: Decision) -> Refusal:
    name, state = purchase.reference, purchase.state
    message = call.tell(
        "{name} is {state}, so {decision} does not apply.",
        name=name,
        state=state,
        decision=decision,
    )
    return Refusal("state_conflict", message, _next(call, purchase), state=state)
