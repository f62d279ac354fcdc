"""The world's own part in the board: filling NPCs' purses and putting up their postings."""

from dataclasses import replace

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.machine import decide
from mcp_npc_tasks.board.rules.publishing import posted
from mcp_npc_tasks.board.rules.step import Actor, Change, Command, Facts
from mcp_npc_tasks.board.service.records import Board
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.objectives import ItemLine
from mcp_npc_tasks.world.guild.model import DAY, Posting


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
    """The caller holds the clock's lock. A purse is granted once, and only a raise is added."""
    owed, keys = await news(board)
    for npc, gold in owed.items():
        lines = [ItemLine(board.world.gold.name, gold)]
        await ledger.move(board.tx, ledger.WORLD, ledger.npc_account(npc), lines, "purse", now)
        await board.tx.run(tables.SET_PURSE, npc=npc, granted=board.guilds.purses[npc])
    for key in keys:
        await board.tx.run(tables.SET_POSTING, key=key, due_at=now)


async def first_due_posting(board: Board, now: int) -> tuple[int, Posting] | None:
    """Of several due together, the first in guild.toml."""
    due = {row["key"]: row["due_at"] for row in await board.tx.all(tables.DUE_POSTINGS, now=now)}
    waiting = [(due[key], posting) for key, posting in board.guilds.postings.items() if key in due]
    return min(waiting, key=lambda pair: pair[0], default=None)


async def put_up(board: Board, posting: Posting, at: int) -> None:
    """The caller holds the clock's lock."""
    npc, gold = ledger.npc_account(posting.npc), board.world.gold.name
    await board.tx.lock(npc)
    if await ledger.balance(board.tx, npc, gold) < posting.terms.reward:
        await board.tx.run(tables.SET_POSTING, key=posting.key, due_at=at + DAY)
        return
    await board.tx.run(tables.SET_POSTING, key=posting.key, due_at=None)
    guild = board.guilds.governing(posting.terms.guild)
    change = posted(posting.terms, guild, npc, gold, at + posting.span, at)
    stored = await board.add(replace(change, task=replace(change.task, posting=posting.key)), at)
    if guild.lead_npc:
        # The world's author wrote both the posting and the lead, and no game may be there to ask.
        lead = Actor(ledger.npc_account(guild.lead_npc))
        approval = decide(stored.task, guild, Facts(), Command("approve"), lead, at)
        if isinstance(approval, Change):
            await board.save(stored, approval, "approve", lead.member, at)
