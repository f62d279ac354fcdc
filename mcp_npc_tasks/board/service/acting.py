"""post_board_task and act_on_board_task."""

from collections.abc import Iterator
from dataclasses import replace

from mcp_npc_tasks.board.arguments import MAX_REMARK, Act, NewTask
from mcp_npc_tasks.board.replies import OneTask
from mcp_npc_tasks.board.rules.deadlines import read_deadline
from mcp_npc_tasks.board.rules.publishing import posted
from mcp_npc_tasks.board.rules.turn import Change, Command, Deposit
from mcp_npc_tasks.board.service import views
from mcp_npc_tasks.board.service.clock import advance, caught_up
from mcp_npc_tasks.board.service.members import Member, calling_member, named_member
from mcp_npc_tasks.board.service.reading import named_task
from mcp_npc_tasks.board.service.records import Stored, board_of
from mcp_npc_tasks.board.service.stakes import promise_of
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import known
from mcp_npc_tasks.calls.pay import why_paid_twice
from mcp_npc_tasks.calls.replies import Refusal, Rejection, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.steps.checklist import handing_in_fault, resolve_line
from mcp_npc_tasks.world.guild import Job
from mcp_npc_tasks.world.step import Step

_DETAILS = ("text", "answers", "verdicts", "member", "outcome", "add_reward", "deadline")
_DETAILS_OF = {
    "checkpoint": ("text",),
    "submit": ("text", "answers"),
    "offer_transfer": ("member",),
    "accept": ("text", "verdicts"),
    "reject": ("text", "verdicts"),
    "select_winner": ("text", "member"),
    "dispute": ("text",),
    "edit": ("add_reward", "deadline"),
    "cancel": ("text",),
    "approve": ("text",),
    "reject_approval": ("text",),
    "resolve": ("text", "member", "outcome"),
}


async def post_board_task(call: Call, sent: NewTask) -> OneTask:
    board, gold = board_of(call), call.world.gold.name
    await advance(board, call.now)  # a refund that is due may be what pays for this
    member = await calling_member(call, sent.as_npc)
    guild = known(
        call.world, "guild", board.guilds.named, "guild", sent.guild or board.guilds.first.name
    )
    lines = [resolve_line(call.world, line.model_dump()) for line in sent.checklist]
    deadline = read_deadline(sent.deadline, call.now, call.world.language)
    faults = list(_faults(call, sent, lines))
    if isinstance(deadline, Violation):
        faults.append(deadline)
    if short := _shortfall(call, member, gold, sent.reward, "reward"):
        faults.append(short)
    if faults or isinstance(deadline, Violation):
        again = call.tell("Nothing was posted. Correct these and call again.")
        raise refuse_violations(faults, again)
    checklist = tuple(line for line in lines if not isinstance(line, Violation))
    title = " ".join(sent.title.split())
    terms = Job(guild.name, sent.template, title, sent.brief.strip(), checklist, sent.reward)
    change = posted(terms, guild, member.account, gold, deadline, call.now, call.world.language)
    return await _reply(call, await board.add(change, call.now), member)


async def act_on_board_task(call: Call, sent: Act) -> OneTask:
    board = board_of(call)
    member = await calling_member(call, sent.as_npc)
    stored = await named_task(call, sent.task_id, locked=True)
    member = await member.knowing(call.tx, stored)
    change = _decide(call, stored, member, _without_strays(call, sent))
    if isinstance(change, Violation):
        raise _refusal(call, stored, member, change)
    is_taken = member.account in {*change.task.takers} - {*stored.task.takers}
    promise, player = promise_of(stored.task), member.player
    if is_taken and promise and player and (fault := await why_paid_twice(call, player, promise)):
        raise _refusal(call, stored, member, replace(fault, field="task_id"))
    stored = await board.save(stored, change, sent.action, member.account, call.now)
    return await _reply(call, await caught_up(board, stored, call.now), member)


def _decide(call: Call, stored: Stored, member: Member, sent: Act) -> Change | Violation:
    task, language = stored.task, call.world.language
    deadline = read_deadline(sent.deadline, call.now, language) if sent.deadline else None
    if isinstance(deadline, Violation):
        return deadline
    if sent.action != "submit" and len(sent.text) > MAX_REMARK:
        message = call.tell("text is over {max_remark} characters.", max_remark=MAX_REMARK)
        hint = call.tell("Only a submission may be longer. Shorten it.")
        return Violation("text_too_long", "text", message, hint)
    command = Command(
        action=sent.action,
        text=sent.text.strip(),
        answers=tuple(answer.strip() for answer in sent.answers),
        verdicts=tuple(sent.verdicts),
        member=named_member(call, sent.member, task.takers) if sent.member else None,
        outcome=sent.outcome,
        add_reward=sent.add_reward,
        deadline=deadline,
    )
    change = board_of(call).decide(task, command, member.actor, call.now, member.facts(stored))
    if isinstance(change, Violation):
        return change
    cost = sum(effect.amount for effect in change.effects if isinstance(effect, Deposit))
    return _shortfall(call, member, task.asset, cost, "add_reward") or change


def _without_strays(call: Call, sent: Act) -> Act:
    """Drops the arguments that this action has no use for, and reports each."""
    used = _DETAILS_OF.get(sent.action, ())
    strays = [name for name in _DETAILS if name not in used and getattr(sent, name)]
    for name in strays:
        reason = call.tell("{action} takes no {name}.", action=sent.action, name=name)
        call.rejected.append(Rejection(name, "validation_failed", reason))
    return sent.model_copy(update={name: Act.model_fields[name].default for name in strays})


def _faults(call: Call, sent: NewTask, lines: list[Step | str | Violation]) -> Iterator[Violation]:
    tell = call.tell
    for field, value in (("title", sent.title.strip()), ("checklist", lines)):
        if not value:
            message = tell("{field} is empty.", field=field)
            yield Violation(f"empty_{field}", field, message, tell("Fill it in."))
    for place, line in enumerate(lines):
        if isinstance(line, Violation):
            yield replace(line, field=f"checklist.{place}")
    if fault := handing_in_fault(call.world, lines, sent.template == "contest"):
        yield fault
    if sent.reward < 1:
        message = tell("The reward is {reward}.", reward=sent.reward)
        fix = tell("Offer 1 or more.")
        yield Violation("reward_not_positive", "reward", message, fix)


def _shortfall(call: Call, member: Member, asset: str, cost: int, field: str) -> Violation | None:
    if cost <= (purse := member.evidence.held.get(asset, 0)):
        return None
    return Violation(
        "above_purse",
        field,
        call.tell(
            "That takes {cost} {asset}, and the purse of {account} has {purse}.",
            cost=cost,
            asset=asset,
            account=member.account,
            purse=purse,
        ),
        call.tell("Offer no more than the purse has, or earn more first."),
        "rule_violation",
    )


def _refusal(call: Call, stored: Stored, member: Member, violation: Violation) -> Refusal:
    seen = views.summary(call, stored, member)
    unmet = violation.code == "objective_unmet"
    return refuse_violations(
        [violation],
        call.tell("Nothing changed. ") + violation.fix,
        task_id=stored.reference,
        state=seen.state,
        allowed_actions=seen.allowed_actions,
        checklist=views.checklist(call, stored, member) if unmet else None,
    )


async def _reply(call: Call, stored: Stored, member: Member) -> OneTask:
    held = await ledger.holdings(call.tx, member.account)
    member = replace(member, evidence=replace(member.evidence, held=held))
    return await views.one_task(call, stored, member)
