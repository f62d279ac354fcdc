"""Reaching a PostgreSQL database and bringing it up to date."""

import json
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from ssl import SSLCertVerificationError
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
from mcp_npc_tasks.store.postgres.transactions import (
    DRIVER_ERRORS,
    IDLE_LIMIT,
    PostgresDatabase,
    lock_sql,
)

# A stray @ means that a password ran over its bounds, and any part might then be a piece of it.
_URL = re.compile(
    r"[\w+]+://(?:(?P<user>[^:@/?#]*)(?P<password>:[^@/?#]*)?@)?"
    r"(?P<hosts>(?:(?:\[[^]@]*\]|[^:@/?#,]*)(?::[0-9]{1,5})?,?){1,8}+)"
    r"(?P<database>/[^@?#]*)?(?:\?(?P<query>[^@#]*))?"
)
_DEFAULTS = {"pool_size": "10", "connect_timeout": "5", "application_name": "mcp-npc-tasks"}
# Other clients' tuning, which asyncpg would send on as settings for the server to refuse.
_IGNORED = re.compile(
    r"keepalives\w*|tcp_user_timeout|sslcompression|sslsni|fallback_application_name"
    r"|client_encoding|load_balance_hosts|pgbouncer|supa"
)
_HIDDEN_BY_ROW_SECURITY = sa.text("SELECT row_security_active(to_regclass('about'))")
_SSL_FLAGS = {"true": "verify", "1": "verify", "false": "disable", "0": "disable"}


@dataclass(frozen=True)
class Address:
    """A URL, taken apart so that its password is never shown."""

    dsn: str = field(repr=False)
    label: str  # for messages
    pool_size: int
    options: Mapping[str, Any]  # for asyncpg.connect


def parse_address(url: str) -> Address:
    parts = _URL.fullmatch(url.strip())
    if parts is None:
        raise UserError(
            "The PostgreSQL URL cannot be read. Write it as "
            "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @ / ? # in the password as %40 %2F %3F %23."
        )
    user, password, hosts, database, query = parts.groups("")
    settings = _DEFAULTS | dict(parse_qsl(query))
    pool_size, seconds = settings.pop("pool_size"), settings.pop("connect_timeout")
    if not re.fullmatch("[1-9][0-9]{0,2}", pool_size):
        raise UserError("pool_size in the PostgreSQL URL must be a number from 1 to 999.")
    if not re.fullmatch("[0-9]{1,6}", seconds):
        raise UserError("connect_timeout in the PostgreSQL URL must be a number of seconds.")
    options: dict[str, Any] = {"timeout": int(seconds) or None}
    settings = _with_tls_settled(settings)
    if settings.get("sslrootcert") == "system":
        del settings["sslrootcert"]
        options["ssl"] = True  # verify-full, by the system's authorities
    if settings.get("gssencmode") in ("disable", "prefer"):
        del settings["gssencmode"]
    settings = {key: value for key, value in settings.items() if not _IGNORED.fullmatch(key)}
    login = f"{user}{quote(password, safe=':%')}@" if user or password else ""
    return Address(
        dsn=f"postgresql://{login}{hosts}{database}?{urlencode(settings)}",
        label=f"postgresql://{user and f'{user}@'}{hosts}{database}",
        pool_size=int(pool_size),
        options=options,
    )


def _with_tls_settled(typed: Mapping[str, str]) -> dict[str, str]:
    """Turns `ssl` and `channel_binding` into settings that the driver reads from a URL.

    The driver has no channel binding, whose job is to rule out a false server. Verifying the
    server's certificate does the same job.
    """
    settings = dict(typed)
    binding = settings.pop("channel_binding", os.environ.get("PGCHANNELBINDING", "prefer"))
    if binding not in ("require", "prefer", "disable"):
        raise UserError("channel_binding in the PostgreSQL URL must be require, prefer or disable.")
    ssl = settings.pop("ssl", "").lower()
    ssl = _SSL_FLAGS.get(ssl, ssl)
    if ssl not in ("", "verify") and settings.setdefault("sslmode", ssl) != ssl:
        raise UserError("ssl and sslmode in the PostgreSQL URL disagree. Keep only sslmode.")
    if binding == "require" or ssl == "verify":
        if settings.get("sslmode") == "disable":
            raise UserError(
                "The PostgreSQL URL turns TLS off, and channel_binding=require or ssl=true needs "
                "it. Take one of the two out."
            )
        if settings.get("sslmode") != "verify-full":
            settings.setdefault("sslrootcert", os.environ.get("PGSSLROOTCERT", "system"))
        settings["sslmode"] = "verify-full"
    return settings


