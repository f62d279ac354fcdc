"""The one way that anything of value moves.

Each row debits one account and credits another by the same whole amount, so the books cannot be
out of balance. `balances` is their running total, which `audit` recomputes.
"""

from collections.abc import AsyncIterator, Iterable

import sqlalchemy as sa

from mcp_npc_tasks.players.objectives import ItemLine
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.schema import SERIAL, metadata
from mcp_npc_tasks.store.statements import Statement, insert, literal, matching, select, upsert

# Where rewards come from and hand-ins go. It alone has no floor, and so no running total, which
# every payout would otherwise queue to update.
WORLD = "world"
MAX_BALANCE = 10**15  # exact in a JavaScript client too

ledger = sa.Table(
    "ledger",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("target", sa.Text, nullable=False),
    sa.Column("asset", sa.Text, nullable=False),
    sa.Column("amount", sa.BigInteger, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("at", sa.BigInteger, nullable=False),
)

balances = sa.Table(
    "balances",
    metadata,
    sa.Column("account", sa.Text, primary_key=True),
    sa.Column("asset", sa.Text, primary_key=True),
    sa.Column("amount", sa.BigInteger, nullable=False),
)

_APPEND = insert(ledger)
_CREDIT = upsert(balances, "amount", add=True)
# One statement, so that two spenders cannot both see enough.
_DEBIT = Statement(
    sa.update(balances)
    .where(matching(balances, "account", "asset"), balances.c.amount >= sa.bindparam("cost"))
    .values(amount=balances.c.amount - sa.bindparam("cost"))
    .returning(balances.c.amount)
)
_BALANCE = select(balances, "account", "asset")
_HOLDINGS = Statement(
    sa.select(balances).where(matching(balances, "account"), balances.c.amount > 0)
)


def _differences() -> Statement:
    zero = sa.literal_column("0", sa.Integer)
    sides = sa.union_all(
        sa.select(
            balances.c.account,
            balances.c.asset,
            balances.c.amount.label("kept"),
            zero.label("moved"),
        ),
        sa.select(ledger.c.target, ledger.c.asset, zero, ledger.c.amount),
        sa.select(ledger.c.source, ledger.c.asset, zero, -ledger.c.amount),
    ).subquery()
    kept, moved = sa.func.sum(sides.c.kept), sa.func.sum(sides.c.moved)
    return Statement(
        sa.select(sides.c.account, sides.c.asset, kept.label("kept"), moved.label("moved"))
        .where(sides.c.account != literal(WORLD))
        .group_by(sides.c.account, sides.c.asset)
        .having(kept != moved)
    )


class BalanceError(Exception):
    """A move would take a balance below zero or above MAX_BALANCE. Roll the transaction back."""

    def __init__(self, account: str, line: ItemLine, held: int, *, overflows: bool) -> None:
        super().__init__(f"{account} holds {held} {line.item_name} and cannot move {line.count}")
        self.account, self.line, self.held, self.overflows = account, line, held, overflows


def player_account(player: str) -> str:
    return f"player:{player}"


def npc_account(npc: str) -> str:
    return f"npc:{npc}"


async def move(
    tx: Transaction, source: str, target: str, lines: Iterable[ItemLine], reason: str, now: int
) -> None:
    """`reason` names what the move was for, such as quest-7. Raises BalanceError."""
    # In one order everywhere, so that two moves seldom deadlock on their rows.
    for line in sorted(lines, key=lambda line: line.item_name):
        asset, amount = line.item_name, line.count
        if amount == 0:
            continue
        if source != WORLD:
            affordable = amount <= MAX_BALANCE
            if not (
                affordable and await tx.first(_DEBIT, account=source, asset=asset, cost=amount)
            ):
                raise BalanceError(source, line, await balance(tx, source, asset), overflows=False)
        if target != WORLD:
            added = min(amount, MAX_BALANCE + 1)
            total = (await tx.one(_CREDIT, account=target, asset=asset, amount=added))["amount"]
            if total > MAX_BALANCE:
                raise BalanceError(target, line, total - added, overflows=True)
        await tx.run(
            _APPEND, source=source, target=target, asset=asset, amount=amount, reason=reason, at=now
        )


async def balance(tx: Transaction, account: str, asset: str) -> int:
    row = await tx.first(_BALANCE, account=account, asset=asset)
    return int(row["amount"]) if row else 0


async def holdings(tx: Transaction, account: str) -> dict[str, int]:
    rows = await tx.all(_HOLDINGS, account=account)
    return dict(sorted((row["asset"], row["amount"]) for row in rows))


async def audit(tx: Transaction) -> AsyncIterator[str]:
    for row in await tx.all(_differences()):
        yield (
            f"{row['account']} holds {row['kept']} {row['asset']}, "
            f"but the ledger adds up to {row['moved']}"
        )
