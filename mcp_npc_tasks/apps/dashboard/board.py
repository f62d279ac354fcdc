"""The board's tasks. No submission is read, so no fault in a page can show one."""

import sqlalchemy as sa

from mcp_npc_tasks.apps.dashboard.reading import Page, Reading, newest
from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.task import ESCROW
from mcp_npc_tasks.board.service.records import Stored, stored_from
from mcp_npc_tasks.players.ledger import WORLD, ledger
from mcp_npc_tasks.players.rules import EVERYONE
from mcp_npc_tasks.store.statements import Statement, literal

# A task closes by paying out its escrow, so the ledger has the order in which they closed.
_start = sa.func.substr(ledger.c.source, *map(sa.literal_column, ("1", str(len(ESCROW)))))
_PAYOUTS = Statement(
    newest(ledger.c.id, _start == literal(ESCROW), ledger.c.target != literal(WORLD))
)


async def read_task(reading: Reading, id: int) -> Stored | None:
    row = await reading.tx.first(tables.TASK, id=id)
    return stored_from(row) if row else None


async def read_live_tasks(reading: Reading) -> Page[Stored]:
    """A search finds closed ones too."""
    if reading.query.q:
        found = await reading.found("tasks")
        return Page(
            [t for id in found.rows if (t := await read_task(reading, id))], found.following
        )
    before = reading.query.upto + 1
    page = await reading.page(tables.page(), audience=EVERYONE, before=before)
    return Page([stored_from(row) for row in page.rows], page.following)


async def read_closed_tasks(reading: Reading) -> Page[Stored]:
    page = await reading.page(_PAYOUTS)
    ids = (int(row["source"].removeprefix(ESCROW)) for row in page.rows)
    return Page(
        [stored_from(await reading.tx.one(tables.TASK, id=id)) for id in ids], page.following
    )
