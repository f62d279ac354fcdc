"""The board's part of a player's journal."""

from collections.abc import Sequence

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.task import BOARD, FINAL, Task
from mcp_npc_tasks.board.service import views
from mcp_npc_tasks.board.service.clock import current
from mcp_npc_tasks.board.service.members import Member, calling_member
from mcp_npc_tasks.board.service.records import Stored, audiences, board_of, stored_from
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.recap import BoardWork, Recap
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.players.events import Notice
from mcp_npc_tasks.players.rules import player_account

_MOST_SHOWN = 6


async def recap(call: Call, announced: Sequence[Notice]) -> Recap:
    """The player's newest unfinished work, and the announcements that are not overtaken."""
    board, account = board_of(call), player_account(call.caller.player)
    rows = await call.tx.all(
        tables.page(), audience=account, before=tables.NEWEST, limit=_MOST_SHOWN
    )
    own = [
        await current(board, stored.id, call.now) if stored.is_due(call.now) else stored
        for stored in map(stored_from, rows)
    ]
    work = [s for s in own if s and s.task.state not in FINAL and account in audiences(s.task)]
    subjects = await board.load_many([number_of(BOARD, notice.about) or 0 for notice in announced])
    news = [
        notice
        for notice in announced
        if notice.about in subjects
        and _still_stands(notice, subjects[notice.about].task, account, call.now)
    ]
    member = await calling_member(call) if work else None
    return Recap([_work(call, stored, member) for stored in work if member], news)


def _work(call: Call, stored: Stored, member: Member) -> BoardWork:
    summary = views.summary(call, stored, member)
    return BoardWork(
        **{key: value for key, value in summary if key in BoardWork.model_fields},
        next_timer=next(iter(views.timers_ahead(stored.task)), None),
    )


def _still_stands(notice: Notice, task: Task, account: str, now: int) -> bool:
    """Everyone hears of a new task, and of a checkpoint, whose words begin with the holder."""
    if notice.text.startswith(("player:", "npc:")):
        return task.state == "claimed" and notice.text.startswith(f"{task.holder} ")
    is_free = task.state in ("open", "in_contest") and now < task.deadline
    # The world's own postings are always there, and so no news.
    return is_free and task.posting is None and account not in task.parties
