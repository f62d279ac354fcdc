"""Moving a SQLite database into an empty PostgreSQL one."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import asyncpg
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store import migrations
from mcp_npc_tasks.store.backup import snapshot
from mcp_npc_tasks.store.postgres.opening import Address, schema_transaction
from mcp_npc_tasks.store.sqlite import open_sqlite

_ALEMBIC = "alembic_version"


async def copy_to_postgres(path: Path, address: Address) -> dict[str, int]:
    """Create and fill every table in one transaction, and return the number of rows in each."""
    async with schema_transaction(address) as target:
        tables = await target.run_sync(_create_tables, address.label)
        # An older file is read through a copy in today's format.
        async with open_sqlite(path, None, read_only=True) as readable:
            with snapshot(readable.path) as source:
                _require_same_columns(source, tables, path)
                return {table.name: await _copy_table(source, target, table) for table in tables}


def _create_tables(connection: sa.Connection, label: str) -> list[sa.Table]:
    """Create the tables, and list each after those that it refers to."""
    if sa.inspect(connection).get_table_names():
        raise UserError(
            f"{label} already has tables. Give --to an empty database, "
            "and copy before you first serve it or create a token in it."
        )
    migrations.upgrade(connection)
    found = sa.MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != _ALEMBIC]


def _require_same_columns(source: sa.Connection, tables: list[sa.Table], path: Path) -> None:
    inspector = sa.inspect(source)
    theirs = {
        f"{name}.{column['name']}"
        for name in set(inspector.get_table_names()) - {_ALEMBIC}
        for column in inspector.get_columns(name)
    }
    ours = {f"{table.name}.{column.name}" for table in tables for column in table.c}
    if odd := sorted(theirs ^ ours):
        raise UserError(
            f"Nothing was copied: {path} differs from this server's format in {', '.join(odd)}. "
            "Undo that change in a backup, and copy the backup."
        )


async def _copy_table(source: sa.Connection, target: AsyncConnection, table: sa.Table) -> int:
    if await target.scalar(sa.select(sa.exists(table.select()))):  # rows that a migration put in
        await target.execute(table.delete())
    driver = (await target.get_raw_connection()).driver_connection
    assert driver is not None
    # Untyped, since the types at hand are those of PostgreSQL. The rows stream through.
    query = sa.table(table.name, *map(sa.column, table.c.keys())).select()
    try:
        with source.execute(query) as rows:
            await driver.copy_records_to_table(
                table.name, records=map(_exact, rows), columns=table.c.keys()
            )
    except (
        asyncpg.DataError,
        asyncpg.IntegrityConstraintViolationError,
        sa.exc.DBAPIError,
        sqlite3.Error,
        TypeError,
    ) as error:
        raise UserError(
            f"Nothing was copied: the table {table.name} has a bad row: {error}. "
            "Correct it, or copy an earlier backup."
        ) from error
    if (serial := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        await target.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    await target.exec_driver_sql(f'ANALYZE "{table.name}"')
    return (await target.execute(sa.select(sa.func.count()).select_from(table))).scalar_one()


def _exact(row: Sequence[object]) -> Sequence[object]:
    """Refuse a fraction: SQLite lets one into an integer column, and the driver would round it."""
    if float in map(type, row):
        raise TypeError(f"{row} holds a fraction")
    return row
