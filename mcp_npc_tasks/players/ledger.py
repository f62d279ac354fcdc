"""The one way that anything of value moves.

Each row debits one account and credits another by the same whole amount, so the books cannot be
out of balance. `balances` is their running total, which `audit` recomputes.
"""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from functools import cache

import sqlalchemy as sa
from sqlalchemy.engine import Dialect
from sqlalchemy.sql import ClauseElement

from mcp_npc_tasks.players.rules import MAX_BALANCE
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.declarations import per_player, shared
from mcp_npc_tasks.store.schema import SERIAL, metadata
from mcp_npc_tasks.store.statements import Statement, dialect_insert, literal, matching, select
from mcp_npc_tasks.world.model import ItemLine

# Where rewards come from and hand-ins go. It alone has no floor, and so no running total, which
# every payout would otherwise queue to update.
WORLD = "world"
_LINES_A_STATEMENT = 16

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
    info=shared(),  # history, in the names of its day
)

balances = sa.Table(
    "balances",
    metadata,
    sa.Column("account", sa.Text, primary_key=True),
    sa.Column("asset", sa.Text, primary_key=True),
    sa.Column("amount", sa.BigInteger, nullable=False),
    info=per_player("account", account="account", asset="item"),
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


async def move(
    tx: Transaction, source: str, target: str, lines: Iterable[ItemLine], reason: str, now: int
) -> None:
    """`reason` names what the move was for, such as quest-7. Raises BalanceError."""
    totals: Counter[str] = Counter()
    for line in lines:
        totals[line.item_name] += line.count
    # In one order everywhere, so that two moves seldom deadlock on their rows.
    moved = [ItemLine(asset, count) for asset, count in sorted(totals.items()) if count]
    for start in range(0, len(moved), _LINES_A_STATEMENT):
        batch = moved[start : start + _LINES_A_STATEMENT]
        values: dict[str, object] = {
            "source": source,
            "target": target,
            "reason": reason,
            "at": now,
        }
        for index, line in enumerate(batch):
            # Anything larger fails below all the same, and might not fit a column.
            values |= {
                f"asset_{index}": line.item_name,
                f"amount_{index}": min(line.count, MAX_BALANCE + 1),
            }
        await _move_batch(tx, source, target, batch, values)


async def _move_batch(
    tx: Transaction, source: str, target: str, batch: list[ItemLine], values: dict[str, object]
) -> None:
    debit, credit, append = _statements(len(batch))
    if source != WORLD:
        paid = {row["asset"] for row in await tx.all(debit, **values)}
        if short := next((line for line in batch if line.item_name not in paid), None):
            raise BalanceError(
                source, short, await balance(tx, source, short.item_name), overflows=False
            )
    if target != WORLD:
        held = {row["asset"]: row["amount"] for row in await tx.all(credit, **values)}
        if over := next((line for line in batch if held[line.item_name] > MAX_BALANCE), None):
            raise BalanceError(
                target, over, max(0, held[over.item_name] - over.count), overflows=True
            )
    await tx.run(append, **values)


@cache
def _statements(size: int) -> tuple[Statement, Statement, Statement]:
    """The debit, the credit and the ledger's rows, for this many lines at once."""
    source, target, reason = (
        sa.bindparam(name, type_=sa.Text) for name in ("source", "target", "reason")
    )
    at = sa.bindparam("at", type_=sa.BigInteger)
    lines = [
        (
            sa.bindparam(f"asset_{n}", type_=sa.Text),
            sa.bindparam(f"amount_{n}", type_=sa.BigInteger),
        )
        for n in range(size)
    ]
    is_line = [(balances.c.asset == asset, amount) for asset, amount in lines]
    cost = sa.case(*is_line)
    # The check and the change are one statement, so that two spenders cannot both see enough.
    debit = (
        sa.update(balances)
        .where(
            balances.c.account == source,
            sa.or_(*(test for test, _ in is_line)),
            balances.c.amount >= cost,
        )
        .values(amount=balances.c.amount - cost)
        .returning(balances.c.asset)
    )

    def credit(dialect: Dialect) -> ClauseElement:
        new = dialect_insert(dialect, balances)
        new = new.values([{"account": target, "asset": a, "amount": n} for a, n in lines])
        added = {"amount": balances.c.amount + new.excluded.amount}
        clause: ClauseElement = new.on_conflict_do_update(
            index_elements=["account", "asset"], set_=added
        ).returning(balances.c.asset, balances.c.amount)
        return clause

    shared = {"source": source, "target": target, "reason": reason, "at": at}
    append = sa.insert(ledger).values([shared | {"asset": a, "amount": n} for a, n in lines])
    return Statement(debit), Statement(credit), Statement(append)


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