@asynccontextmanager
async def open_postgres(
    address: Address, world_id: str | None, *, create: bool, read_only: bool
) -> AsyncIterator[PostgresDatabase]:
    async with schema_transaction(address) as connection:
        if await connection.scalar(_HIDDEN_BY_ROW_SECURITY):
            raise UserError(
                f"Row security hides the tables of {address.label} from this user. Connect as "
                "their owner, or GRANT the owner's role to this user."
            )
        revision = await connection.run_sync(
            migrations.checked_revision, address.label, world_id, create=create
        )
        if revision != migrations.HEAD:
            if read_only:
                raise UserError(
                    f"{address.label} has the older format {revision}. Back it up with pg_dump, "
                    "then start `serve` on it, which upgrades it."
                )
            await connection.run_sync(migrations.upgrade, world_id if revision is None else None)
        pooled = await _is_behind_a_pooler(connection)
    if revision != migrations.HEAD:
        migrations.announce(address.label, revision)
    pool = await asyncpg.create_pool(
        address.dsn,
        min_size=0,
        max_size=address.pool_size,
        # A pooler may give each transaction another session, which has not seen our statements.
        statement_cache_size=0 if pooled else 100,
        init=_return_plain_numbers,
        reset=_nothing_to_reset,
        **address.options,
    )
    try:
        turns = anyio.Semaphore(address.pool_size, fast_acquire=True)
        yield PostgresDatabase(pool, turns, read_only)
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
        # Unnamed statements, which leave nothing behind in a session that a pooler shares out.
        connect_args={
            "async_creator_fn": connected,
            "prepared_statement_cache_size": 0,
            "prepared_statement_name_func": str,
        },
        poolclass=sa.NullPool,
        isolation_level="READ COMMITTED",
    )
    engine.dialect.type_compiler_instance = _Types(engine.dialect)
    try:
        async with engine.begin() as connection:
            await connection.exec_driver_sql(IDLE_LIMIT)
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
        driver: asyncpg.Connection[Any] = await asyncpg.connect(
            address.dsn, statement_cache_size=0, **address.options
        )
    except (*DRIVER_ERRORS, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0].rstrip(".") or "no answer"
        raise UserError(f"Cannot connect to {address.label}: {cause}. {_advice(error)}") from None
    encoding = driver.get_settings().server_encoding
    if encoding != "UTF8":
        await driver.close()
        raise UserError(
            f"{address.label} stores text as {encoding}, which cannot hold every name. "
            "Make a database with: createdb --encoding UTF8 --template template0 NAME"
        )
    return driver


def _advice(error: Exception) -> str:
    """The way out of a refused connection. PgBouncer gives every refusal the same code."""
    if re.search("authentication failed|no such user", str(error)):
        return "Check the user and password."
    if isinstance(error, asyncpg.UndefinedObjectError) or "startup parameter" in str(error):
        return "Take that parameter out of the URL."
    if isinstance(error, asyncpg.InvalidCatalogNameError) or "no such database" in str(error):
        return "Check its name, or create it."
    if isinstance(error, SSLCertVerificationError):
        return "Check the host's name, or give its authority's certificate as sslrootcert=FILE."
    if isinstance(error, OSError):
        return "Check that the server is running, and the URL's host, port and ssl parameters."
    return "Check the URL against the server's settings."


async def _is_behind_a_pooler(connection: AsyncConnection) -> bool:
    """Whether a pooler such as PgBouncer answered, which greets with a process id of its own."""
    driver = (await connection.get_raw_connection()).driver_connection
    assert driver is not None
    return bool(driver.get_server_pid() != await driver.fetchval("SELECT pg_backend_pid()"))


async def _return_plain_numbers(driver: "asyncpg.Connection[Any]") -> None:
    """Decode a SUM as an int, as SQLite does, and not as a Decimal."""
    await driver.set_type_codec("numeric", schema="pg_catalog", encoder=str, decoder=json.loads)


async def _nothing_to_reset(driver: "asyncpg.Connection[Any]") -> None:
    """Spare the pool its round trip to reset: nothing of ours outlives a transaction."""
