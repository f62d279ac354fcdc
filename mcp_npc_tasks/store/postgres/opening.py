"""Reaching a PostgreSQL database and bringing it up to date."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import anyio
import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql.base import PGTypeCompiler
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store import migrations
from mcp_npc_tasks.store.database import LOCK_WAIT_SECONDS
from mcp_npc_tasks.store.postgres.transactions import DRIVER_ERRORS, PostgresDatabase, lock_sql

DEFAULT_POOL_SIZE = 10
URL_ADVICE = (
    "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any @ / ? # in the password as %40 %2F %3F %23."
)
# A stray @ means that a password ran over its bounds, and any part might then be a piece of it.
_URL = re.compile(
    r"[\w+]+://(?:(?P<user>[^:@/?#]*)(?P<password>:[^@/?#]*)?@)?"
    r"(?P<hosts>(?:(?:\[[^]@]*\]|[^:@/?#,]*)(?::[0-9]{1,5})?,?){1,8}+)"
    r"(?P<database>/[^@?#]*)?(?:\?(?P<query>[^@#]*))?"
)
_CONNECT_SECONDS = 5
# A worker that froze or lost its network must not hold a player's lock for ever.
_SETTINGS = {"application_name": "mcp-npc-tasks", "idle_in_transaction_session_timeout": "60s"}


@dataclass(frozen=True)
class Address:
    """A URL, taken apart so that its password is never shown."""

    dsn: str = field(repr=False)
    label: str  # for messages
    pool_size: int


def parse_address(url: str) -> Address:
    parts = _URL.fullmatch(url.strip())
    if parts is None:
        raise UserError(f"The PostgreSQL URL cannot be read. {URL_ADVICE}")
    user, password, hosts, database, query = parts.groups("")
    settings = dict(parse_qsl(query))
    pool_size = settings.pop("pool_size", str(DEFAULT_POOL_SIZE))
    if not re.fullmatch("[1-9][0-9]{0,2}", pool_size):
        raise UserError("pool_size in the PostgreSQL URL must be a number from 1 to 999.")
    login = f"{user}{quote(password, safe=':%')}@" if user or password else ""
    return Address(
        dsn=f"postgresql://{login}{hosts}{database}?{urlencode(settings)}",
        label=f"postgresql://{user and f'{user}@'}{hosts}{database}",
        pool_size=int(pool_size),
    )


@asynccontextmanager
async def open_postgres(
    address: Address, world_id: str | None, *, create: bool
) -> AsyncIterator[PostgresDatabase]:
    async with schema_transaction(address) as connection:
        await connection.run_sync(_prepare, address.label, world_id, create)
    pool = await asyncpg.create_pool(
        address.dsn,
        min_size=0,
        max_size=address.pool_size,
        timeout=_CONNECT_SECONDS,
        server_settings=_SETTINGS | {"lock_timeout": f"{int(LOCK_WAIT_SECONDS * 1000)}ms"},
        init=_return_plain_numbers,
        reset=_nothing_to_reset,
    )
    try:
        yield PostgresDatabase(pool, anyio.Semaphore(address.pool_size, fast_acquire=True))
    finally:
        with anyio.move_on_after(LOCK_WAIT_SECONDS, shield=True):
            await pool.close()


@asynccontextmanager
async def schema_transaction(address: Address) -> AsyncIterator[AsyncConnection]:
    """Open a transaction beside which no other process changes the schema."""
    driver = await _connect(address)

    async def connected() -> Any:
        return driver

    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=connected,
        poolclass=sa.NullPool,
        isolation_level="READ COMMITTED",
    )
    engine.dialect.type_compiler_instance = _Types(engine.dialect)
    try:
        async with engine.begin() as connection:
            await connection.exec_driver_sql(lock_sql("schema"))
            yield connection
    except (sa.exc.DBAPIError, *DRIVER_ERRORS) as error:
        raise UserError(
            f"{address.label} cannot be set up: {getattr(error, 'orig', error)}. "
            "Check that the server is running, has room, and lets this user create tables."
        ) from error
    finally:
        driver.terminate()


class _Types(PGTypeCompiler):
    def visit_TEXT(self, type_: sa.Text, **options: Any) -> str:
        """Declare text to sort by code point as in SQLite, whatever the database's locale."""
        return 'TEXT COLLATE "C"'


async def _connect(address: Address) -> "asyncpg.Connection[Any]":
    try:
        driver = await asyncpg.connect(
            address.dsn, timeout=_CONNECT_SECONDS, server_settings=_SETTINGS
        )
    except (ValueError, OverflowError) as error:
        raise UserError(f"{address.label} cannot be used: {error}. {URL_ADVICE}") from None
    except DRIVER_ERRORS as error:
        raise UserError(
            f"Cannot connect to {address.label}: {str(error) or 'no answer'}. Check that the "
            "server is running, that the database exists, and the user and password."
        ) from None
    encoding = driver.get_settings().server_encoding
    if encoding != "UTF8":
        await driver.close()
        raise UserError(
            f"{address.label} stores text as {encoding}, which cannot hold every name. "
            "Make a database with: createdb --encoding UTF8 --template template0 NAME"
        )
    return driver


def _prepare(connection: sa.Connection, label: str, world_id: str | None, create: bool) -> None:
    revision = migrations.checked_revision(connection, label, world_id, create=create)
    if revision != migrations.HEAD:
        migrations.upgrade(connection, new_world_id=world_id if revision is None else None)


async def _return_plain_numbers(driver: "asyncpg.Connection[Any]") -> None:
    """Decode a SUM as an int, as SQLite does, and not as a Decimal."""
    await driver.set_type_codec("numeric", schema="pg_catalog", encoder=str, decoder=json.loads)


async def _nothing_to_reset(driver: "asyncpg.Connection[Any]") -> None:
    """Spare the pool its round trip to reset: nothing of ours outlives a transaction."""
