"""A member's money on the board, which no load rewinds."""

from collections.abc import Mapping

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.machine import decide
from mcp_npc_tasks.board.rules.task import BOARD, FINAL
from mcp_npc_tasks.board.rules.turn import Actor, Change, Command, Facts
from mcp_npc_tasks.board.service.records import Board
from mcp_npc_tasks.store.database import Row, Transaction


async def dealings(tx: Transaction, member: str) -> dict[int, int]:
    """What each of the member's tasks has added to their purse, or taken from it."""
    rows = await tx.all(tables.OF_MEMBER, audience=member)
    return {row["id"]: gain for row in rows if (gain := _gain(row, member))}


async def gained_since(tx: Transaction, member: str, earlier: Mapping[int, int]) -> int:
    """What the board has added to the member's purse since these were their dealings."""
    rows = await tx.all(tables.OF_MEMBER, audience=member)
    return sum(_gain(row, member) - earlier.get(row["id"], 0) for row in rows)


async def lock_escrows(tx: Transaction, member: str) -> dict[int, int]:
    """Locks every task that could still pay the member, and gives the rewards that they put up."""
    for row in await tx.all(tables.OF_MEMBER, audience=member):
        if row["state"] not in FINAL:
            await tx.lock(f"{BOARD}:{row['id']}")
    rows = await tx.all(tables.OF_MEMBER, audience=member)
    own = (row for row in rows if row["publisher"] == member and row["state"] not in FINAL)
    return {row["id"]: row["reward"] for row in own}


async def take_down(board: Board, number: int, member: str, now: int) -> bool:
    """Cancels the member's task, if the rules let them."""
    if not board.world.guilds or not (stored := await board.load(number, locked=True)):
        return False
    guild, language = board.guilds.governing(stored.task.terms.guild), board.world.language
    change = decide(stored.task, guild, Facts(), Command("cancel"), Actor(member), now, language)
    if isinstance(change, Change):
        await board.save(stored, change, "cancel", member, now)
    return isinstance(change, Change)


def _gain(row: Row, member: str) -> int:
    if row["publisher"] == member:
        return 0 if row["state"] in ("cancelled", "refunded") else -int(row["reward"])
    return int(row["reward"]) if row["winner"] == member else 0
