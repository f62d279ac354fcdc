"""Putting a task up, changing it and taking it down."""

from collections.abc import Sequence
from dataclasses import replace

from mcp_npc_tasks.board.rules.changes import remarked, returned
from mcp_npc_tasks.board.rules.conditions import lead_of
from mcp_npc_tasks.board.rules.task import Task
from mcp_npc_tasks.board.rules.turn import Change, Deposit, Effect, Tell, Turn
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.players.rules import EVERYONE, is_npc_account, iso_time
from mcp_npc_tasks.world.guild import MAX_REWARD, Guild, Job


def posted(
    terms: Job,
    guild: Guild,
    publisher: str,
    asset: str,
    deadline: int,
    now: int,
    language: Language,
) -> Change:
    needs_approval = guild.approval and is_npc_account(publisher)
    task = Task(
        terms=terms,
        publisher=publisher,
        asset=asset,
        rarity=guild.ladder.rank_of(terms.reward),
        state="pending_approval" if needs_approval else "open",
        created_at=now,
        deadline=deadline,
        changed_at=now,
    )
    effects: tuple[Effect, ...] = (Deposit(terms.reward),)
    if needs_approval and (lead := lead_of(guild)):
        effects += (Tell((lead,), language.say("It awaits your approval.")),)
    return Change(task, effects)


def approve(turn: Turn) -> Change:
    task = replace(remarked(turn), state="open")
    reward = f"{task.terms.reward} {task.asset}"
    words = turn.say("New on the board, for {reward}.", reward=reward)
    return Change(task, (Tell((EVERYONE,), words),))


def reject_approval(turn: Turn) -> Change:
    return returned(turn, "cancelled", turn.say("The lead turned it down."))


def cancel(turn: Turn) -> Change:
    return returned(turn, "cancelled", turn.say("The publisher took it down."))


def expire(turn: Turn) -> Change:
    return returned(turn, "cancelled", turn.say("Its deadline passed."))


def void(turn: Turn, missing: Sequence[str]) -> Change:
    """Refunds a task that an edit of the world has made impossible."""
    task, names = turn.task, ", ".join(missing)
    entries = tuple(entry for entry in task.entries if entry.member != task.publisher)
    why = turn.say("It cannot be done without {names}.", names=names)
    return returned(replace(turn, task=replace(task, entries=entries)), "refunded", why)


def edit(turn: Turn) -> Change | Violation:
    task, added = turn.task, turn.command.add_reward or 0
    deadline = task.deadline if turn.command.deadline is None else turn.command.deadline
    if added < 0 or deadline < task.deadline or (added, deadline) == (0, task.deadline):
        old = iso_time(task.deadline)
        return Violation(
            "not_an_improvement",
            "action",
            turn.tell("An edit only adds reward or time."),
            turn.tell("Send add_reward above 0, a deadline after {old}, or both.", old=old),
            "rule_violation",
        )
    if (reward := task.terms.reward + added) > MAX_REWARD:
        message = turn.tell("No reward is above {max_reward}.", max_reward=MAX_REWARD)
        hint = turn.tell("Add less.")
        return Violation("reward_too_large", "add_reward", message, hint)
    terms, rarity = replace(task.terms, reward=reward), turn.guild.ladder.rank_of(reward)
    return Change(replace(task, terms=terms, rarity=rarity, deadline=deadline), (Deposit(added),))
