"""The changes that several rows of the table share."""

from dataclasses import replace

from mcp_npc_tasks.board.rules.task import Remark, State, Task
from mcp_npc_tasks.board.rules.turn import Change, Payout, Tell, Turn
from mcp_npc_tasks.players.rules import OPERATORS, iso_time
from mcp_npc_tasks.world.guild import HOUR

CHECKPOINT_WARNING, REVIEW_WARNING = HOUR, 2 * HOUR
_REMARKS_KEPT = 6


def waiting(task: Task, state: State, start: int, span: int | None, warning: int = 0) -> Task:
    """Puts the task in a state for `span` at most. A wait within its warning gets none."""
    if span is None:
        return replace(task, state=state, waits_until=None, warn_at=None)
    warn_at = start + span - warning if 0 < warning < span else None
    return replace(task, state=state, waits_until=start + span, warn_at=warn_at)


def awaiting_checkpoint(turn: Turn, task: Task, misses: int = 0) -> Task:
    """Starts the wait for a checkpoint. After a miss, `now` is when the missed one was due."""
    interval = turn.guild.checkpoint_interval
    return waiting(replace(task, misses=misses), "claimed", turn.now, interval, CHECKPOINT_WARNING)


def awaiting_review(turn: Turn, task: Task, state: State, words: str) -> Change:
    """Starts the review window. The server's own is over as it starts."""
    if task.server_reviews:
        return Change(waiting(task, state, turn.now, 0))
    window = turn.guild.review_windows[task.terms.template]
    by = iso_time(turn.now + window)
    ask = words + turn.say(" Review it by {by}.", by=by)
    return Change(
        waiting(task, state, turn.now, window, REVIEW_WARNING), (Tell((task.publisher,), ask),)
    )


def remarked(turn: Turn, failed_lines: tuple[int, ...] = ()) -> Task:
    task, command = turn.task, turn.command
    if not (command.text or failed_lines):
        return task
    remark = Remark(turn.actor.member, command.action, turn.now, command.text, failed_lines)
    return replace(task, remarks=(*task.remarks, remark)[-_REMARKS_KEPT:])


def reopened(turn: Turn, why: str) -> Change:
    task = turn.task
    deadline = task.deadline
    if deadline <= turn.now:
        deadline = turn.now + task.deadline - task.created_at
    cleared = replace(
        task, deadline=deadline, entries=(), offered_to=None, misses=0, rejections=0, remarks=()
    )
    words = why + turn.say(" It is open again.")
    return Change(waiting(cleared, "open", turn.now, None), (Tell(task.parties, words),))


def disputed(turn: Turn, task: Task, why: str) -> Change:
    words = why + turn.say(" An operator must resolve it.")
    return Change(
        waiting(task, "disputed", turn.now, turn.guild.dispute_timeout),
        (Tell((OPERATORS, *task.parties), words),),
    )


def settled(turn: Turn, task: Task, winner: str) -> Change:
    sum_paid = f"{task.terms.reward} {task.asset}"
    words = turn.say("Settled: {winner} is paid {sum_paid}.", winner=winner, sum_paid=sum_paid)
    closed = waiting(replace(task, winner=winner), "settled", turn.now, None)
    return Change(closed, (Payout(winner), Tell(task.parties, words)))


def returned(turn: Turn, state: State, why: str) -> Change:
    task = remarked(turn)
    words = why + turn.say(" The reward went back to the publisher.")
    return Change(
        waiting(task, state, turn.now, None), (Payout(task.publisher), Tell(task.parties, words))
    )
