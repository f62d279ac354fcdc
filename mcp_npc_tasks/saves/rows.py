"""Reading, renaming and writing the rows of any table, by what it declares."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

import sqlalchemy as sa

from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.naming import Rename, renamed_row
from mcp_npc_tasks.saves.things import Key
from mcp_npc_tasks.store import statements
from mcp_npc_tasks.store.database import Row, Transaction, insert_rows
from mcp_npc_tasks.store.declarations import Values, declared
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import Statement, matching
from mcp_npc_tasks.world.model import ItemLine

_PAGE = 1000


def all_tables() -> list[sa.Table]:
    """Every table, also of a toolset that is off, each after those that it refers to."""
    for file in sorted(Path(__file__).parents[1].glob("*/tables.py")):
        import_module(f"mcp_npc_tasks.{file.parent.name}.tables")
    return metadata.sorted_tables


def key_columns(table: sa.Table) -> list[str]:
    return table.primary_key.columns.keys()


def key_of(table: sa.Table, row: Values) -> tuple[object, ...]:
    return tuple(row[column] for column in key_columns(table))


def values_of(table: sa.Table, row: Row) -> Values:
    return {column.name: row[column.name] for column in table.c}


async def every_row(tx: Transaction, table: sa.Table) -> AsyncIterator[Values]:
    """Reads a page at a time, so that memory does not grow with the table."""
    first, later = _pages(table)
    page = await tx.all(first)
    while page:
        for row in page:
            yield values_of(table, row)
        page = await tx.all(later, **values_of(table, page[-1])) if len(page) == _PAGE else ()


def names_in(table: sa.Table, row: Values) -> set[Key]:
    found: set[Key] = set()

    def note(kind: str, name: str) -> str:
        found.add((kind, name))
        return name

    if table is not ledger.balances or row["amount"]:
        renamed_row(declared(table).names, row, note)
    return found


async def count_names(tx: Transaction) -> Counter[Key]:
    """In how many stored rows each name stands."""
    counts: Counter[Key] = Counter()
    for table in all_tables():
        if declared(table).names:
            async for row in every_row(tx, table):
                counts.update(names_in(table, row))
    return counts


async def rename_everywhere(tx: Transaction, rename: Rename, now: int) -> None:
    for table in all_tables():
        if table is ledger.balances:
            await _rename_balances(tx, rename, now)
        elif declared(table).names:
            await _rename_rows(tx, table, rename)


async def _rename_balances(tx: Transaction, rename: Rename, now: int) -> None:
    """Takes out all the old and then pays in all the new, as the ledger is never rewritten."""
    table = ledger.balances
    pairs = [
        (old, new)
        async for old in every_row(tx, table)
        if old["amount"] and (new := renamed_row(declared(table).names, old, rename)) != old
    ]
    for old, _ in pairs:
        lines = [ItemLine(old["asset"], old["amount"])]
        await ledger.move(tx, old["account"], ledger.WORLD, lines, "rename", now)
    for _, new in pairs:
        lines = [ItemLine(new["asset"], new["amount"])]
        await ledger.move(tx, ledger.WORLD, new["account"], lines, "rename", now)


async def _rename_rows(tx: Transaction, table: sa.Table, rename: Rename) -> None:
    """A row that could clash steps out until all are renamed, so that two names can swap."""
    declaration, rekeyed, pending = declared(table), [], []
    rule = declaration.one_pending
    async for old in every_row(tx, table):
        if (new := renamed_row(declaration.names, old, rename)) == old:
            continue
        new = declaration.mend(old, new) if declaration.mend else new
        if key_of(table, new) != key_of(table, old):
            await tx.run(_delete(table), **old)
            rekeyed.append(new)
        elif rule and new[rule.column] == "pending":
            await update_row(tx, table, new | {rule.column: rule.otherwise})
            pending.append(new)
        else:
            await update_row(tx, table, new)
    for new in rekeyed:
        if there := await tx.first(select_by(table, *key_columns(table)), **new):
            await tx.run(_delete(table), **new)
            new = _merged(table, values_of(table, there), new)
        await insert_rows(tx, table, [new])
    for new in reversed(pending):
        if rule and not await tx.first(select_by(table, *rule.among, rule.column), **new):
            await update_row(tx, table, new)


def without_clashes(table: sa.Table, rows: Iterable[Values]) -> list[Values]:
    """Renamed rows, with those that now share a key merged, and one pending row of a kind."""
    by_key: dict[object, Values] = {}
    for row in rows:
        key = key_of(table, row)
        by_key[key] = _merged(table, by_key[key], row) if key in by_key else row
    if rule := declared(table).one_pending:
        seen = set()
        for row in reversed(by_key.values()):
            if row[rule.column] == "pending":
                kind = tuple(row[column] for column in rule.among)
                row[rule.column] = rule.otherwise if kind in seen else "pending"
                seen.add(kind)
    return list(by_key.values())


def _merged(table: sa.Table, one: Values, other: Values) -> Values:
    merged = {}
    for column in one:
        both = [value for value in (one[column], other[column]) if value is not None]
        if len(both) == 2 and isinstance(both[0], int):
            both = [sum(both) if column in declared(table).summed else max(both)]
        merged[column] = both[0] if both else None
    return merged


async def update_row(tx: Transaction, table: sa.Table, row: Values) -> None:
    await tx.run(_update(table, *(c for c in row if c not in key_columns(table))), **row)


@cache
def _pages(table: sa.Table) -> tuple[Statement, Statement]:
    key = list(table.primary_key)
    query = sa.select(table).order_by(*key).limit(_PAGE)
    after = sa.tuple_(*key) > sa.tuple_(*(sa.bindparam(c.name, type_=c.type) for c in key))
    return Statement(query), Statement(query.where(after))


@cache
def _delete(table: sa.Table) -> Statement:
    return Statement(sa.delete(table).where(matching(table, *key_columns(table))))


select_by, _update = cache(statements.select), cache(statements.update)
