"""Judging work, and settling a quarrel over it."""

from dataclasses import replace

from mcp_npc_tasks.board.rules.changes import (
    awaiting_review,
    disputed,
    remarked,
    returned,
    settled,
    waiting,
)
from mcp_npc_tasks.board.rules.turn import Change, Tell, Turn
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.rules import iso_time
from mcp_npc_tasks.world.step import Step

REWORKS_ALLOWED = 2


def close_contest(turn: Turn) -> Change:
    count = len(turn.task.submitters)
    words = turn.say("The contest closed. Submissions: {count}.", count=count)
    return awaiting_review(turn, turn.task, "reviewing", words)


def warn_of_review(turn: Turn) -> Change:
    due = iso_time(turn.task.waits_until or turn.now)
    words = turn.say("Review it by {due}, or the server settles it.", due=due)
    tell = Tell((turn.task.publisher,), words)
    return Change(replace(turn.task, warn_at=None), (tell,), announced=False)


def accept(turn: Turn) -> Change | Violation:
    """Pays the holder, even for work that falls short."""
    failed = _failed_lines(turn)
    if isinstance(failed, Violation):
        return failed
    return settled(turn, remarked(turn, failed), turn.task.takers[0])


def reject(turn: Turn) -> Change | Violation:
    failed = _failed_lines(turn)
    if isinstance(failed, Violation):
        return failed
    if not failed:
        message = turn.tell("A rejection names a line that failed.")
        hint = turn.tell("Mark one false in verdicts, or accept.")
        return Violation("nothing_failed", "verdicts", message, hint)
    task = replace(remarked(turn, failed), rejections=turn.task.rejections + 1)
    if task.rejections > REWORKS_ALLOWED:
        return disputed(turn, task, turn.say("It was rejected a third time."))
    span = turn.guild.review_windows["piecework"] if turn.guild.rework_timeout else None
    lines = ", ".join(map(str, failed))
    words = turn.say("Sent back. Lines that failed: {lines}.", lines=lines)
    return Change(waiting(task, "rework", turn.now, span), (Tell(task.takers, words),))


def pay_holder(turn: Turn) -> Change:
    return settled(turn, turn.task, turn.task.takers[0])


def select_winner(turn: Turn) -> Change | Violation:
    return _pay_one_of(turn, turn.task.submitters)


def pay_earliest(turn: Turn) -> Change:
    if member := _first_complete(turn):
        return settled(turn, turn.task, member)
    return returned(turn, "refunded", turn.say("No entry met the checklist."))


def dispute(turn: Turn) -> Change:
    member = turn.actor.member
    return disputed(turn, remarked(turn), turn.say("{member} disputes it.", member=member))


def resolve(turn: Turn) -> Change | Violation:
    if turn.command.outcome == "refunded":
        return returned(turn, "refunded", turn.say("An operator ruled on it."))
    if turn.command.outcome == "settled":
        return _pay_one_of(turn, turn.task.takers)
    message = turn.tell("A ruling needs an outcome.")
    hint = turn.tell("Send refunded, or settled with member.")
    return Violation("no_outcome", "outcome", message, hint)


def lapse_dispute(turn: Turn) -> Change:
    """Pays for the earliest work of which the server checked every line and found it met."""
    is_checked = all(isinstance(line, Step) for line in turn.task.terms.checklist)
    if is_checked and (member := _first_complete(turn)):
        return settled(turn, turn.task, member)
    return returned(turn, "refunded", turn.say("Nobody resolved the dispute."))


def _first_complete(turn: Turn) -> str | None:
    complete = (e for e in turn.task.entries if e.submitted_at is not None and all(e.met))
    return next((entry.member for entry in complete), None)


def _pay_one_of(turn: Turn, eligible: tuple[str, ...]) -> Change | Violation:
    if (winner := turn.command.member) and winner in eligible:
        return settled(turn, remarked(turn), winner)
    names = ", ".join(eligible)
    return Violation(
        "not_a_candidate",
        "member",
        turn.tell("member must name someone who can win this task."),
        turn.tell("Name one of: {names}.", names=names),
        "rule_violation" if winner else "validation_failed",
    )


def _failed_lines(turn: Turn) -> tuple[int, ...] | Violation:
    """The lines that failed, numbered from 1. On an objective, the server's own check stands."""
    checklist, verdicts = turn.task.terms.checklist, turn.command.verdicts
    if len(verdicts) != (lines := len(checklist)):
        return Violation(
            "verdicts_mismatch",
            "verdicts",
            turn.tell("A review answers every line: there are {lines}.", lines=lines),
            turn.tell("Send true or false for each in verdicts."),
        )
    failed = []
    checks = zip(checklist, verdicts, turn.task.entries[0].met, strict=True)
    for number, (line, passed, met) in enumerate(checks, 1):
        if isinstance(line, Step) and met and not passed:
            return Violation(
                "objective_was_met",
                f"verdicts.{number - 1}",
                turn.tell("The server found line {number} met.", number=number),
                turn.tell("Mark it true, or dispute."),
                "rule_violation",
            )
        if not (met if isinstance(line, Step) else passed):
            failed.append(number)
    return tuple(failed)
