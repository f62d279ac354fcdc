"""How a quest ends: turned in, completed by the game, or abandoned."""

import json
from collections.abc import Sequence
from dataclasses import replace

from pydantic_core import to_json

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.pay import collect, earnings_of, save_earnings
from mcp_npc_tasks.calls.progress import record, visit, walks
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.calls.replies import Journey, Refusal, Rejection, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import tables as player_tables
from mcp_npc_tasks.players.relations import load_relation, shift_affinity
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import QuestId, TurnIn
from mcp_npc_tasks.quests.pay.effort import after_paying
from mcp_npc_tasks.quests.pay.limits import completion_bonus
from mcp_npc_tasks.quests.records import Quest, quest_from
from mcp_npc_tasks.quests.replies import Abandoned, Completed, Settlement
from mcp_npc_tasks.quests.rules.endings import BETRAYED, as_ended, endings_of, said_at
from mcp_npc_tasks.quests.rules.terms import QUEST, Lines
from mcp_npc_tasks.quests.service.choosing import ending_chosen, reward_chosen
from mcp_npc_tasks.quests.service.effects import close, lose, reach, settle
from mcp_npc_tasks.quests.service.following import (
    evidence_for,
    is_late,
    outlook_of,
    quests_with_status,
)
from mcp_npc_tasks.quests.service.meeting import giver_of
from mcp_npc_tasks.quests.service.memory import keep_note
from mcp_npc_tasks.quests.service.wanting import note_met
from mcp_npc_tasks.quests.views import affinity_view
from mcp_npc_tasks.steps.goals import cue
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.written import QuestEnding


async def turn_in_task(call: Call, sent: TurnIn) -> Completed:
    player = await calling_player(call)
    quest = await named_quest(call, player, sent.task_id, "completed", BETRAYED)
    journey = None
    if quest.is_active:
        outlook = await outlook_of(call, player, quest, await evidence_for(call, player, [quest]))
        ending = ending_chosen(call, player, quest, outlook, sent.ending)
        chosen = reward_chosen(call, ending, sent.choice)
        journey = await _go_to_receiver(call, player, quest, ending.receiver)
        quest = await complete(call, player, quest, ending, chosen)
        await record(call)
    outcome = json.loads(quest.outcome or "{}")
    settlement = _settlement(call, quest, [ItemLine(**line) for line in outcome.pop("chosen", ())])
    [reached] = endings_of(quest.terms)
    if sent.ending and fold(sent.ending) not in (fold(reached.id), fold(reached.label)):
        reason = call.tell("The quest had already ended otherwise.")
        call.rejected.append(Rejection("ending", "state_conflict", reason))
    next_step = call.tell(
        "It is paid, only ever once. Speak finish_dialogue once, and name the rewards."
    )
    if "next_quest" in outcome:
        next_step += call.tell(" next_quest has begun: speak its reason.")
    next_step += cue(call.world, outcome.get("story"))
    return Completed(**dict(settlement) | outcome, journey=journey, next=next_step)


async def _go_to_receiver(
    call: Call, player: Player, quest: Quest, receiver: str
) -> Journey | None:
    """Where the server keeps the map, turning in is also the walk there."""
    if not walks(call) or receiver not in call.world.npcs or receiver in player.reach.absent:
        return None
    journey = await visit(call, player, receiver)
    if await is_late(call, player, quest):
        message = call.say(
            "{receiver} is too far away to reach before the deadline.", receiver=receiver
        )
        fix = call.tell("Nothing was paid. Tell the player so.")
        raise refuse_violations([Violation("too_late", "task_id", message, fix, "rule_violation")])
    await call.tx.run(player_tables.SET_NPC, player=player.id, npc=receiver)
    return journey


