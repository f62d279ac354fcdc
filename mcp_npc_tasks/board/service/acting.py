"""post_board_task and act_on_board_task."""

from collections.abc import Iterator
from dataclasses import replace

from mcp_npc_tasks.board.arguments import MAX_REMARK, Act, NewTask
from mcp_npc_tasks.board.replies import OneTask
from mcp_npc_tasks.board.rules.deadlines import read_deadline
from mcp_npc_tasks.board.rules.machine import decide
from mcp_npc_tasks.board.rules.publishing import posted
from mcp_npc_tasks.board.rules.step import Change, Command, Denial, Deposit
from mcp_npc_tasks.board.service import views
from mcp_npc_tasks.board.service.clock import advance, caught_up
from mcp_npc_tasks.board.service.members import Member, calling_member, named_member
from mcp_npc_tasks.board.service.reading import chosen, named_task
from mcp_npc_tasks.board.service.records import Board, Stored
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Refusal, Rejection, Violation, refuse_violations
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.world.guild.checklist import BadLine, resolve_line
from mcp_npc_tasks.world.guild.model import Line, Terms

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
    board, gold = Board(call.tx, call.world), call.world.gold.name
    await advance(board, call.now)  # a refund that is due may be what pays for this
    member = await calling_member(call, board, sent.as_npc)
    guild = chosen(call, "guild", board.guilds.named, sent.guild or board.guilds.first.name)
    lines = [resolve_line(call.world, Line(**line.model_dump())) for line in sent.checklist]
    deadline = read_deadline(sent.deadline, call.now)
    faults = list(_faults(call, sent, lines))
    if isinstance(deadline, Denial):
        faults.append(_violation(call, deadline))
    if short := _shortfall(member, gold, sent.reward, "reward"):
        faults.append(_violation(call, short))
    if faults or isinstance(deadline, Denial):
        again = call.say(
            "Nothing was posted. Correct these and call again.", "未发布。请更正后重试。"
        )
        only_short = short and len(faults) == 1
        raise refuse_violations(
            faults, again, "rule_violation" if only_short else "validation_failed"
        )
    checklist = tuple(line for line in lines if isinstance(line, Line))
    title = " ".join(sent.title.split())
    terms = Terms(guild.name, sent.template, title, sent.brief.strip(), checklist, sent.reward)
    stored = await board.add(
        posted(terms, guild, member.account, gold, deadline, call.now), call.now
    )
    return await _reply(call, board, stored, member)


async def act_on_board_task(call: Call, sent: Act) -> OneTask:
    board = Board(call.tx, call.world)
    member = await calling_member(call, board, sent.as_npc)
    stored = await named_task(call, board, sent.task_id, locked=True)
    change = _decide(call, board, stored, member, _without_strays(call, sent))
    if isinstance(change, Denial):
        raise _refusal(call, board, stored, member, change)
    stored = await board.save(stored, change, sent.action, member.account, call.now)
    return await _reply(call, board, await caught_up(board, stored, call.now), member)


def _decide(call: Call, board: Board, stored: Stored, member: Member, sent: Act) -> Change | Denial:
    task, guild = stored.task, board.guilds.governing(stored.task.terms.guild)
    deadline = read_deadline(sent.deadline, call.now) if sent.deadline else None
    if isinstance(deadline, Denial):
        return deadline
    if sent.action != "submit" and len(sent.text) > MAX_REMARK:
        message = (f"text is over {MAX_REMARK} characters.", f"text 超过 {MAX_REMARK} 个字符。")
        hint = ("Only a submission may be longer. Shorten it.", "只有提交成果时可以更长，请缩短。")
        return Denial("validation_failed", "text_too_long", message, hint, "text")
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
    change = decide(task, guild, member.facts(stored), command, member.actor, call.now)
    if isinstance(change, Denial):
        return change
    cost = sum(effect.amount for effect in change.effects if isinstance(effect, Deposit))
    return _shortfall(member, task.asset, cost, "add_reward") or change


def _without_strays(call: Call, sent: Act) -> Act:
    """An argument that this action has no use for is reported, not silently lost."""
    used = _DETAILS_OF.get(sent.action, ())
    strays = [name for name in _DETAILS if name not in used and getattr(sent, name)]
    for name in strays:
        reason = call.say(f"{sent.action} takes no {name}.", f"{sent.action} 不使用 {name}。")
        call.rejected.append(Rejection(name, "validation_failed", reason))
    return sent.model_copy(update={name: Act.model_fields[name].default for name in strays})


def _faults(call: Call, sent: NewTask, lines: list[Line | BadLine]) -> Iterator[Violation]:
    say = call.say
    for field, value in (("title", sent.title.strip()), ("checklist", lines)):
        if not value:
            message = say(f"{field} is empty.", f"{field} 为空。")
            yield Violation(f"empty_{field}", field, message, say("Fill it in.", "请填写。"))
    for place, line in enumerate(lines):
        if isinstance(line, BadLine):
            yield Violation(line.code, f"checklist.{place}", say(*line.cause), say(*line.fix))
    if sent.reward < 1:
        message = say(f"The reward is {sent.reward}.", f"赏金为 {sent.reward}。")
        fix = say("Offer 1 or more.", "赏金至少为 1。")
        yield Violation("reward_not_positive", "reward", message, fix)


def _shortfall(member: Member, asset: str, cost: int, field: str) -> Denial | None:
    if cost <= (purse := member.held.get(asset, 0)):
        return None
    return Denial(
        "rule_violation",
        "above_purse",
        (
            f"That takes {cost} {asset}, and the purse of {member.account} has {purse}.",
            f"需要 {cost} {asset}，但 {member.account} 的钱包里只有 {purse}。",
        ),
        ("Offer no more than the purse has, or earn more first.", "请勿超过余额，或先去赚取。"),
        field,
    )


def _violation(call: Call, denial: Denial) -> Violation:
    return Violation(denial.code, denial.field, call.say(*denial.message), call.say(*denial.hint))


def _refusal(call: Call, board: Board, stored: Stored, member: Member, denial: Denial) -> Refusal:
    violation, seen = _violation(call, denial), views.summary(call, board, stored, member)
    unmet = denial.code == "objective_unmet"
    return refuse_violations(
        [violation],
        call.say("Nothing changed. ", "没有任何改动。") + violation.fix,
        denial.status,
        task_id=stored.reference,
        state=seen["state"],
        allowed_actions=seen["allowed_actions"],
        checklist=views.checklist(call, stored, member) if unmet else None,
    )


async def _reply(call: Call, board: Board, stored: Stored, member: Member) -> OneTask:
    member = replace(member, held=await ledger.holdings(call.tx, member.account))
    return await views.one_task(call, board, stored, member)
