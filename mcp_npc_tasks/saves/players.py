"""One player's rows in every table that declares them: read as a whole, and replaced as a whole."""

from collections.abc import Mapping
from functools import cache

import sqlalchemy as sa
from sqlalchemy.engine import Dialect

from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.naming import Rename, renamed_row
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.quests.tables import quests
from mcp_npc_tasks.saves.rows import (
    all_tables,
    key_columns,
    key_of,
    select_by,
    update_row,
    values_of,
    without_clashes,
)
from mcp_npc_tasks.saves.things import renaming
from mcp_npc_tasks.store.database import Row, Transaction, insert_rows
from mcp_npc_tasks.store.declarations import Values, declared
from mcp_npc_tasks.store.statements import Statement, insert, literal

State = Mapping[str, list[Values]]  # rows, by table
NewIds = dict[str, dict[int, int]]  # by table, for those whose rows were numbered anew


def players_tables() -> list[sa.Table]:
    """The tables of a player's state, apart from the purse, which only the ledger changes."""
    return [t for t in all_tables() if declared(t).is_players and t is not ledger.balances]


def saved_columns(table: sa.Table) -> list[sa.Column[object]]:
    return [column for column in table.c if column.name not in declared(table).unsaved]


def parents(table: sa.Table) -> dict[str, sa.Column[object]]:
    """The columns that refer to another row of the same player's, and what each refers to."""
    keys = (key for key in table.foreign_keys if declared(key.column.table).is_players)
    return {key.parent.name: key.column for key in keys}


async def read_state(tx: Transaction, player: str) -> State:
    return {
        table.name: [
            {column.name: row[column.name] for column in saved_columns(table)}
            for row in await tx.all(_select(table), **_who(player))
            if not (declared(table).outlasts_load and _is_blank(table, row))
        ]
        for table in players_tables()
        if declared(table).saved
    }


def _is_blank(table: sa.Table, row: Row) -> bool:
    return all(row[c.name] is None for c in saved_columns(table) if not c.primary_key)


async def known_players(tx: Transaction) -> set[str]:
    """Everyone who has any state."""
    found = set()
    for table in all_tables():
        if owner := declared(table).owner:
            prefix = player_account("") if _owner_parameter(table) == "account" else ""
            rows = await tx.all(Statement(sa.select(table.c[owner]).distinct()))
            found |= {r[owner].removeprefix(prefix) for r in rows if r[owner].startswith(prefix)}
    return found


async def replace_state(
    tx: Transaction, player: str, state: State, rename: Rename, *, keep_ids: bool
) -> NewIds:
    """Puts these rows in place of the player's own. The caller holds the player's lock."""
    tables, who = players_tables(), _who(player)
    replaced = {
        table.name: {
            key_of(table, old): old
            for row in await tx.all(_select(table), **who)
            for old in [values_of(table, row)]
        }
        for table in tables
        if declared(table).unsaved
    }
    for table in reversed(tables):
        await tx.run(_delete(table), **who)
    new_ids: NewIds = {}
    written = {}
    for table in tables:
        rows = [_moved(table, row, player, rename, new_ids) for row in state.get(table.name, ())]
        rows = _completed(table, without_clashes(table, rows), replaced.get(table.name, {}))
        serial = table.autoincrement_column
        if serial is None or (keep_ids and await _ids_are_free(tx, table, rows)):
            await insert_rows(tx, table, rows)
        else:
            new_ids[table.name] = await _insert_numbering(tx, table, serial.name, rows)
        written[table] = rows
    renumber = renaming({("task", old): new for old, new in task_ids(new_ids).items()})
    for table, rows in written.items():
        for row in rows if task_ids(new_ids) else ():
            if (new := renamed_row(declared(table).names, row, renumber)) != row:
                await update_row(tx, table, new)
    return new_ids


def task_ids(new_ids: NewIds) -> dict[str, str]:
    return references(new_ids, quests.name, QUEST)


def references(new_ids: NewIds, table: str, prefix: str) -> dict[str, str]:
    numbers = new_ids.get(table, {}).items()
    return {reference(prefix, old): reference(prefix, new) for old, new in numbers}


def _moved(table: sa.Table, row: Values, player: str, rename: Rename, new_ids: NewIds) -> Values:
    """A saved row as this player's, in today's names, under its parents' new ids."""
    declaration = declared(table)
    new = renamed_row(declaration.names, row, rename)
    if owner := declaration.owner:
        new[owner] = _who(player)[_owner_parameter(table)]
    for column, parent in parents(table).items():
        new[column] = new_ids.get(parent.table.name, {}).get(row[column], new[column])
    return new


def _completed(
    table: sa.Table, rows: list[Values], replaced: Mapping[tuple[object, ...], Values]
) -> list[Values]:
    """The rows with the columns that no save holds."""
    declaration = declared(table)
    if declaration.outlasts_load:
        lacking = replaced.keys() - {key_of(table, row) for row in rows}
        blank = dict.fromkeys(table.c.keys())
        rows = rows + [blank | dict(zip(key_columns(table), key, strict=True)) for key in lacking]
    for row in rows:
        old = replaced.get(key_of(table, row))
        row |= {column: fill(row, old) for column, fill in declaration.unsaved.items()}
    return rows


async def _ids_are_free(tx: Transaction, table: sa.Table, rows: list[Values]) -> bool:
    """Whether this database has given these ids out, and nobody else has any of them now."""
    if not rows:
        return True
    [column] = key_columns(table)
    ids = {row[column] for row in rows}
    last = await tx.first(_last_id(table))
    if max(ids) > ((last and last["last"]) or 0):
        return False
    for id in ids:
        if await tx.first(select_by(table, column), **{column: id}):
            return False
    return True


async def _insert_numbering(
    tx: Transaction, table: sa.Table, serial: str, rows: list[Values]
) -> dict[int, int]:
    numbers = {}
    for row in rows:
        added = await tx.one(_insert(table, *(set(table.c.keys()) - row.keys())), **row)
        numbers[row[serial]] = added[serial]
        row[serial] = added[serial]
    return numbers


def _who(player: str) -> dict[str, str]:
    return {"player": player, "account": player_account(player)}


def _owner_parameter(table: sa.Table) -> str:
    declaration = declared(table)
    return "account" if declaration.names.get(declaration.owner or "") == "account" else "player"


def _is_players(table: sa.Table) -> sa.ColumnElement[bool]:
    if owner := declared(table).owner:
        return table.c[owner] == sa.bindparam(_owner_parameter(table))
    [(column, parent)] = parents(table).items()
    return table.c[column].in_(sa.select(parent).where(_is_players(parent.table)))


@cache
def _select(table: sa.Table) -> Statement:
    return Statement(sa.select(table).where(_is_players(table)).order_by(*table.primary_key))


@cache
def _delete(table: sa.Table) -> Statement:
    return Statement(sa.delete(table).where(_is_players(table)))


@cache
def _insert(table: sa.Table, *leaving: str) -> Statement:
    return insert(table, leaving=leaving)


@cache
def _last_id(table: sa.Table) -> Statement:
    """The highest id ever given out. SQLite knows it only for an AUTOINCREMENT table."""
    [column] = key_columns(table)

    def build(dialect: Dialect) -> sa.Select[tuple[int]]:
        if dialect.name == "sqlite":
            counters = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))
            return sa.select(counters.c.seq.label("last")).where(counters.c.name == table.name)
        sequence = sa.func.pg_get_serial_sequence(literal(table.name), literal(column))
        return sa.select(sa.func.pg_sequence_last_value(sequence).label("last"))

    return Statement(build)
