"""Taking a task, keeping it, handing it on and handing it in."""

from dataclasses import replace

from mcp_npc_tasks.board.rules.changes import (
    awaiting_checkpoint,
    awaiting_review,
    remarked,
    reopened,
)
from mcp_npc_tasks.board.rules.step import Change, Denial, KeepSubmission, Step, Tell
from mcp_npc_tasks.board.rules.task import Entry
from mcp_npc_tasks.players.events import EVERYONE, iso_time

_MISSES_ALLOWED = 1


def claim(step: Step) -> Change:
    """Also the second half of a transfer."""
    task, member = step.task, step.actor.member
    held = replace(task, entries=(Entry(member, step.facts.clear_mark),), offered_to=None)
    words = (f"{member} now holds it.", f"现由 {member} 承接。")
    return Change(awaiting_checkpoint(step, held), (Tell(task.parties, words),))


def enter(step: Step) -> Change:
    entries = (*step.task.entries, Entry(step.actor.member, step.facts.clear_mark))
    return Change(replace(step.task, state="in_contest", entries=entries))


def checkpoint(step: Step) -> Change:
    member = step.actor.member
    words = (f"{member} is still at work on it.", f"{member} 仍在进行该任务。")
    return Change(awaiting_checkpoint(step, remarked(step)), (Tell((EVERYONE,), words),))


def warn_of_checkpoint(step: Step) -> Change:
    due = iso_time(step.task.waits_until or step.now)
    tell = Tell(step.task.takers, (f"A checkpoint is due at {due}.", f"请在 {due} 前汇报进度。"))
    return Change(replace(step.task, warn_at=None), (tell,), announced=False)


def miss_checkpoint(step: Step) -> Change:
    if step.task.misses >= _MISSES_ALLOWED:
        return reopened(step, ("Two checkpoints in a row were missed.", "连续两次未汇报进度。"))
    words = (
        "You missed a checkpoint. Miss the next and you lose the task.",
        "你错过了一次进度汇报。再错过一次将失去该任务。",
    )
    task = awaiting_checkpoint(step, step.task, step.task.misses + 1)
    return Change(task, (Tell(task.takers, words),))


def time_out(step: Step) -> Change:
    return reopened(step, ("The holder ran out of time.", "承接者已超时。"))


def release(step: Step) -> Change:
    return reopened(step, ("The holder let it go.", "承接者已放弃。"))


def withdraw(step: Step) -> Change:
    others = _others(step)
    return Change(replace(step.task, state="in_contest" if others else "open", entries=others))


def offer_transfer(step: Step) -> Change | Denial:
    member, holder = step.command.member, step.actor.member
    if member is None or member in step.task.parties:
        return Denial(
            "validation_failed",
            "no_recipient",
            ("A transfer goes to another member.", "只能转交给其他成员。"),
            (
                "Name one in member: neither yourself nor the publisher.",
                "请在 member 中指定，不能是你自己或发布者。",
            ),
            "member",
        )
    words = (
        f"{holder} offers it to you. Take it with transfer_accept.",
        f"{holder} 想把它转交给你，可用 transfer_accept 接受。",
    )
    news = () if member == step.task.offered_to else (Tell((member,), words),)
    return Change(replace(step.task, offered_to=member), news)


def submit(step: Step) -> Change | Denial:
    task, command, member = step.task, step.command, step.actor.member
    if denial := _unfit_submission(step):
        return denial
    answered = {place for place, answer in enumerate(command.answers) if answer}
    met = tuple(
        place in (step.facts.objectives_met if line.is_objective else answered)
        for place, line in enumerate(task.terms.checklist)
    )
    [own] = (entry for entry in task.entries if entry.member == member)
    entries = (*_others(step), replace(own, submitted_at=step.now, met=met))
    task = replace(task, entries=entries, offered_to=None)
    keep = KeepSubmission(member, command.text, command.answers)
    if task.terms.template == "contest":
        return Change(task, (keep,), announced=False)
    words = (f"{member} submitted work.", f"{member} 已提交成果。")
    change = awaiting_review(step, task, "submitted", words)
    return replace(change, effects=(keep, *change.effects))


def _unfit_submission(step: Step) -> Denial | None:
    checklist, command = step.task.terms.checklist, step.command
    if command.answers and len(command.answers) != (lines := len(checklist)):
        return Denial(
            "validation_failed",
            "answers_mismatch",
            (f"The checklist has {lines} lines.", f"清单共有 {lines} 项。"),
            (
                'Send one answer a line, in order; "" skips a line.',
                '请按顺序逐项作答，不答的项填 ""。',
            ),
            "answers",
        )
    if command.text or any(command.answers) or all(line.is_objective for line in checklist):
        return None
    message = ("The submission is empty.", "提交的内容为空。")
    hint = ("Put the work in text and answers.", "请把成果写在 text 和 answers 中。")
    return Denial("validation_failed", "empty_submission", message, hint, "text")


def _others(step: Step) -> tuple[Entry, ...]:
    return tuple(entry for entry in step.task.entries if entry.member != step.actor.member)
