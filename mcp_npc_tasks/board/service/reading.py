"""list_board and get_board_task."""

from typing import Any, get_args

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.arguments import Listing, Lookup
from mcp_npc_tasks.board.replies import BoardPage, OneTask
from mcp_npc_tasks.board.rules.task import BOARD, FINAL, State
from mcp_npc_tasks.board.service import views
from mcp_npc_tasks.board.service.clock import advance, current
from mcp_npc_tasks.board.service.members import calling_member, named_member
from mcp_npc_tasks.board.service.records import Board, Stored, audiences, stored_from
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import cursor_position, known
from mcp_npc_tasks.calls.references import number_of, reference
from mcp_npc_tasks.calls.replies import refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.rules import EVERYONE
from mcp_npc_tasks.store.schema import LARGEST_INTEGER
from mcp_npc_tasks.world.guild import Template
from mcp_npc_tasks.world.names import Index

PAGE = 20
_TO_TAKE: tuple[State, ...] = ("open", "in_contest")
_UNFINISHED = tuple(state for state in get_args(State) if state not in FINAL)


async def list_board(call: Call, sent: Listing) -> BoardPage:
    board = Board(call.tx, call.world)
    filters = _filters(call, board, sent)
    before = cursor_position(call, BOARD, sent.cursor) if sent.cursor else LARGEST_INTEGER // 2
    await advance(board, call.now)
    member = await calling_member(call, board, sent.as_npc)
    states = (sent.state,) if sent.state else _UNFINISHED if sent.mine else _TO_TAKE
    templates = (sent.template,) if sent.template else get_args(Template)
    audience = member.account if sent.mine else EVERYONE
    query = tables.page(tuple((s, t) for s in states for t in templates), tuple(filters))
    rows = await call.tx.all(query, audience=audience, before=before, limit=PAGE + 1, **filters)
    page, tasks = [stored_from(row) for row in rows[:PAGE]], []
    member = await member.knowing(call.tx, *page)
    for stored in page:
        if stored.is_due(call.now):  # behind a backlog longer than `advance` clears at once
            stored = await named_task(call, board, stored.reference)
        if stored.task.state in states and audience in audiences(stored.task):
            tasks.append(views.summary(call, board, stored, member))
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
    board = Board(call.tx, call.world)
    stored = await named_task(call, board, sent.task_id)
    member = await calling_member(call, board, sent.as_npc)
    member = await member.knowing(call.tx, stored)
    author = named_member(call, sent.member, stored.task.takers) if sent.member else None
    return await views.one_task(call, board, stored, member, author)


async def named_task(call: Call, board: Board, task_id: str, *, locked: bool = False) -> Stored:
    if stored := await current(board, number_of(BOARD, task_id) or 0, call.now, locked=locked):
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
