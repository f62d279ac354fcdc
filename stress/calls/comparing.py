"""The same calls through two engines, one on each database."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

import sqlalchemy as sa

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.dispatch import Dispatcher
from mcp_npc_tasks.engine.registry import audit
from mcp_npc_tasks.players.edition import DATABASE_ID, write_about
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import Statement, literal
from mcp_npc_tasks.world.model import World
from stress.calls.judging import NOW, Witness, brief, check_reply, dispatch, witnessing
from stress.calls.samples import Sent
from stress.findings import Findings
from stress.wire import Json

_BEFORE_ANY_WRITE = ("needs_clarification", "forbidden")
# SQLite never gives an id twice, even after a load has deleted its row.
_LAST_IDS = Statement(sa.select(sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))))


@dataclass
class DatabasePair:
    sqlite: Dispatcher
    postgres: Dispatcher
    witness: Witness
    rewind: Statement
    findings: Findings
    sent: int = 0

    async def send(self, sent: Sent) -> Json:
        self.sent += 1
        reply, other = [
            await self._dispatch(engine, sent) for engine in (self.sqlite, self.postgres)
        ]
        if reply:
            check_reply(self.sqlite.registry, sent, reply, self.findings)
        if reply != other:
            differences = {k: (v, other.get(k)) for k, v in reply.items() if v != other.get(k)}
            kind = f"the databases answer {brief(sent.tool)} differently"
            self.findings.fail(kind, brief([sent, differences]))
        version = self.witness.version
        self.witness.check(sent, reply, self.findings)
        if version == self.witness.version and self._may_have_rolled_back(sent, reply):
            rows = await self.sqlite.database.read(lambda tx: tx.all(_LAST_IDS))
            last = dict.fromkeys(metadata.tables, 0) | {row["name"]: row["seq"] for row in rows}
            await self.postgres.database.write(lambda tx: tx.run(self.rewind, **last))
        return reply

    async def _dispatch(self, engine: Dispatcher, sent: Sent) -> Json:
        """A load draws a new game id and new dice, which must be the same on both sides."""
        with patch("secrets.token_bytes", Random(self.sent).randbytes):
            return await dispatch(engine, sent, self.findings)

    def _may_have_rolled_back(self, sent: Sent, reply: Json) -> bool:
        entry = self.sqlite.registry.entries.get(sent.tool)
        writes = entry is not None and entry.tool.effect == "writes"
        return writes and reply.get("status") not in _BEFORE_ANY_WRITE

    async def compare_and_audit(self) -> None:
        """Equal rows carry what the witness saw of SQLite over to PostgreSQL."""

        async def rows(tx: Transaction) -> set[str]:
            for line in await audit(tx):
                self.findings.fail("verify fails", line)
            return {
                repr((name, *(row[column.name] for column in table.c)))
                for name, table in metadata.tables.items()
                for row in await tx.all(Statement(sa.select(table)))
            }

        one, other = [await engine.database.read(rows) for engine in (self.sqlite, self.postgres)]
        if one != other:
            self.findings.fail("the databases hold different rows", sorted(one ^ other)[:4])


def _rewinding() -> Statement:
    """PostgreSQL skips the ids that a rollback drew. This undoes that, so ids stay equal."""
    resets = [
        sa.func.setval(
            sa.func.pg_get_serial_sequence(literal(name), literal("id")),
            sa.func.greatest(
                sa.select(sa.func.max(table.c.id)).scalar_subquery(),
                sa.bindparam(name, type_=sa.BigInteger),
            )
            + sa.literal_column("1"),
            sa.false(),
        )
        for name, table in metadata.tables.items()
        if table.autoincrement_column is not None
    ]
    return Statement(sa.select(*resets))


@asynccontextmanager
async def database_pair(
    world: World, file: str, url: str, findings: Findings
) -> AsyncIterator[DatabasePair]:
    async with AsyncExitStack() as stack:
        sqlite, postgres = [
            await stack.enter_async_context(
                open_engine(world, db, clock=lambda: NOW, seed=0, background=False)
            )
            for db in (file, url)
        ]
        for engine in (sqlite, postgres):  # a save holds its database's id, which is random
            await engine.database.write(lambda tx: write_about(tx, DATABASE_ID, "either"))
        pair = DatabasePair(
            sqlite, postgres, stack.enter_context(witnessing(file)), _rewinding(), findings
        )
        yield pair
        await pair.compare_and_audit()
