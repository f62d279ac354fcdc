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
from mcp_npc_tasks.board.rules.task import Action, State, Task
from mcp_npc_tasks.board.rules.turn import Actor, Change, Command, Facts, Turn
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Language, Told
from mcp_npc_tasks.world.guild import Guild


@dataclass(frozen=True, slots=True)
class Rule:
    state: State
    action: Action
    who: Who
    conditions: list[Condition]  # in the order that they are checked
    outcomes: list[State]
    change: Callable[[Turn], Change | Violation]  # denies only for what the arguments say


# fmt: off
TABLE = (
    Rule("pending_approval", "approve", "lead", [], ["open"], publishing.approve),
    Rule("pending_approval", "reject_approval", "lead", [], ["cancelled"],
        publishing.reject_approval),

    Rule("open", "claim", "taker", [is_piecework, may_take, has_a_free_hand], ["claimed"],
        working.claim),
    Rule("open", "enter", "taker", [is_contest, may_take], ["in_contest"], working.enter),
    Rule("open", "cancel", "publisher", [], ["cancelled"], publishing.cancel),
    Rule("open", "edit", "publisher", [], ["open"], publishing.edit),
    Rule("open", "open_expire", "clock", [is_due], ["cancelled"], publishing.expire),

    Rule("claimed", "checkpoint", "holder", [], ["claimed"], working.checkpoint),
    Rule("claimed", "checkpoint_warning", "clock", [is_due], ["claimed"],
        working.warn_of_checkpoint),
    Rule("claimed", "checkpoint_miss", "clock", [is_due], ["claimed", "open"],
        working.miss_checkpoint),
    Rule("claimed", "hold_timeout", "clock", [is_due], ["open"], working.time_out),
    Rule("claimed", "release", "holder", [], ["open"], working.release),
    Rule("claimed", "offer_transfer", "holder", [], ["claimed"], working.offer_transfer),
    Rule("claimed", "transfer_accept", "taker", [may_take, was_offered, has_a_free_hand],
        ["claimed"], working.claim),
    Rule("claimed", "submit", "holder", [would_pass], ["submitted"], working.submit),

    Rule("in_contest", "enter", "taker", [may_take, has_a_place], ["in_contest"], working.enter),
    Rule("in_contest", "submit", "entrant", [would_pass], ["in_contest"], working.submit),
    Rule("in_contest", "release", "entrant", [], ["in_contest", "open"], working.withdraw),
    Rule("in_contest", "contest_close", "clock", [is_due], ["reviewing"], reviewing.close_contest),

    Rule("submitted", "accept", "publisher", [], ["settled"], reviewing.accept),
    Rule("submitted", "reject", "publisher", [], ["rework", "disputed"], reviewing.reject),
    Rule("submitted", "review_warning", "clock", [is_due], ["submitted"], reviewing.warn_of_review),
    Rule("submitted", "review_auto_accept", "clock", [is_due], ["settled"], reviewing.pay_holder),
    Rule("submitted", "dispute", "party", [], ["disputed"], reviewing.dispute),
    Rule("submitted", "release", "holder", [], ["open"], working.release),

    Rule("rework", "submit", "holder", [would_pass], ["submitted"], working.submit),
    Rule("rework", "dispute", "party", [], ["disputed"], reviewing.dispute),
    Rule("rework", "release", "holder", [], ["open"], working.release),
    Rule("rework", "rework_timeout", "clock", [is_due], ["open"], working.time_out),

    Rule("reviewing", "select_winner", "publisher", [has_submissions], ["settled"],
        reviewing.select_winner),
    Rule("reviewing", "review_warning", "clock", [is_due], ["reviewing"], reviewing.warn_of_review),
    Rule("reviewing", "review_auto_accept", "clock", [is_due], ["settled", "refunded"],
        reviewing.pay_earliest),
    Rule("reviewing", "dispute", "party", [], ["disputed"], reviewing.dispute),

    Rule("disputed", "release", "holder", [], ["open"], working.release),
    Rule("disputed", "resolve", "operator", [is_impartial], ["settled", "refunded"],
        reviewing.resolve),
    Rule("disputed", "dispute_timeout", "clock", [is_due], ["settled", "refunded"],
        reviewing.lapse_dispute),
)
# fmt: on
_ROWS = {(row.state, row.action): row for row in TABLE}
_INSTEAD = Told("Choose from allowed_actions.")


def decide(
    task: Task,
    guild: Guild,
    facts: Facts,
    command: Command,
    actor: Actor,
    now: int,
    language: Language = Language.EN,
) -> Change | Violation:
    """What this command does to the task, or why it cannot be done."""
    turn = Turn(task, guild, facts, command, actor, now, language)
    if (row := _ROWS.get((task.state, command.action))) is None:
        message = turn.tell(
            "A task that is {state} takes no {action}.", state=task.state, action=command.action
        )
        return Violation("wrong_state", "action", message, turn.tell(_INSTEAD), "state_conflict")
    change = _first_violation(row, turn) or row.change(turn)
    if isinstance(change, Violation):
        return change
    return replace(change, task=replace(change.task, changed_at=now))


def allowed_actions(task: Task, guild: Guild, facts: Facts, actor: Actor, now: int) -> list[Action]:
    """The actions that `decide` lets through, given sound arguments."""
    return [
        row.action
        for row in TABLE
        if row.state == task.state
        and not _first_violation(
            row, Turn(task, guild, facts, Command(row.action), actor, now, Language.EN)
        )
    ]


def _first_violation(row: Rule, turn: Turn) -> Violation | None:
    if not is_the(row.who, turn):
        who = turn.tell(NAMES[row.who])
        message = turn.tell("Only {who} can {action}.", who=who, action=row.action)
        return Violation("wrong_actor", "action", message, turn.tell(_INSTEAD), "forbidden")
    return next(filter(None, (condition(turn) for condition in row.conditions)), None)
