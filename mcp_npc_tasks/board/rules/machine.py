"""The state machine: one table, and the one pure function that reads it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mcp_npc_tasks.board.rules import publishing, reviewing, working
from mcp_npc_tasks.board.rules.conditions import (
    NAMES,
    Condition,
    Who,
    has_a_free_hand,
    has_a_place,
    has_submissions,
    is_contest,
    is_due,
    is_impartial,
    is_piecework,
    is_the,
    may_take,
    was_offered,
    would_pass,
)
from mcp_npc_tasks.board.rules.step import Actor, Change, Command, Denial, Facts, Step
from mcp_npc_tasks.board.rules.task import Action, State, Task
from mcp_npc_tasks.world.guild.model import Guild


@dataclass(frozen=True, slots=True)
class Row:
    state: State
    action: Action
    who: Who
    conditions: list[Condition]  # in the order that they are checked
    outcomes: list[State]
    change: Callable[[Step], Change | Denial]  # denies only for what the arguments say


# fmt: off
TABLE = (
    Row("pending_approval", "approve", "lead", [], ["open"], publishing.approve),
    Row("pending_approval", "reject_approval", "lead", [], ["cancelled"],
        publishing.reject_approval),

    Row("open", "claim", "taker", [is_piecework, may_take, has_a_free_hand], ["claimed"],
        working.claim),
    Row("open", "enter", "taker", [is_contest, may_take], ["in_contest"], working.enter),
    Row("open", "cancel", "publisher", [], ["cancelled"], publishing.cancel),
    Row("open", "edit", "publisher", [], ["open"], publishing.edit),
    Row("open", "open_expire", "clock", [is_due], ["cancelled"], publishing.expire),

    Row("claimed", "checkpoint", "holder", [], ["claimed"], working.checkpoint),
    Row("claimed", "checkpoint_warning", "clock", [is_due], ["claimed"],
        working.warn_of_checkpoint),
    Row("claimed", "checkpoint_miss", "clock", [is_due], ["claimed", "open"],
        working.miss_checkpoint),
    Row("claimed", "hold_timeout", "clock", [is_due], ["open"], working.time_out),
    Row("claimed", "release", "holder", [], ["open"], working.release),
    Row("claimed", "offer_transfer", "holder", [], ["claimed"], working.offer_transfer),
    Row("claimed", "transfer_accept", "taker", [may_take, was_offered, has_a_free_hand],
        ["claimed"], working.claim),
    Row("claimed", "submit", "holder", [would_pass], ["submitted"], working.submit),

    Row("in_contest", "enter", "taker", [may_take, has_a_place], ["in_contest"], working.enter),
    Row("in_contest", "submit", "entrant", [would_pass], ["in_contest"], working.submit),
    Row("in_contest", "release", "entrant", [], ["in_contest", "open"], working.withdraw),
    Row("in_contest", "contest_close", "clock", [is_due], ["reviewing"], reviewing.close_contest),

    Row("submitted", "accept", "publisher", [], ["settled"], reviewing.accept),
    Row("submitted", "reject", "publisher", [], ["rework", "disputed"], reviewing.reject),
    Row("submitted", "review_warning", "clock", [is_due], ["submitted"], reviewing.warn_of_review),
    Row("submitted", "review_auto_accept", "clock", [is_due], ["settled"], reviewing.pay_holder),
    Row("submitted", "dispute", "party", [], ["disputed"], reviewing.dispute),
    Row("submitted", "release", "holder", [], ["open"], working.release),

    Row("rework", "submit", "holder", [would_pass], ["submitted"], working.submit),
    Row("rework", "dispute", "party", [], ["disputed"], reviewing.dispute),
    Row("rework", "release", "holder", [], ["open"], working.release),
    Row("rework", "rework_timeout", "clock", [is_due], ["open"], working.time_out),

    Row("reviewing", "select_winner", "publisher", [has_submissions], ["settled"],
        reviewing.select_winner),
    Row("reviewing", "review_warning", "clock", [is_due], ["reviewing"], reviewing.warn_of_review),
    Row("reviewing", "review_auto_accept", "clock", [is_due], ["settled", "refunded"],
        reviewing.pay_earliest),
    Row("reviewing", "dispute", "party", [], ["disputed"], reviewing.dispute),

    Row("disputed", "release", "holder", [], ["open"], working.release),
    Row("disputed", "resolve", "operator", [is_impartial], ["settled", "refunded"],
        reviewing.resolve),
    Row("disputed", "dispute_timeout", "clock", [is_due], ["refunded"], reviewing.lapse_dispute),
)
# fmt: on
_ROWS = {(row.state, row.action): row for row in TABLE}
_INSTEAD = ("Choose from allowed_actions.", "请从 allowed_actions 中选择。")


def decide(
    task: Task, guild: Guild, facts: Facts, command: Command, actor: Actor, now: int
) -> Change | Denial:
    if (row := _ROWS.get((task.state, command.action))) is None:
        message = (
            f"A task that is {task.state} takes no {command.action}.",
            f"处于 {task.state} 状态的任务不能执行 {command.action}。",
        )
        return Denial("state_conflict", "wrong_state", message, _INSTEAD)
    step = Step(task, guild, facts, command, actor, now)
    change = _barrier(row, step) or row.change(step)
    if isinstance(change, Denial):
        return change
    return replace(change, task=replace(change.task, changed_at=now))


def allowed_actions(task: Task, guild: Guild, facts: Facts, actor: Actor, now: int) -> list[Action]:
    """Those that `decide` lets through, given sound arguments."""
    return [
        row.action
        for row in TABLE
        if row.state == task.state
        and not _barrier(row, Step(task, guild, facts, Command(row.action), actor, now))
    ]


def _barrier(row: Row, step: Step) -> Denial | None:
    if not is_the(row.who, step):
        english, chinese = NAMES[row.who]
        message = (f"Only {english} can {row.action}.", f"只有{chinese}可以执行 {row.action}。")
        return Denial("forbidden", "wrong_actor", message, _INSTEAD)
    return next(filter(None, (condition(step) for condition in row.conditions)), None)
