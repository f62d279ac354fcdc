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
from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.players.rules import iso_time

REWORKS_ALLOWED = 2


def close_contest(turn: Turn) -> Change:
    count = len(turn.task.submitters)
    words = turn.say(
        f"The contest closed. Submissions: {count}.", f"竞赛已截止，共 {count} 份作品。"
    )
    return awaiting_review(turn, turn.task, "reviewing", words)


def warn_of_review(turn: Turn) -> Change:
    due = iso_time(turn.task.waits_until or turn.now)
    words = turn.say(
        f"Review it by {due}, or the server settles it.", f"请在 {due} 前评审，否则自动结算。"
    )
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
        message = turn.say("A rejection names a line that failed.", "驳回时须指出未通过的项。")
        hint = turn.say(
            "Mark one false in verdicts, or accept.", "请在 verdicts 中标出，或改用 accept。"
        )
        return Violation("nothing_failed", "verdicts", message, hint)
    task = replace(remarked(turn, failed), rejections=turn.task.rejections + 1)
    if task.rejections > REWORKS_ALLOWED:
        return disputed(turn, task, turn.say("It was rejected a third time.", "已第三次被驳回。"))
    span = turn.guild.review_windows["piecework"] if turn.guild.rework_timeout else None
    lines = ", ".join(map(str, failed))
    words = turn.say(f"Sent back. Lines that failed: {lines}.", f"已被退回，未通过的项：{lines}。")
    return Change(waiting(task, "rework", turn.now, span), (Tell(task.takers, words),))


def pay_holder(turn: Turn) -> Change:
    return settled(turn, turn.task, turn.task.takers[0])


def select_winner(turn: Turn) -> Change | Violation:
    return _pay_one_of(turn, turn.task.submitters)


def pay_earliest(turn: Turn) -> Change:
    if member := _first_complete(turn):
        return settled(turn, turn.task, member)
    return returned(
        turn, "refunded", turn.say("No entry met the checklist.", "没有作品满足全部清单。")
    )


def dispute(turn: Turn) -> Change:
    member = turn.actor.member
    return disputed(
        turn, remarked(turn), turn.say(f"{member} disputes it.", f"{member} 提出了争议。")
    )


def resolve(turn: Turn) -> Change | Violation:
    if turn.command.outcome == "refunded":
        return returned(
            turn, "refunded", turn.say("An operator ruled on it.", "管理员已作出裁决。")
        )
    if turn.command.outcome == "settled":
        return _pay_one_of(turn, turn.task.takers)
    message = turn.say("A ruling needs an outcome.", "裁决需要 outcome。")
    hint = turn.say(
        "Send refunded, or settled with member.", "请填 refunded，或填 settled 并指定 member。"
    )
    return Violation("no_outcome", "outcome", message, hint)


def lapse_dispute(turn: Turn) -> Change:
    """Pays for the earliest work of which the server checked every line and found it met."""
    is_checked = all(isinstance(line, Step) for line in turn.task.terms.checklist)
    if is_checked and (member := _first_complete(turn)):
        return settled(turn, turn.task, member)
    return returned(turn, "refunded", turn.say("Nobody resolved the dispute.", "争议无人裁决。"))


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
        turn.say(
            "member must name someone who can win this task.", "member 必须是有资格获胜的成员。"
        ),
        turn.say(f"Name one of: {names}.", f"请从中选择：{names}。"),
        "rule_violation" if winner else "validation_failed",
    )


def _failed_lines(turn: Turn) -> tuple[int, ...] | Violation:
    """The lines that failed, numbered from 1. On an objective, the server's own check stands."""
    checklist, verdicts = turn.task.terms.checklist, turn.command.verdicts
    if len(verdicts) != (lines := len(checklist)):
        return Violation(
            "verdicts_mismatch",
            "verdicts",
            turn.say(
                f"A review answers every line: there are {lines}.", f"评审须回答全部 {lines} 项。"
            ),
            turn.say(
                "Send true or false for each in verdicts.", "请在 verdicts 中逐项填 true 或 false。"
            ),
        )
    failed = []
    checks = zip(checklist, verdicts, turn.task.entries[0].met, strict=True)
    for number, (line, passed, met) in enumerate(checks, 1):
        if isinstance(line, Step) and met and not passed:
            return Violation(
                "objective_was_met",
                f"verdicts.{number - 1}",
                turn.say(
                    f"The server found line {number} met.", f"服务器已核实第 {number} 项完成。"
                ),
                turn.say("Mark it true, or dispute.", "请标为 true，或使用 dispute。"),
                "rule_violation",
            )
        if not (met if isinstance(line, Step) else passed):
            failed.append(number)
    return tuple(failed)
