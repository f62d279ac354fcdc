"""Applying what has fallen due, timers and NPCs' postings: in order, each at its own time."""

from dataclasses import replace

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.publishing import posted, void
from mcp_npc_tasks.board.rules.task import next_timer, rewound
from mcp_npc_tasks.board.rules.turn import CLOCK, Change, Command, Facts, Payout, Turn
from mcp_npc_tasks.board.service.records import Board, Stored, columns, stored_from
from mcp_npc_tasks.board.service.stranded import obstacles
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.edition import read_about, write_about
from mcp_npc_tasks.players.rules import MAX_BALANCE, npc_account
from mcp_npc_tasks.store.database import Database, Transaction
from mcp_npc_tasks.world.guild import DAY, HOUR, Posting
from mcp_npc_tasks.world.model import ItemLine, World

_LOCK = "board:clock"
_BATCH = 50  # to a transaction, so that a long backlog never keeps a call waiting
_MOST_REPLAYED = 5  # lives of one posting, after the server was off
_LAST_TICK = "board_clock"  # right to within an hour


async def tick(database: Database, world: World, now: int) -> None:
    """Applies all that is due. Many processes may run it at once; with no work it only reads."""

    async def has_work(tx: Transaction) -> bool:
        board = Board(tx, world)
        if abs(now - int(await read_about(tx, _LAST_TICK) or 0)) > HOUR:
            return True
        return any(await news(board)) or await _anything_due(board, now)

    async def work(tx: Transaction) -> None:
        board = Board(tx, world)
        await tx.lock(_LOCK)
        last = await read_about(tx, _LAST_TICK)
        if last is None or int(last) > now + HOUR:
            await _rewind(board, now)
        await write_about(tx, _LAST_TICK, str(now))
        await stock(board, now)
        await advance(board, now)

    while await database.read(has_work):
        await database.write(work)


async def advance(board: Board, now: int) -> None:
    """Applies one batch of the whole board's timers and postings, oldest first."""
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
            due, post = posting
            await put_up(board, post, due if now - due <= _MOST_REPLAYED * post.span else now)
        else:
            return


async def current(board: Board, number: int, now: int, *, locked: bool = False) -> Stored | None:
    """The task with every timer applied that is due. Only then, or if asked, is it locked."""
    stored = await board.load(number, locked=locked)
    if stored and stored.is_due(now) and not locked:
        stored = await board.load(number, locked=True)
    return stored and await caught_up(board, stored, now)


async def caught_up(board: Board, stored: Stored, now: int) -> Stored:
    """Fires the task's due timers, and refunds it if it cannot be done. Needs its lock."""
    while stored.is_due(now):
        stored = await _fire(board, stored, now)
    if missing := obstacles(board.world, stored.task):
        guild, language = board.guild_of(stored.task), board.world.language
        turn = Turn(stored.task, guild, Facts(), Command("cancel"), CLOCK, now, language)
        stored = await board.save(stored, void(turn, missing), "void", CLOCK.member, now)
    return stored


async def _rewind(board: Board, now: int) -> None:
    """Brings back the due times that were set while the clock was ahead."""
    for row in await board.tx.all(tables.UNFINISHED):
        if stored_from(row).task.changed_at > now + HOUR:
            stored = await board.load(row["id"], locked=True)
            if stored and stored.task.changed_at > now:
                await board.tx.run(
                    tables.SET_TASK, id=stored.id, **columns(rewound(stored.task, now))
                )
    for row in await board.tx.all(tables.POSTINGS):
        posting = board.guilds.postings.get(row["key"])
        longest = max(DAY, posting.span, posting.rest or 0) if posting else 0
        if (row["due_at"] or 0) > now + longest + HOUR:
            await board.tx.run(tables.SET_POSTING, key=row["key"], due_at=now)


async def _anything_due(board: Board, now: int) -> bool:
    due = await board.tx.first(tables.FIRST_DUE, now=now) or await first_due_posting(board, now)
    return due is not None


async def _fire(board: Board, stored: Stored, now: int) -> Stored:
    task, timer = stored.task, next_timer(stored.task)
    assert timer, "due_at is stored only for a task with a timer"
    change = board.decide(task, Command(timer.action), CLOCK, timer.at)
    assert isinstance(change, Change), change
    if await _overflows(board, change):
        # One full purse must not stop every timer behind it.
        await board.tx.run(tables.SET_DUE, id=stored.id, due_at=now + HOUR)
        return replace(stored, due_at=now + HOUR)
    return await board.save(stored, change, timer.action, CLOCK.member, timer.at)


async def _overflows(board: Board, change: Change) -> bool:
    room = MAX_BALANCE - change.task.terms.reward
    for effect in change.effects:
        if isinstance(effect, Payout):
            return await ledger.balance(board.tx, effect.member, change.task.asset) > room
    return False


async def news(board: Board) -> tuple[dict[str, int], list[str]]:
    """What the world has and the database lacks: gold owed to NPCs, and keys of postings."""
    granted = {row["npc"]: row["granted"] for row in await board.tx.all(tables.PURSES)}
    known = {row["key"] for row in await board.tx.all(tables.POSTINGS)}
    owed = {npc: gold - granted.get(npc, 0) for npc, gold in board.guilds.purses.items()}
    return (
        {npc: gold for npc, gold in owed.items() if gold > 0},
        [key for key in board.guilds.postings if key not in known],
    )


async def stock(board: Board, now: int) -> None:
    """Fills purses and schedules postings, under the clock's lock. Only a raise is added."""
    owed, keys = await news(board)
    for npc, gold in owed.items():
        lines = [ItemLine(board.world.gold.name, gold)]
        await ledger.move(board.tx, ledger.WORLD, npc_account(npc), lines, "purse", now)
        await board.tx.run(tables.SET_PURSE, npc=npc, granted=board.guilds.purses[npc])
    for key in keys:
        await board.tx.run(tables.SET_POSTING, key=key, due_at=now)


async def first_due_posting(board: Board, now: int) -> tuple[int, Posting] | None:
    """Of several due together, the first in guild.toml."""
    due = {row["key"]: row["due_at"] for row in await board.tx.all(tables.DUE_POSTINGS, now=now)}
    waiting = [(due[key], posting) for key, posting in board.guilds.postings.items() if key in due]
    return min(waiting, key=lambda pair: pair[0], default=None)


async def put_up(board: Board, posting: Posting, at: int) -> None:
    """Posts an NPC's task, or tries again in a day. The caller holds the clock's lock."""
    npc, gold = npc_account(posting.npc), board.world.gold.name
    await board.tx.lock(npc)
    if await ledger.balance(board.tx, npc, gold) < posting.terms.reward:
        await board.tx.run(tables.SET_POSTING, key=posting.key, due_at=at + DAY)
        return
    await board.tx.run(tables.SET_POSTING, key=posting.key, due_at=None)
    guild = board.guilds.governing(posting.terms.guild)
    change = posted(posting.terms, guild, npc, gold, at + posting.span, at, board.world.language)
    stored = await board.add(replace(change, task=replace(change.task, posting=posting.key)), at)
    if guild.lead_npc:
        # The world's author wrote both the posting and the lead, and no game may be there to ask.
        await board.attempt(stored, "approve", npc_account(guild.lead_npc), at)
