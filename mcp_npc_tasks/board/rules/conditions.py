"""Who may act or read, and the conditions that hold whatever arguments are sent."""

from collections.abc import Callable
from typing import Literal

from mcp_npc_tasks.board.rules.task import Taker, Task, timers
from mcp_npc_tasks.board.rules.turn import CLOCK, Actor, Turn
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.players.rules import npc_account, player_account
from mcp_npc_tasks.world.guild import Guild
from mcp_npc_tasks.world.step import Step

MOST_CLAIMED = 3
MOST_ENTRANTS = 100

Who = Literal["taker", "publisher", "holder", "entrant", "party", "lead", "operator", "clock"]
Condition = Callable[[Turn], Violation | None]

NAMES: dict[Who, Told] = {
    "taker": Told("a member"),
    "publisher": Told("the publisher"),
    "holder": Told("the holder"),
    "entrant": Told("an entrant"),
    "party": Told("the publisher, the holder or an entrant"),
    "lead": Told("the guild's lead"),
    "operator": Told("an operator"),
    "clock": Told("the server's clock"),
}
_ANOTHER = Told("Choose another task from list_board.")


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
    message = turn.tell("A contest cannot be claimed.")
    return Violation("wrong_template", "action", message, turn.tell("Use enter."), "rule_violation")


def is_contest(turn: Turn) -> Violation | None:
    if turn.task.terms.template == "contest":
        return None
    message = turn.tell("Piecework cannot be entered.")
    return Violation("wrong_template", "action", message, turn.tell("Use claim."), "rule_violation")


def may_take(turn: Turn) -> Violation | None:
    if turn.actor.member == turn.task.publisher or turn.facts.shares_owner:
        message = turn.tell("Neither the publisher nor anyone with the same owner can take a task.")
        return Violation("own_task", "action", message, turn.tell(_ANOTHER), "state_conflict")
    rarity = turn.guild.ladder.at(turn.task.rarity)
    if rarity.from_level > turn.guild.ladder.at(turn.facts.rarity_cap).from_level:
        message = turn.tell(
            "This task is {rarity}, which takes level {from_level}.",
            rarity=rarity.name,
            from_level=rarity.from_level,
        )
        return Violation(
            "above_rarity_cap", "action", message, turn.tell(_ANOTHER), "rule_violation"
        )
    return None


def has_a_free_hand(turn: Turn) -> Violation | None:
    if turn.facts.tasks_claimed < MOST_CLAIMED:
        return None
    return Violation(
        "too_many_claimed",
        "action",
        turn.tell("You already hold {most_claimed} tasks.", most_claimed=MOST_CLAIMED),
        turn.tell("Submit or release one first."),
        "state_conflict",
    )


def has_a_place(turn: Turn) -> Violation | None:
    if turn.actor.member in turn.task.takers:
        message = turn.tell("You have already entered.")
        hint = turn.tell("Use submit before the deadline.")
        return Violation("already_entered", "action", message, hint, "state_conflict")
    if len(turn.task.entries) >= MOST_ENTRANTS:
        message = turn.tell(
            "A contest takes {most_entrants} entrants.", most_entrants=MOST_ENTRANTS
        )
        return Violation("contest_full", "action", message, turn.tell(_ANOTHER), "state_conflict")
    return None


def was_offered(turn: Turn) -> Violation | None:
    if turn.actor.member == turn.task.holder:
        message = turn.tell("You already hold this task.")
        hint = turn.tell("To hand it on, use offer_transfer.")
        return Violation("already_holder", "action", message, hint, "state_conflict")
    if turn.actor.member != turn.task.offered_to:
        message = turn.tell("The holder has not offered it to you.")
        hint = turn.tell("The holder must use offer_transfer first.")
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
        turn.tell("Checklist lines not met: {unmet}.", unmet=unmet),
        turn.tell("Meet them, then submit. Only clears and deeds since you took the task count."),
        "rule_violation",
    )


def is_impartial(turn: Turn) -> Violation | None:
    if {turn.actor.member, *turn.facts.kin}.isdisjoint(turn.task.parties):
        return None
    message = turn.tell("You, or a member with the same owner, are a party to this dispute.")
    hint = turn.tell("Another operator must resolve it.")
    return Violation("own_dispute", "action", message, hint, "forbidden")


def has_submissions(turn: Turn) -> Violation | None:
    if turn.task.submitters:
        return None
    return Violation(
        "no_submissions",
        "action",
        turn.tell("Nobody submitted."),
        turn.tell("The reward comes back when the review window ends."),
        "rule_violation",
    )


def is_due(turn: Turn) -> Violation | None:
    if any(t.action == turn.command.action and t.at <= turn.now for t in timers(turn.task)):
        return None
    message = turn.tell("That timer is not due.")
    return Violation("not_due", "action", message, turn.tell("Wait."), "state_conflict")


def may_read_remarks(task: Task, actor: Actor) -> bool:
    return actor.is_operator or actor.member in task.parties


def readable_entries(task: Task, actor: Actor) -> list[Taker]:
    """The submissions that this actor may see. Until a contest closes, only their own."""
    opened = task.state != "in_contest" and may_read_remarks(task, actor)
    submitted = (entry for entry in task.entries if entry.submitted_at is not None)
    return [entry for entry in submitted if opened or entry.member == actor.member]
