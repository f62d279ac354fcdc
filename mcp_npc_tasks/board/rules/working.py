"""Taking a task, keeping it, handing it on and handing it in."""

from dataclasses import replace

from mcp_npc_tasks.board.rules.changes import (
    awaiting_checkpoint,
    awaiting_review,
    remarked,
    reopened,
)
from mcp_npc_tasks.board.rules.task import Taker
from mcp_npc_tasks.board.rules.turn import Change, HandOver, KeepSubmission, Tell, Turn
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.rules import EVERYONE, iso_time
from mcp_npc_tasks.world.step import Step

_MISSES_ALLOWED = 1


def claim(turn: Turn) -> Change:
    """Makes the actor the holder, of an open task or by a transfer."""
    task, member = turn.task, turn.actor.member
    held = replace(task, entries=(_taker(turn),), offered_to=None)
    words = turn.say("{member} now holds it.", member=member)
    return Change(awaiting_checkpoint(turn, held), (Tell(task.parties, words),))


def enter(turn: Turn) -> Change:
    entries = (*turn.task.entries, _taker(turn))
    return Change(replace(turn.task, state="in_contest", entries=entries))


def checkpoint(turn: Turn) -> Change:
    member = turn.actor.member
    words = turn.say("{member} is still at work on it.", member=member)
    return Change(awaiting_checkpoint(turn, remarked(turn)), (Tell((EVERYONE,), words),))


def warn_of_checkpoint(turn: Turn) -> Change:
    due = iso_time(turn.task.waits_until or turn.now)
    tell = Tell(turn.task.takers, turn.say("A checkpoint is due at {due}.", due=due))
    return Change(replace(turn.task, warn_at=None), (tell,), announced=False)


def miss_checkpoint(turn: Turn) -> Change:
    if turn.task.misses >= _MISSES_ALLOWED:
        return reopened(turn, turn.say("Two checkpoints in a row were missed."))
    words = turn.say("You missed a checkpoint. Miss the next and you lose the task.")
    task = awaiting_checkpoint(turn, turn.task, turn.task.misses + 1)
    return Change(task, (Tell(task.takers, words),))


def time_out(turn: Turn) -> Change:
    return reopened(turn, turn.say("The holder ran out of time."))


def release(turn: Turn) -> Change:
    return reopened(turn, turn.say("The holder let it go."))


def withdraw(turn: Turn) -> Change:
    others = _others(turn)
    return Change(replace(turn.task, state="in_contest" if others else "open", entries=others))


def offer_transfer(turn: Turn) -> Change | Violation:
    member, holder = turn.command.member, turn.actor.member
    if member is None or member in turn.task.parties:
        return Violation(
            "no_recipient",
            "member",
            turn.tell("A transfer goes to another member."),
            turn.tell("Name one in member: neither yourself nor the publisher."),
        )
    words = turn.say("{holder} offers it to you. Take it with transfer_accept.", holder=holder)
    news = () if member == turn.task.offered_to else (Tell((member,), words),)
    return Change(replace(turn.task, offered_to=member), news)


def submit(turn: Turn) -> Change | Violation:
    task, command, member = turn.task, turn.command, turn.actor.member
    if denial := _unfit_submission(turn):
        return denial
    answered = {place for place, answer in enumerate(command.answers) if answer}
    met = tuple(
        place in (turn.facts.objectives_met if isinstance(line, Step) else answered)
        for place, line in enumerate(task.terms.checklist)
    )
    [own] = (entry for entry in task.entries if entry.member == member)
    entries = (*_others(turn), replace(own, submitted_at=turn.now, met=met))
    task = replace(task, entries=entries, offered_to=None)
    keep = KeepSubmission(member, command.text, command.answers)
    if task.terms.template == "contest":
        return Change(task, (keep,), announced=False)
    words = turn.say("{member} submitted work.", member=member)
    change = awaiting_review(turn, task, "submitted", words)
    return replace(change, effects=(keep, HandOver(member), *change.effects))


def _unfit_submission(turn: Turn) -> Violation | None:
    checklist, command = turn.task.terms.checklist, turn.command
    if command.answers and len(command.answers) != (lines := len(checklist)):
        return Violation(
            "answers_mismatch",
            "answers",
            turn.tell("The checklist has {lines} lines.", lines=lines),
            turn.tell('Send one answer a line, in order; "" skips a line.'),
        )
    if command.text or any(command.answers) or all(isinstance(line, Step) for line in checklist):
        return None
    message = turn.tell("The submission is empty.")
    hint = turn.tell("Put the work in text and answers.")
    return Violation("empty_submission", "text", message, hint)


def _taker(turn: Turn) -> Taker:
    return Taker(turn.actor.member, starts=turn.facts.starts)


def _others(turn: Turn) -> tuple[Taker, ...]:
    return tuple(entry for entry in turn.task.entries if entry.member != turn.actor.member)
