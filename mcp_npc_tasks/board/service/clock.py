"""Applying what has fallen due: in order, and each at its own time rather than the present."""

from dataclasses import replace

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.machine import decide
from mcp_npc_tasks.board.rules.step import CLOCK, Change, Command, Facts, Payout
from mcp_npc_tasks.board.rules.timers import next_timer
from mcp_npc_tasks.board.service.postings import first_due_posting, news, put_up, stock
from mcp_npc_tasks.board.service.records import Board, Stored
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.store.database import Database, Transaction
from mcp_npc_tasks.world.guild.model import HOUR
from mcp_npc_tasks.world.model import World

_LOCK = "board:clock"
_BATCH = 50  # to a transaction, so that a long backlog never keeps a call waiting


async def tick(database: Database, world: World, now: int) -> None:
    """Any number of processes may run it at once. With nothing to do, it only reads."""

    async def has_work(tx: Transaction) -> bool:
        board = Board(tx, world)
        return any(await news(board)) or await _anything_due(board, now)

    async def work(tx: Transaction) -> None:
        board = Board(tx, world)
        await tx.lock(_LOCK)
        await stock(board, now)
        await advance(board, now)

    while await database.read(has_work):
        await database.write(work)


async def advance(board: Board, now: int) -> None:
    """One batch of the whole board's timers and postings, oldest first."""
    if not await _anything_due(board, now):
        return
    await board.tx.lock(_LOCK)
    for _ in range(_BATCH):
        row = await board.tx.first(tables.FIRST_DUE, now=now)
        posting = await first_due_posting(board, now)
        if row and (posting is None or row["due_at"] <= posting[0]):
            stored = await board.load(row["id"], locked=True)
            if stored and stored.is_due(now):
                await _fire(board, stored, now)
        elif posting:
            await put_up(board, posting[1], posting[0])
        else:
            return


async def current(board: Board, number: int, now: int, *, locked: bool = False) -> Stored | None:
    """The task with every timer applied that is due. Only then, or if asked, is it locked."""
    stored = await board.load(number, locked=locked)
    if stored and stored.is_due(now) and not locked:
        stored = await board.load(number, locked=True)
    return stored and await caught_up(board, stored, now)


async def caught_up(board: Board, stored: Stored, now: int) -> Stored:
    """The caller holds the task's lock."""
    while stored.is_due(now):
        stored = await _fire(board, stored, now)
    return stored


async def _anything_due(board: Board, now: int) -> bool:
    due = await board.tx.first(tables.FIRST_DUE, now=now) or await first_due_posting(board, now)
    return due is not None


async def _fire(board: Board, stored: Stored, now: int) -> Stored:
    task, timer = stored.task, next_timer(stored.task)
    assert timer, "due_at is stored only for a task with a timer"
    guild = board.guilds.governing(task.terms.guild)
    change = decide(task, guild, Facts(), Command(timer.action), CLOCK, timer.at)
    assert isinstance(change, Change), change
    if await _overflows(board, change):
        # One full purse must not stop every timer behind it.
        await board.tx.run(tables.SET_DUE, id=stored.id, due_at=now + HOUR)
        return replace(stored, due_at=now + HOUR)
    return await board.save(stored, change, timer.action, CLOCK.member, timer.at)


async def _overflows(board: Board, change: Change) -> bool:
    room = ledger.MAX_BALANCE - change.task.terms.reward
    for effect in change.effects:
        if isinstance(effect, Payout):
            return await ledger.balance(board.tx, effect.member, change.task.asset) > room
    return False
