"""Who may act, and the conditions that hold whatever arguments are sent."""

from collections.abc import Callable
from typing import Literal

from mcp_npc_tasks.board.rules.step import CLOCK, Denial, Step, Words
from mcp_npc_tasks.board.rules.timers import timers
from mcp_npc_tasks.players.ledger import is_npc_account, npc_account, player_account
from mcp_npc_tasks.world.guild.model import Guild

MOST_CLAIMED = 3
MOST_ENTRANTS = 100

Who = Literal["taker", "publisher", "holder", "entrant", "party", "lead", "operator", "clock"]
Condition = Callable[[Step], Denial | None]

NAMES: dict[Who, Words] = {
    "taker": ("a member", "成员"),
    "publisher": ("the publisher", "发布者"),
    "holder": ("the holder", "承接者"),
    "entrant": ("an entrant", "参赛者"),
    "party": ("the publisher, the holder or an entrant", "发布者、承接者或参赛者"),
    "lead": ("the guild's lead", "会长"),
    "operator": ("an operator", "管理员"),
    "clock": ("the server's clock", "服务器计时器"),
}
_ANOTHER = ("Choose another task from list_board.", "请用 list_board 另选任务。")


def lead_of(guild: Guild) -> str | None:
    if guild.lead_npc:
        return npc_account(guild.lead_npc)
    return player_account(guild.lead_player) if guild.lead_player else None


def is_the(who: Who, step: Step) -> bool:
    task, member = step.task, step.actor.member
    match who:
        case "taker":
            return step.actor != CLOCK
        case "publisher":
            return member == task.publisher
        case "holder":
            return member == task.holder
        case "entrant":
            return member in task.takers
        case "party":
            return member in task.parties
        case "lead":
            return member == lead_of(step.guild)
        case "operator":
            return step.actor.is_operator
        case "clock":
            return step.actor == CLOCK


def is_piecework(step: Step) -> Denial | None:
    if step.task.terms.template == "piecework":
        return None
    message = ("A contest cannot be claimed.", "竞赛不能独占承接。")
    return Denial("rule_violation", "wrong_template", message, ("Use enter.", "请使用 enter。"))


def is_contest(step: Step) -> Denial | None:
    if step.task.terms.template == "contest":
        return None
    message = ("Piecework cannot be entered.", "计件任务不能报名参赛。")
    return Denial("rule_violation", "wrong_template", message, ("Use claim.", "请使用 claim。"))


def may_take(step: Step) -> Denial | None:
    if step.actor.member == step.task.publisher or step.facts.shares_owner:
        message = (
            "Neither the publisher nor anyone with the same owner can take a task.",
            "发布者以及与其同属一个所有者的成员不能接取该任务。",
        )
        return Denial("state_conflict", "own_task", message, _ANOTHER)
    rarity = step.guild.ladder.at(step.task.rarity)
    if rarity.from_level > step.guild.ladder.at(step.facts.rarity_cap).from_level:
        message = (
            f"This task is {rarity.name}, which takes level {rarity.from_level}.",
            f"该任务的稀有度为{rarity.name}，需要 {rarity.from_level} 级。",
        )
        return Denial("rule_violation", "above_rarity_cap", message, _ANOTHER)
    return None


def has_a_free_hand(step: Step) -> Denial | None:
    if step.facts.tasks_claimed < MOST_CLAIMED:
        return None
    return Denial(
        "state_conflict",
        "too_many_claimed",
        (f"You already hold {MOST_CLAIMED} tasks.", f"你已承接 {MOST_CLAIMED} 个任务。"),
        ("Submit or release one first.", "请先提交或放弃其中一个。"),
    )


def has_a_place(step: Step) -> Denial | None:
    if step.actor.member in step.task.takers:
        message = ("You have already entered.", "你已经报名。")
        hint = ("Use submit before the deadline.", "请在截止前使用 submit。")
        return Denial("state_conflict", "already_entered", message, hint)
    if len(step.task.entries) >= MOST_ENTRANTS:
        message = (f"A contest takes {MOST_ENTRANTS} entrants.", f"竞赛限 {MOST_ENTRANTS} 人。")
        return Denial("state_conflict", "contest_full", message, _ANOTHER)
    return None


def was_offered(step: Step) -> Denial | None:
    if step.actor.member == step.task.holder:
        message = ("You already hold this task.", "你已经是承接者。")
        hint = ("To hand it on, use offer_transfer.", "要转交请使用 offer_transfer。")
        return Denial("state_conflict", "already_holder", message, hint)
    if step.actor.member != step.task.offered_to:
        message = ("The holder has not offered it to you.", "承接者没有把它转交给你。")
        hint = ("The holder must use offer_transfer first.", "需要承接者先使用 offer_transfer。")
        return Denial("forbidden", "not_offered", message, hint)
    return None


def would_pass(step: Step) -> Denial | None:
    """The server checks an NPC's objectives at once, since silence at review would pay."""
    places = (place for place, line in enumerate(step.task.terms.checklist) if line.is_objective)
    unmet = ", ".join(str(place + 1) for place in places if place not in step.facts.objectives_met)
    if not (unmet and is_npc_account(step.task.publisher)):
        return None
    return Denial(
        "rule_violation",
        "objective_unmet",
        (f"Checklist lines not met: {unmet}.", f"清单第 {unmet} 项尚未完成。"),
        (
            "Meet them, then submit. Only stages cleared since you took the task count.",
            "完成后再提交。只有接取任务之后的通关才算数。",
        ),
    )


def is_impartial(step: Step) -> Denial | None:
    if step.actor.member not in step.task.parties:
        return None
    message = ("You are a party to this dispute.", "你是这场争议的当事人。")
    hint = ("Another operator must resolve it.", "须由另一名管理员裁决。")
    return Denial("forbidden", "own_dispute", message, hint)


def has_submissions(step: Step) -> Denial | None:
    if step.task.submitters:
        return None
    return Denial(
        "rule_violation",
        "no_submissions",
        ("Nobody submitted.", "没有人提交作品。"),
        ("The reward comes back when the review window ends.", "评审期结束后赏金会退回。"),
    )


def is_due(step: Step) -> Denial | None:
    if any(t.action == step.command.action and t.at <= step.now for t in timers(step.task)):
        return None
    message = ("That timer is not due.", "该计时器尚未到期。")
    return Denial("state_conflict", "not_due", message, ("Wait.", "请等待。"))