async def complete(
    call: Call, player: Player, quest: Quest, ending: QuestEnding, chosen: Lines
) -> Quest:
    """Pays and closes a quest, which from now on is stored with this ending alone."""
    world, terms, reason = call.world, as_ended(quest.terms, ending), quest.reference
    is_betrayal = ending.id == BETRAYED and not terms.is_written
    quest = replace(quest, terms=terms, status=BETRAYED if is_betrayal else "completed")
    await settle(call, player, _settlement(call, quest, chosen))
    repaid = (await collect(call, player, reason))[0] if world.keeps_journal else 0
    giver = giver_of(world, quest.npc)
    relation = await load_relation(call.tx, player.id, giver, call.now)
    if not terms.is_written:
        current = await calling_player(call) if repaid else player  # with the debt that is left
        await save_earnings(call, current, after_paying(world, earnings_of(call, current), terms))
    if is_betrayal:
        await _remember_betrayal(call, player, quest, ending)
    elif not terms.is_written:
        bonus = completion_bonus(world, relation.today)
        await shift_affinity(call.tx, relation, call.now, bonus, reason)
        await note_met(call, player, quest.npc, terms)
    await close(call, quest)
    outcome = await reach(call, player, reason, terms, ending)
    after = await load_relation(call.tx, player.id, giver, call.now)
    outcome |= dict(affinity_view(world, relation.affinity, after.affinity))
    thanks = terms.source.thanks if terms.source and not is_betrayal else ""
    outcome |= {"debt_repaid": repaid or None, "chosen": chosen, "says": thanks or None}
    stored = to_json({key: own for key, own in outcome.items() if own is not None}).decode()
    await call.tx.run(tables.SET_OUTCOME, id=quest.id, outcome=stored)
    return replace(quest, outcome=stored)


async def _remember_betrayal(call: Call, player: Player, quest: Quest, ending: QuestEnding) -> None:
    thing = quest.terms.quest_object.name if quest.terms.quest_object else ""
    note = call.tell(
        "The player betrayed {npc}, and gave {thing} to {receiver}.",
        npc=quest.npc,
        thing=thing,
        receiver=ending.receiver,
    )
    for npc in filter(call.world.npcs.get, ending.affinity):
        await keep_note(call, player, npc, note)


async def abandon_task(call: Call, sent: QuestId) -> Abandoned:
    player = await calling_player(call)
    quest = await named_quest(call, player, sent.task_id, "abandoned", "void")
    loss = {} if quest.status == "abandoned" else await lose(call, player, quest, "abandoned")
    next_step = call.tell("Tell the player that the quest is given up.")
    return Abandoned(
        **loss, task_id=quest.reference, next=next_step + cue(call.world, loss.get("story"))
    )


async def named_quest(
    call: Call, player: Player, task_id: str, *or_already: str, field: str = "task_id"
) -> Quest:
    """The active quest with this id. Another player's is refused like one that never existed."""
    row = await call.tx.first(tables.QUEST, id=number_of(QUEST, task_id) or 0, player=player.id)
    if row is None:
        active = ", ".join(q.reference for q in await quests_with_status(call, "active", 50)) or "-"
        message = call.tell("The player has no quest {task_id!r}.", task_id=task_id)
        fix = call.tell("Active quests: {active}.", active=active)
        next_step = call.tell("Use a task_id from get_journal.")
        raise refuse_violations([Violation("unknown_task", field, message, fix)], next_step)
    quest = quest_from(row)
    if await is_late(call, player, quest):
        quest = replace(quest, status="expired")
    if quest.status == "void" and "void" not in or_already:
        raise Refusal(
            "state_conflict",
            call.say(
                "{quest} is void: something that it needs has left the world.",
                quest=quest.reference,
            ),
            call.tell("It resumes if that returns. abandon_task ends it."),
        )
    if quest.status not in ("active", *or_already):
        raise Refusal(
            "state_conflict",
            call.say("{quest} is already {status}.", quest=quest.reference, status=quest.status),
            call.tell("That is final. get_journal has the active quests."),
        )
    return quest


def _settlement(call: Call, quest: Quest, chosen: Sequence[ItemLine]) -> Settlement:
    """For a quest that has only the ending that was reached."""
    terms, [ending] = quest.terms, endings_of(quest.terms)
    return Settlement(
        task_id=quest.reference,
        title=terms.title,
        giver=quest.npc,
        rewards=[*terms.rewards, *chosen],
        quest_object=terms.quest_object.name if terms.quest_object else None,
        handed_in=terms.handed_in,
        finish_dialogue=said_at(call.world, ending)
        if terms.endings
        else quest.script.finish_dialogue,
        quest=terms.written_id or None,
        ending=ending.id if terms.endings else None,
        signal=ending.signal or None,
    )
