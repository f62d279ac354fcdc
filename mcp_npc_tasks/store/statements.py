"""SQLAlchemy Core statements, compiled once for each database.

They go straight to the driver. SQLAlchemy's own asynchronous execution crosses to aiosqlite's
thread several times a statement, which alone costs more than all the rest of a call.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine import Dialect
from sqlalchemy.sql import ClauseElement
from sqlalchemy.sql.compiler import SQLCompiler

Build = Callable[[Dialect], ClauseElement]

# As a plain Integer, PostgreSQL would refuse a value past 32 bits.
LIMIT = sa.bindparam("limit", type_=sa.BigInteger)


class Statement:
    """A query or change to make once, at import, with `sa.bindparam` for each value that varies."""

    def __init__(self, clause: ClauseElement | Build) -> None:
        self._clause = clause
        self._compiled: dict[str, tuple[str, Sequence[str], dict[str, Any]]] = {}
        self.writes = not isinstance(clause, sa.Select | sa.CompoundSelect)
        self.table: sa.Table | None = None  # the one that it changes, known once it has run

    def bind(self, dialect: Dialect, values: Mapping[str, Any]) -> tuple[str, list[Any]]:
        """The SQL and its arguments in order. Values that it has no parameter for are ignored."""
        if dialect.name not in self._compiled:
            self._compiled[dialect.name] = self._compile(dialect)
        sql, order, constants = self._compiled[dialect.name]
        return sql, [constants[name] if name in constants else values[name] for name in order]

    def _compile(self, dialect: Dialect) -> tuple[str, Sequence[str], dict[str, Any]]:
        clause = self._clause if isinstance(self._clause, ClauseElement) else self._clause(dialect)
        compiled = clause.compile(dialect=dialect)
        assert isinstance(compiled, SQLCompiler)
        self.table = getattr(clause, "table", None)
        for parameter, name in compiled.bind_names.items():
            if parameter.expanding or parameter.literal_execute:
                raise TypeError(
                    f"A Statement has one SQL text, so {name} cannot be a list or be written into "
                    "it. Give in_() a subquery, or a list of literal() or bindparam() elements."
                )
            # SQLAlchemy marks as unique the parameters that it makes for plain Python values.
            if parameter.callable or not (parameter.required or parameter.unique):
                raise TypeError(f"A Statement takes no default for {name}. Pass it with each call.")
        constants = {name: b.value for b, name in compiled.bind_names.items() if not b.required}
        return compiled.string, compiled.positiontup or (), constants


def matching(table: sa.Table, *columns: str) -> sa.ColumnElement[bool]:
    """Each column equals the parameter of its own name."""
    return sa.and_(*(table.c[name] == sa.bindparam(name) for name in columns))


def literal(text: str) -> sa.ColumnElement[str]:
    """A constant of ours, written into the SQL so that a partial index can serve it."""
    return sa.literal_column(f"'{text}'")


def select(table: sa.Table, *by: str) -> Statement:
    """Finds the rows that have the given value in each of these columns."""
    return Statement(sa.select(table).where(matching(table, *by)))


def insert(table: sa.Table, *, leaving: Sequence[str] = ()) -> Statement:
    """Adds a row and returns its key. Takes every column but those left to their defaults."""
    columns = [c.name for c in table.c if c is not table.autoincrement_column]
    given = _parameters([name for name in columns if name not in leaving])
    return Statement(sa.insert(table).values(given).returning(*table.primary_key))


@cache
def insert_many(table: sa.Table, count: int, *columns: str) -> Statement:
    """Adds this many rows, but none that a unique index refuses. Row 2's `name` is `name_2`."""
    rows: list[Any] = [{c: sa.bindparam(f"{c}_{n}") for c in columns} for n in range(count)]
    return Statement(lambda d: dialect_insert(d, table).values(rows).on_conflict_do_nothing())


def update(table: sa.Table, *columns: str) -> Statement:
    """Sets the columns of the row with the given primary key."""
    key = matching(table, *table.primary_key.columns.keys())
    return Statement(sa.update(table).where(key).values(_parameters(columns)))


def dialect_insert(dialect: Dialect, table: sa.Table) -> Any:
    """An INSERT that takes ON CONFLICT, which SQLAlchemy has only per dialect."""
    return import_module(f"sqlalchemy.dialects.{dialect.name}").insert(table)


def upsert(table: sa.Table, *columns: str, add: bool = False) -> Statement:
    """Creates the row if it must, and sets the columns or, with `add`, adds to them.

    Returns the row. With no columns, a row that exists is left alone and nothing is returned.
    """
    keys = table.primary_key.columns.keys()

    def build(dialect: Dialect) -> ClauseElement:
        new = dialect_insert(dialect, table)
        new = new.values(_parameters([*keys, *columns]))
        changes = {c: table.c[c] + new.excluded[c] if add else new.excluded[c] for c in columns}
        new = (
            new.on_conflict_do_update(index_elements=keys, set_=changes)
            if changes
            else new.on_conflict_do_nothing()
        )
        clause: ClauseElement = new.returning(*table.c)
        return clause

    return Statement(build)


def _parameters(columns: Sequence[str]) -> dict[str, sa.BindParameter[Any]]:
    return {name: sa.bindparam(name) for name in columns}
