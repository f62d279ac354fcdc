"""Putting a task up, changing it and taking it down."""

from dataclasses import replace

from mcp_npc_tasks.board.rules.changes import remarked, returned
from mcp_npc_tasks.board.rules.conditions import lead_of
from mcp_npc_tasks.board.rules.step import Change, Denial, Deposit, Effect, Step, Tell
from mcp_npc_tasks.board.rules.task import Task
from mcp_npc_tasks.players.events import EVERYONE, iso_time
from mcp_npc_tasks.players.ledger import is_npc_account
from mcp_npc_tasks.world.guild.model import MAX_REWARD, Guild, Terms


def posted(
    terms: Terms, guild: Guild, publisher: str, asset: str, deadline: int, now: int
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
        effects += (Tell((lead,), ("It awaits your approval.", "等待你审批。")),)
    return Change(task, effects)


def approve(step: Step) -> Change:
    task = replace(remarked(step), state="open")
    reward = f"{task.terms.reward} {task.asset}"
    words = (f"New on the board, for {reward}.", f"新任务已发布，赏金 {reward}。")
    return Change(task, (Tell((EVERYONE,), words),))


def reject_approval(step: Step) -> Change:
    return returned(step, "cancelled", ("The lead turned it down.", "会长未予批准。"))


def cancel(step: Step) -> Change:
    return returned(step, "cancelled", ("The publisher took it down.", "发布者已撤下任务。"))


def expire(step: Step) -> Change:
    return returned(step, "cancelled", ("Its deadline passed.", "任务已过期。"))


def edit(step: Step) -> Change | Denial:
    task, added = step.task, step.command.add_reward or 0
    deadline = task.deadline if step.command.deadline is None else step.command.deadline
    if added < 0 or deadline < task.deadline or (added, deadline) == (0, task.deadline):
        old = iso_time(task.deadline)
        return Denial(
            "rule_violation",
            "not_an_improvement",
            ("An edit only adds reward or time.", "修改只能追加赏金或延长期限。"),
            (
                f"Send add_reward above 0, a deadline after {old}, or both.",
                f"请提供大于 0 的 add_reward，或晚于 {old} 的 deadline。",
            ),
        )
    if (reward := task.terms.reward + added) > MAX_REWARD:
        message = (f"No reward is above {MAX_REWARD}.", f"赏金不能超过 {MAX_REWARD}。")
        hint = ("Add less.", "请减少追加的数额。")
        return Denial("validation_failed", "reward_too_large", message, hint, "add_reward")
    terms, rarity = replace(task.terms, reward=reward), step.guild.ladder.rank_of(reward)
    return Change(replace(task, terms=terms, rarity=rarity, deadline=deadline), (Deposit(added),))
