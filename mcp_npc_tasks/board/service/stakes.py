"""A member's stake in the board, which no load rewinds."""

from dataclasses import replace

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.task import BOARD, FINAL, Task
from mcp_npc_tasks.board.service.records import Board, Stored, columns, stored_from
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.players.rules import is_npc_account, player_account
from mcp_npc_tasks.players.service import Player, load_evidence
from mcp_npc_tasks.steps.registry import started
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.step import Promise


async def tasks_of(tx: Transaction, member: str) -> list[Stored]:
    """Every task that the member has a part in. A write locks those that are unfinished."""
    found = [stored_from(row) for row in await tx.all(tables.OF_MEMBER, audience=member)]
    unfinished = [stored.id for stored in found if stored.task.state not in FINAL]
    if not (tx.writable and unfinished):
        return found
    for number in unfinished:
        await tx.lock(f"{BOARD}:{number}")
    return [stored_from(row) for row in await tx.all(tables.OF_MEMBER, audience=member)]


def promise_of(task: Task) -> Promise | None:
    """What an NPC's posting promises. A player's own escrow puts no new gold into the world."""
    if not is_npc_account(task.publisher):
        return None
    return Promise(task.publisher.partition(":")[2], task.steps, task.terms.reward)


async def promises(call: Call, player: Player) -> list[Promise]:
    rows = await call.tx.all(tables.AT_WORK, audience=player_account(player.id))
    return [promise for row in rows if (promise := promise_of(stored_from(row).task))]


async def take_down(board: Board, stored: Stored, now: int) -> bool:
    """Cancels a task for its publisher, if the rules let them. The caller holds its lock."""
    publisher = stored.task.publisher
    return bool(board.world.guilds) and await board.attempt(stored, "cancel", publisher, now)


async def count_from_now(board: Board, stored: Stored, player: Player, *, was_held: bool) -> None:
    """After a load, a task counts the saved work only if the player held it when they saved."""
    task = stored.task
    if task.state in FINAL or not (own := task.entry_of(player_account(player.id))):
        return
    evidence = await load_evidence(board.tx, player, task.steps)
    starts = started(board.world, task.steps, (), evidence, in_order=False)
    new = replace(own, starts=tuple(map(min, own.starts, starts)) if was_held else starts)
    task = replace(task, entries=tuple(new if entry == own else entry for entry in task.entries))
    await board.tx.run(tables.SET_TASK, id=stored.id, **columns(task))
