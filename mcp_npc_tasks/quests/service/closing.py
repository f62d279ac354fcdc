"""How a quest ends: turned in, completed by the game, or abandoned."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from pydantic_core import to_json

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.pay import collect, earnings_of, save_earnings
from mcp_npc_tasks.calls.progress import record, visit, walks
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.calls.replies import (
    Doubt,
    Journey,
    Refusal,
    Rejection,
    ask_to_clarify,
    refuse_violations,
)
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.objectives.story import cue, newly_told
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players import tables as player_tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.relations import load_relation, shift_affinity
from mcp_npc_tasks.players.rules import milestones, player_account
from mcp_npc_tasks.players.service import Player, advance
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import QuestId, TurnIn
from mcp_npc_tasks.quests.formats import Fields
from mcp_npc_tasks.quests.records import Quest, quest_from
from mcp_npc_tasks.quests.replies import Abandoned, Completed, Settlement
from mcp_npc_tasks.quests.rules.effort import after_paying
from mcp_npc_tasks.quests.rules.limits import completion_bonus
from mcp_npc_tasks.quests.rules.terms import QUEST, Lines, Terms
from mcp_npc_tasks.quests.service.following import (
    close,
    evidence_for,
    is_late,
    quests_with_status,
)
from mcp_npc_tasks.quests.service.meeting import giver_of
from mcp_npc_tasks.quests.views import affinity_view, listed, objective_view
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.names import fold


async def turn_in_task(call: Call, sent: TurnIn) -> Completed:
    player = await calling_player(call)
    quest = await named_quest(call, player, sent.task_id, "completed")
    journey = None
    if quest.status == "completed":
        outcome = json.loads(quest.outcome or "{}")
    else:
        await _require_done(call, player, quest)
        purse, terms, reason = player_account(player.id), quest.terms, quest.reference
        chosen = _chosen(call, terms, sent.choice)
        journey = await _go_to_receiver(call, player, quest)
        await ledger.move(call.tx, purse, ledger.WORLD, terms.handed_in, reason, call.now)
        await ledger.move(call.tx, ledger.WORLD, purse, [*terms.rewards, *chosen], reason, call.now)
        repaid, _ = await collect(call, player, reason)
        outcome = await complete(call, player, quest, chosen, repaid)
        await record(call, player)
    return Completed(
        **dict(_settlement(quest, [ItemLine(**line) for line in outcome.pop("chosen", ())])),
        **outcome,
        journey=journey,
        next=call.say(
            "It is paid, only ever once. Speak finish_dialogue once, and name the rewards.",
            "奖励已发放，且只发一次。请说出 finish_dialogue，并告知奖励。",
        )
        + cue(call.world, outcome.get("story")),
    )


async def _go_to_receiver(call: Call, player: Player, quest: Quest) -> Journey | None:
    """Where the server keeps the map, turning in is also the walk there."""
    receiver = quest.terms.finish_npc
    if not walks(call) or receiver not in call.world.npcs:
        return None
    journey = await visit(call, player, receiver)
    if await is_late(call, player, quest):
        message = call.say(
            f"{receiver} is too far away to reach before the deadline.",
            f"在期限之前赶不到{receiver}那里。",
        )
        fix = call.say("Nothing was paid. Tell the player so.", "未发放奖励。请如实告诉玩家。")
        raise refuse_violations([Violation("too_late", "task_id", message, fix, "rule_violation")])
    await call.tx.run(player_tables.SET_NPC, player=player.id, npc=receiver)
    return journey


def _chosen(call: Call, terms: Terms, choice: str) -> Lines:
    """The reward that the player picks, where there is a choice."""
    item = call.world.items.find(choice)
    name = item.name if item else call.world.gold.name if call.world.in_gold(choice, 1) else choice
    # An edit of the world may have removed a choice, or merged two into one item.
    if chosen := [line for line in terms.reward_choices if fold(line.item_name) == fold(name)]:
        return (max(chosen, key=lambda line: line.count),)
    if not terms.reward_choices:
        if choice:
            reason = call.say("This quest has no reward to choose.", "该任务没有可选的奖励。")
            call.rejected.append(Rejection("choice", "validation_failed", reason))
        return ()
    options = listed(call.world, terms.reward_choices)
    question = call.say(f"Which does the player take: {options}?", f"玩家选哪一样：{options}？")
    reason = call.say(f"{choice!r} is not one of the choices.", f"“{choice}”不在可选之列。")
    doubt = Doubt("choice", question, reason if choice else None)
    raise ask_to_clarify(
        call.world.language, call.tool, [doubt], reward_choices=terms.reward_choices
    )


async def complete(
    call: Call, player: Player, quest: Quest, chosen: Lines = (), repaid: int = 0
) -> Fields:
    """All that completing does apart from paying. Returns what the player gained besides."""
    world = call.world
    await record_event(
        call.tx,
        call.now,
        "task_completed",
        player.id,
        **_settlement(quest, chosen).model_dump(exclude_none=True),
        paid=world.keeps_journal,
    )
    relation = await load_relation(call.tx, player.id, giver_of(world, quest.npc), call.now)
    current = await calling_player(call)  # one call may complete several quests
    await save_earnings(call, current, after_paying(world, earnings_of(call, current), quest.terms))
    bonus = completion_bonus(world, relation.today)
    affinity = await shift_affinity(call.tx, relation, call.now, bonus, quest.reference)
    risen = await advance(call.tx, world, player, call.now)
    outcome = dict(affinity_view(world, relation.affinity, affinity)) | milestones(
        player.reach, risen.reach
    )
    outcome["story"] = newly_told(world, player.reach, risen.reach)
    outcome["debt_repaid"] = repaid or None
    outcome["chosen"] = [asdict(line) for line in chosen]
    await close(call, quest, "completed", to_json(outcome).decode())
    return outcome


async def abandon_task(call: Call, sent: QuestId) -> Abandoned:
    quest = await named_quest(call, await calling_player(call), sent.task_id, "abandoned", "void")
    if quest.status != "abandoned":
        await close(call, quest, "abandoned")
        await record_event(
            call.tx, call.now, "task_abandoned", quest.player, task_id=quest.reference
        )
    return Abandoned(
        task_id=quest.reference,
        next=call.say("Tell the player that the quest is given up.", "请告诉玩家任务已放弃。"),
    )


async def named_quest(
    call: Call, player: Player, task_id: str, *or_already: str, field: str = "task_id"
) -> Quest:
    """The active quest with this id. Another player's is refused like one that never existed."""
    row = await call.tx.first(tables.QUEST, id=number_of(QUEST, task_id) or 0, player=player.id)
    if row is None:
        active = ", ".join(q.reference for q in await quests_with_status(call, "active", 50)) or "-"
        message = call.say(f"The player has no quest {task_id!r}.", f"玩家没有任务“{task_id}”。")
        fix = call.say(f"Active quests: {active}.", f"进行中的任务：{active}。")
        next_step = call.say("Use a task_id from get_journal.", "请使用 get_journal 中的 task_id。")
        raise refuse_violations([Violation("unknown_task", field, message, fix)], next_step)
    quest = quest_from(row)
    if await is_late(call, player, quest):
        quest = replace(quest, status="expired")
    if quest.status == "void" and "void" not in or_already:
        raise Refusal(
            "state_conflict",
            call.say(
                f"{quest.reference} is void: something that it needs has left the world.",
                f"{quest.reference} 已失效（void）：它需要的东西已不在这个世界中。",
            ),
            call.say(
                "It resumes if that returns. abandon_task ends it.",
                "该内容恢复后任务即恢复；也可用 abandon_task 放弃。",
            ),
        )
    if quest.status not in ("active", *or_already):
        raise Refusal(
            "state_conflict",
            call.say(
                f"{quest.reference} is already {quest.status}.",
                f"{quest.reference} 已结束（{quest.status}）。",
            ),
            call.say(
                "That is final. get_journal has the active quests.",
                "无法更改。进行中的任务见 get_journal。",
            ),
        )
    return quest


