"""The changes that several rows of the table share."""

from dataclasses import replace

from mcp_npc_tasks.board.rules.step import Change, Payout, Step, Tell, Words
from mcp_npc_tasks.board.rules.task import Remark, State, Task
from mcp_npc_tasks.players.events import OPERATORS, iso_time
from mcp_npc_tasks.world.guild.model import HOUR

CHECKPOINT_WARNING, REVIEW_WARNING = HOUR, 2 * HOUR
_REMARKS_KEPT = 6


def waiting(task: Task, state: State, start: int, span: int | None, warning: int = 0) -> Task:
    """In this state for `span` at most. A wait no longer than its warning gets none."""
    if span is None:
        return replace(task, state=state, waits_until=None, warn_at=None)
    warn_at = start + span - warning if 0 < warning < span else None
    return replace(task, state=state, waits_until=start + span, warn_at=warn_at)


def awaiting_checkpoint(step: Step, task: Task, misses: int = 0) -> Task:
    """The clock acts at a timer's own time, so after a miss `now` is when that one was due."""
    interval = step.guild.checkpoint_interval
    return waiting(replace(task, misses=misses), "claimed", step.now, interval, CHECKPOINT_WARNING)


def awaiting_review(step: Step, task: Task, state: State, words: Words) -> Change:
    """The server needs no time to review, so its window is over as it starts."""
    if task.server_reviews:
        return Change(waiting(task, state, step.now, 0))
    window = step.guild.review_windows[task.terms.template]
    by = iso_time(step.now + window)
    ask = (f"{words[0]} Review it by {by}.", f"{words[1]}请在 {by} 前评审。")
    return Change(
        waiting(task, state, step.now, window, REVIEW_WARNING), (Tell((task.publisher,), ask),)
    )


def remarked(step: Step, failed_lines: tuple[int, ...] = ()) -> Task:
    task, command = step.task, step.command
    if not (command.text or failed_lines):
        return task
    remark = Remark(step.actor.member, command.action, step.now, command.text, failed_lines)
    return replace(task, remarks=(*task.remarks, remark)[-_REMARKS_KEPT:])


def reopened(step: Step, why: Words) -> Change:
    task = step.task
    deadline = task.deadline
    if deadline <= step.now:
        deadline = step.now + task.deadline - task.created_at
    cleared = replace(
        task, deadline=deadline, entries=(), offered_to=None, misses=0, rejections=0, remarks=()
    )
    words = (f"{why[0]} It is open again.", f"{why[1]}任务已重新开放。")
    return Change(waiting(cleared, "open", step.now, None), (Tell(task.parties, words),))


def disputed(step: Step, task: Task, why: Words) -> Change:
    words = (f"{why[0]} An operator must resolve it.", f"{why[1]}需由管理员裁决。")
    return Change(
        waiting(task, "disputed", step.now, step.guild.dispute_timeout),
        (Tell((OPERATORS, *task.parties), words),),
    )


def settled(step: Step, task: Task, winner: str) -> Change:
    sum_paid = f"{task.terms.reward} {task.asset}"
    words = (f"Settled: {winner} is paid {sum_paid}.", f"已结算：{winner} 获得 {sum_paid}。")
    closed = waiting(replace(task, winner=winner), "settled", step.now, None)
    return Change(closed, (Payout(winner), Tell(task.parties, words)))


def returned(step: Step, state: State, why: Words) -> Change:
    task = remarked(step)
    words = (f"{why[0]} The reward went back to the publisher.", f"{why[1]}赏金已退还发布者。")
    return Change(
        waiting(task, state, step.now, None), (Payout(task.publisher), Tell(task.parties, words))
    )
