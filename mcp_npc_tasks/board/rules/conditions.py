"""Who may act or read, and the conditions that hold whatever arguments are sent."""

from collections.abc import Callable
from typing import Literal

from mcp_npc_tasks.board.rules.task import Taker, Task, timers
from mcp_npc_tasks.board.rules.turn import CLOCK, Actor, Turn
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.players.rules import npc_account, player_account
from mcp_npc_tasks.world.guild.model import Guild

MOST_CLAIMED = 3
MOST_ENTRANTS = 100

Who = Literal["taker", "publisher", "holder", "entrant", "party", "lead", "operator", "clock"]
Condition = Callable[[Turn], Violation | None]

NAMES: dict[Who, Text] = {
    "taker": Text("a member", "成员"),
    "publisher": Text("the publisher", "发布者"),
    "holder": Text("the holder", "承接者"),
    "entrant": Text("an entrant", "参赛者"),
    "party": Text("the publisher, the holder or an entrant", "发布者、承接者或参赛者"),
    "lead": Text("the guild's lead", "会长"),
    "operator": Text("an operator", "管理员"),
    "clock": Text("the server's clock", "服务器计时器"),
}
_ANOTHER = Text("Choose another task from list_board.", "请用 list_board 另选任务。")


def lead_of(guild: Guild) -> str | None:
    if guild.lead_npc:
        return npc_account(guild.lead_npc)
    return player_account(guild.lead_player) if guild.lead_player else None


def is_the(who: Who, turn: Turn) -> bool:
    task, member = turn.task, turn.actor.member
    match who:
        case "taker":
            return turn.actor != CLOCK
        case "publisher":
            return member == task.publisher
        case "holder":
            return member == task.holder
        case "entrant":
            return member in task.takers
        case "party":
            return member in task.parties
        case "lead":
            return member == lead_of(turn.guild)
        case "operator":
            return turn.actor.is_operator
        case "clock":
            return turn.actor == CLOCK


def is_piecework(turn: Turn) -> Violation | None:
    if turn.task.terms.template == "piecework":
        return None
    message = turn.say("A contest cannot be claimed.", "竞赛不能独占承接。")
    return Violation(
        "wrong_template",
        "action",
        message,
        turn.say("Use enter.", "请使用 enter。"),
        "rule_violation",
    )


def is_contest(turn: Turn) -> Violation | None:
    if turn.task.terms.template == "contest":
        return None
    message = turn.say("Piecework cannot be entered.", "计件任务不能报名参赛。")
    return Violation(
        "wrong_template",
        "action",
        message,
        turn.say("Use claim.", "请使用 claim。"),
        "rule_violation",
    )


def may_take(turn: Turn) -> Violation | None:
    if turn.actor.member == turn.task.publisher or turn.facts.shares_owner:
        message = turn.say(
            "Neither the publisher nor anyone with the same owner can take a task.",
            "发布者以及与其同属一个所有者的成员不能接取该任务。",
        )
        return Violation("own_task", "action", message, turn.say(*_ANOTHER), "state_conflict")
    rarity = turn.guild.ladder.at(turn.task.rarity)
    if rarity.from_level > turn.guild.ladder.at(turn.facts.rarity_cap).from_level:
        message = turn.say(
            f"This task is {rarity.name}, which takes level {rarity.from_level}.",
            f"该任务的稀有度为{rarity.name}，需要 {rarity.from_level} 级。",
        )
        return Violation(
            "above_rarity_cap", "action", message, turn.say(*_ANOTHER), "rule_violation"
        )
    return None


def has_a_free_hand(turn: Turn) -> Violation | None:
    if turn.facts.tasks_claimed < MOST_CLAIMED:
        return None
    return Violation(
        "too_many_claimed",
        "action",
        turn.say(f"You already hold {MOST_CLAIMED} tasks.", f"你已承接 {MOST_CLAIMED} 个任务。"),
        turn.say("Submit or release one first.", "请先提交或放弃其中一个。"),
        "state_conflict",
    )


def has_a_place(turn: Turn) -> Violation | None:
    if turn.actor.member in turn.task.takers:
        message = turn.say("You have already entered.", "你已经报名。")
        hint = turn.say("Use submit before the deadline.", "请在截止前使用 submit。")
        return Violation("already_entered", "action", message, hint, "state_conflict")
    if len(turn.task.entries) >= MOST_ENTRANTS:
        message = turn.say(
            f"A contest takes {MOST_ENTRANTS} entrants.", f"竞赛限 {MOST_ENTRANTS} 人。"
        )
        return Violation("contest_full", "action", message, turn.say(*_ANOTHER), "state_conflict")
    return None


def was_offered(turn: Turn) -> Violation | None:
    if turn.actor.member == turn.task.holder:
        message = turn.say("You already hold this task.", "你已经是承接者。")
        hint = turn.say("To hand it on, use offer_transfer.", "要转交请使用 offer_transfer。")
        return Violation("already_holder", "action", message, hint, "state_conflict")
    if turn.actor.member != turn.task.offered_to:
        message = turn.say("The holder has not offered it to you.", "承接者没有把它转交给你。")
        hint = turn.say(
            "The holder must use offer_transfer first.", "需要承接者先使用 offer_transfer。"
        )
        return Violation("not_offered", "action", message, hint, "forbidden")
    return None


def would_pass(turn: Turn) -> Violation | None:
    """Checks the objectives at once where they must be met, since silence at review would pay."""
    places = (
        place for place, line in enumerate(turn.task.terms.checklist) if isinstance(line, Step)
    )
    unmet = ", ".join(str(place + 1) for place in places if place not in turn.facts.objectives_met)
    if not (unmet and turn.task.must_be_met):
        return None
    return Violation(
        "objective_unmet",
        "action",
        turn.say(f"Checklist lines not met: {unmet}.", f"清单第 {unmet} 项尚未完成。"),
        turn.say(
            "Meet them, then submit. Only clears and deeds since you took the task count.",
            "完成后再提交。只有接取任务之后的通关和行动才算数。",
        ),
        "rule_violation",
    )


def is_impartial(turn: Turn) -> Violation | None:
    if {turn.actor.member, *turn.facts.kin}.isdisjoint(turn.task.parties):
        return None
    message = turn.say(
        "You, or a member with the same owner, are a party to this dispute.",
        "你或与你同属一个所有者的成员是这场争议的当事人。",
    )
    hint = turn.say("Another operator must resolve it.", "须由另一名管理员裁决。")
    return Violation("own_dispute", "action", message, hint, "forbidden")


def has_submissions(turn: Turn) -> Violation | None:
    if turn.task.submitters:
        return None
    return Violation(
        "no_submissions",
        "action",
        turn.say("Nobody submitted.", "没有人提交作品。"),
        turn.say("The reward comes back when the review window ends.", "评审期结束后赏金会退回。"),
        "rule_violation",
    )


def is_due(turn: Turn) -> Violation | None:
    if any(t.action == turn.command.action and t.at <= turn.now for t in timers(turn.task)):
        return None
    message = turn.say("That timer is not due.", "该计时器尚未到期。")
    return Violation("not_due", "action", message, turn.say("Wait.", "请等待。"), "state_conflict")


def may_read_remarks(task: Task, actor: Actor) -> bool:
    return actor.is_operator or actor.member in task.parties


def readable_entries(task: Task, actor: Actor) -> list[Taker]:
    """The submissions that this actor may see. Until a contest closes, only their own."""
    opened = task.state != "in_contest" and may_read_remarks(task, actor)
    submitted = (entry for entry in task.entries if entry.submitted_at is not None)
    return [entry for entry in submitted if opened or entry.member == actor.member]
