"""list_board and get_board_task."""

from typing import Any

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.arguments import Listing, Lookup
from mcp_npc_tasks.board.replies import BoardPage, OneTask
from mcp_npc_tasks.board.rules.task import BOARD, LIVE, State
from mcp_npc_tasks.board.service import views
from mcp_npc_tasks.board.service.clock import advance, current
from mcp_npc_tasks.board.service.members import calling_member, named_member
from mcp_npc_tasks.board.service.records import Board, Stored, audiences, board_of, stored_from
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import cursor_position, known
from mcp_npc_tasks.calls.references import number_of, reference
from mcp_npc_tasks.calls.replies import refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.rules import EVERYONE
from mcp_npc_tasks.world.names import Index

PAGE = 20
_TO_TAKE: tuple[State, ...] = ("open", "in_contest")


async def list_board(call: Call, sent: Listing) -> BoardPage:
    board = board_of(call)
    filters = _filters(call, board, sent)
    before = cursor_position(call, BOARD, sent.cursor) if sent.cursor else tables.NEWEST
    await advance(board, call.now)
    member = await calling_member(call, sent.as_npc)
    states = (sent.state,) if sent.state else LIVE if sent.mine else _TO_TAKE
    audience = member.account if sent.mine else EVERYONE
    query = tables.page(states, sent.template, tuple(filters))
    rows = await call.tx.all(query, audience=audience, before=before, limit=PAGE + 1, **filters)
    page, tasks = [stored_from(row) for row in rows[:PAGE]], []
    member = await member.knowing(call.tx, *page)
    for stored in page:
        if stored.is_due(call.now):  # behind a backlog longer than `advance` clears at once
            stored = await named_task(call, stored.reference)
        if stored.task.state in states and audience in audiences(stored.task):
            tasks.append(views.summary(call, stored, member))
    step = call.tell("get_board_task has a task's checklist.")
    nothing = call.tell("Nothing here. Change the filters, or post_board_task.")
    shown = [each for task in tasks for each in (task.publisher, task.holder, task.winner)]
    return BoardPage(
        **dict(await views.standing(call, member, shown)),
        rarity_cap=board.guilds.ladder.at(member.rarity_cap).name,
        tasks=tasks,
        next_cursor=reference(BOARD, rows[PAGE - 1]["id"]) if len(rows) > PAGE else None,
        next=views.quoting(call, step) if rows else nothing,
    )


async def get_board_task(call: Call, sent: Lookup) -> OneTask:
    stored = await named_task(call, sent.task_id)
    member = await calling_member(call, sent.as_npc)
    member = await member.knowing(call.tx, stored)
    author = named_member(call, sent.member, stored.task.takers) if sent.member else None
    return await views.one_task(call, stored, member, author)


async def named_task(call: Call, task_id: str, *, locked: bool = False) -> Stored:
    number = number_of(BOARD, task_id) or 0
    if stored := await current(board_of(call), number, call.now, locked=locked):
        return stored
    message = call.tell("The board has no task {task_id!r}.", task_id=task_id)
    fix = call.tell("Use a task_id from list_board.")
    raise refuse_violations([Violation("unknown_task", "task_id", message, fix)])


def _filters(call: Call, board: Board, sent: Listing) -> dict[str, Any]:
    filters: dict[str, Any] = {}
    if sent.guild:
        filters["guild"] = known(call.world, "guild", board.guilds.named, "guild", sent.guild).name
    if sent.rarity:
        rarities = board.guilds.ladder.rarities
        filters["rarity"] = rarities.index(
            known(call.world, "rarity", Index(rarities), "rarity", sent.rarity)
        )
    return filters
