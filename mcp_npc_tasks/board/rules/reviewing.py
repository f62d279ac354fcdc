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
from mcp_npc_tasks.board.rules.step import Change, Denial, Step, Tell
from mcp_npc_tasks.players.events import iso_time

REWORKS_ALLOWED = 2


def close_contest(step: Step) -> Change:
    count = len(step.task.submitters)
    words = (f"The contest closed. Submissions: {count}.", f"竞赛已截止，共 {count} 份作品。")
    return awaiting_review(step, step.task, "reviewing", words)


def warn_of_review(step: Step) -> Change:
    due = iso_time(step.task.waits_until or step.now)
    words = (f"Review it by {due}, or the server settles it.", f"请在 {due} 前评审，否则自动结算。")
    tell = Tell((step.task.publisher,), words)
    return Change(replace(step.task, warn_at=None), (tell,), announced=False)


def accept(step: Step) -> Change | Denial:
    """A publisher may pay for work that falls short."""
    failed = _failed_lines(step)
    if isinstance(failed, Denial):
        return failed
    return settled(step, remarked(step, failed), step.task.takers[0])


def reject(step: Step) -> Change | Denial:
    failed = _failed_lines(step)
    if isinstance(failed, Denial):
        return failed
    if not failed:
        message = ("A rejection names a line that failed.", "驳回时须指出未通过的项。")
        hint = ("Mark one false in verdicts, or accept.", "请在 verdicts 中标出，或改用 accept。")
        return Denial("validation_failed", "nothing_failed", message, hint, "verdicts")
    task = replace(remarked(step, failed), rejections=step.task.rejections + 1)
    if task.rejections > REWORKS_ALLOWED:
        return disputed(step, task, ("It was rejected a third time.", "已第三次被驳回。"))
    span = step.guild.review_windows["piecework"] if step.guild.rework_timeout else None
    lines = ", ".join(map(str, failed))
    words = (f"Sent back. Lines that failed: {lines}.", f"已被退回，未通过的项：{lines}。")
    return Change(waiting(task, "rework", step.now, span), (Tell(task.takers, words),))


def pay_holder(step: Step) -> Change:
    return settled(step, step.task, step.task.takers[0])


def select_winner(step: Step) -> Change | Denial:
    return _pay_one_of(step, step.task.submitters)


def pay_earliest(step: Step) -> Change:
    for entry in step.task.entries:
        if entry.submitted_at is not None and all(entry.met):
            return settled(step, step.task, entry.member)
    return returned(step, "refunded", ("No entry met the checklist.", "没有作品满足全部清单。"))


def dispute(step: Step) -> Change:
    member = step.actor.member
    return disputed(step, remarked(step), (f"{member} disputes it.", f"{member} 提出了争议。"))


def resolve(step: Step) -> Change | Denial:
    if step.command.outcome == "refunded":
        return returned(step, "refunded", ("An operator ruled on it.", "管理员已作出裁决。"))
    if step.command.outcome == "settled":
        return _pay_one_of(step, step.task.takers)
    message = ("A ruling needs an outcome.", "裁决需要 outcome。")
    hint = ("Send refunded, or settled with member.", "请填 refunded，或填 settled 并指定 member。")
    return Denial("validation_failed", "no_outcome", message, hint, "outcome")


def lapse_dispute(step: Step) -> Change:
    return returned(step, "refunded", ("Nobody resolved the dispute.", "争议无人裁决。"))


def _pay_one_of(step: Step, eligible: tuple[str, ...]) -> Change | Denial:
    if (winner := step.command.member) and winner in eligible:
        return settled(step, remarked(step), winner)
    names = ", ".join(eligible)
    return Denial(
        "rule_violation" if winner else "validation_failed",
        "not_a_candidate",
        ("member must name someone who can win this task.", "member 必须是有资格获胜的成员。"),
        (f"Name one of: {names}.", f"请从中选择：{names}。"),
        "member",
    )


def _failed_lines(step: Step) -> tuple[int, ...] | Denial:
    """Numbered from 1. On an objective, the server's own check stands."""
    checklist, verdicts = step.task.terms.checklist, step.command.verdicts
    if len(verdicts) != (lines := len(checklist)):
        return Denial(
            "validation_failed",
            "verdicts_mismatch",
            (f"A review answers every line: there are {lines}.", f"评审须回答全部 {lines} 项。"),
            ("Send true or false for each in verdicts.", "请在 verdicts 中逐项填 true 或 false。"),
            "verdicts",
        )
    failed = []
    checks = zip(checklist, verdicts, step.task.entries[0].met, strict=True)
    for number, (line, passed, met) in enumerate(checks, 1):
        if line.is_objective and met and not passed:
            return Denial(
                "rule_violation",
                "objective_was_met",
                (f"The server found line {number} met.", f"服务器已核实第 {number} 项完成。"),
                ("Mark it true, or dispute.", "请标为 true，或使用 dispute。"),
                f"verdicts.{number - 1}",
            )
        if not (met if line.is_objective else passed):
            failed.append(number)
    return tuple(failed)