def _settlement(quest: Quest, chosen: Sequence[ItemLine]) -> Settlement:
    return Settlement(
        task_id=quest.reference,
        title=quest.terms.title,
        giver=quest.npc,
        rewards=[*quest.terms.rewards, *chosen],
        quest_object=quest.terms.quest_object.name if quest.terms.quest_object else None,
        handed_in=quest.terms.handed_in,
        finish_dialogue=quest.script.finish_dialogue,
    )


async def _require_done(call: Call, player: Player, quest: Quest) -> None:
    say, receiver, faults = call.say, quest.terms.finish_npc, []
    # Anyone may stand in for an NPC who has left the world since the quest was given.
    must_be_met = receiver in call.world.npcs and not walks(call)
    if must_be_met and npc_in_conversation(call, player).name != receiver:
        message = say(f"This quest ends with {receiver}.", f"该任务须交给{receiver}。")
        fix = say(f"The player must talk to {receiver}.", f"玩家需要去找{receiver}。")
        if call.caller.npc:
            fix += say(" That takes another conversation.", "这需要另开一段对话。")
        faults.append(Violation("wrong_npc", "finish_npc", message, fix))
    progress = quest.progress(call.world, await evidence_for(call, player, [quest]))
    missing = [each for each in progress if not each.met]
    for each in missing:
        words = kind_of(each.step.action).unmet(call.world, each.step, each.have)
        faults.append(Violation("objective_unmet", each.step.action, *words))
    if missing and quest.terms.in_order:
        faults[-1] = replace(
            faults[-1],
            fix=faults[-1].fix
            + say(" A step counts only after the one before it.", "每一步须在上一步完成后才算数。"),
        )
    if faults:
        next_step = say(
            "Nothing was paid. Tell the player what is missing; their word does not change it.",
            "未发放奖励。请告诉玩家还缺什么；玩家口头声称不算数。",
        )
        views = [objective_view(call.world, each) for each in missing]
        raise refuse_violations(faults, next_step, "rule_violation", missing=views)
