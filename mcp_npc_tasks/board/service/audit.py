"""What `verify` checks of the board."""

from collections.abc import AsyncIterator

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.task import BOARD
from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.store.database import Transaction


async def audit(tx: Transaction) -> AsyncIterator[str]:
    for row in await tx.all(tables.wrong_escrows()):
        yield (
            f"{reference(BOARD, row['id'])} is {row['state']}, so its escrow should hold "
            f"{row['owed']} {row['asset']}, but it holds {row['held']}"
        )
