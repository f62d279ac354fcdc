"""What reaching an ending does. Every way of ending a quest comes through here."""

from collections.abc import Mapping
from dataclasses import replace

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.clock import minute_now
from mcp_npc_tasks.calls.progress import advance
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import COMPLETED, record_event
from mcp_npc_tasks.players.relations import load_relation, shift_affinity
from mcp_npc_tasks.players.rules import milestones, player_account
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.formats import Fields, dump_terms
from mcp_npc_tasks.quests.records import Quest
from mcp_npc_tasks.quests.replies import NextQuest, Settlement
from mcp_npc_tasks.quests.rules.endings import ending_named, lines_of, said_at
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.quests.service.following import stored_open_quests
from mcp_npc_tasks.quests.service.publishing import begin_written
from mcp_npc_tasks.quests.service.written import written_among
from mcp_npc_tasks.quests.views import summary
from mcp_npc_tasks.steps.goals import newly_told
from mcp_npc_tasks.world.written import QuestEnding


async def close(call: Call, quest: Quest) -> None:
    """Stores the quest's last status, and its terms as they ended."""
    terms = quest.terms
    await call.tx.run(
        tables.CLOSE_QUEST,
        id=quest.id,
        status=quest.status,
        terms=dump_terms(terms),
        reward_value=reward_value(call.world, terms) if terms.endings else quest.reward_value,
        closed_at=call.now,
    )


async def lose(call: Call, player: Player, quest: Quest, how: str) -> Fields:
    """Closes a quest as abandoned, failed or expired. Returns what its ending of that name did."""
    await close(call, replace(quest, status=how))
    about = {"task_id": quest.reference, "title": quest.terms.title}
    await record_event(call.tx, call.now, f"task_{how}", player.id, **about)
    return await suffer(call, player, quest.reference, quest.npc, quest.terms, how)


async def suffer(
    call: Call, player: Player, reference: str, giver: str, terms: Terms, how: str
) -> Fields:
    """Applies the ending that a designer wrote for losing or declining the quest, if any."""
    if (ending := ending_named(terms, how)) is None:
        return {}
    settlement = Settlement(
        task_id=reference,
        title=terms.title,
        giver=giver,
        rewards=lines_of(ending.rewards),
        handed_in=(),
        finish_dialogue=said_at(call.world, ending),
        quest=terms.written_id,
        ending=how,
        signal=ending.signal or None,
    )
    if ending.rewards or ending.signal:  # which is all that a game has to act on
        await settle(call, player, settlement)
    said = {"ending": how, "says": ending.says, "rewards": settlement.rewards}
    said = {key: value for key, value in said.items() if value}
    return said | await reach(call, player, reference, terms, ending)


async def settle(call: Call, player: Player, settlement: Settlement) -> None:
    """Takes and pays, or leaves that to a game that keeps the journal."""
    purse, reason = player_account(player.id), settlement.task_id
    if is_paid := call.world.keeps_journal:
        await ledger.move(call.tx, purse, ledger.WORLD, settlement.handed_in, reason, call.now)
        await ledger.move(call.tx, ledger.WORLD, purse, settlement.rewards, reason, call.now)
    paid = settlement.model_dump(exclude_none=True)
    await record_event(call.tx, call.now, COMPLETED, player.id, **paid, paid=is_paid)


async def reach(
    call: Call, player: Player, reference: str, terms: Terms, ending: QuestEnding
) -> Fields:
    """All that an ending does beside paying, once its quest is closed. Returns what is new."""
    world, facts = call.world, player.facts
    for name, value in ending.facts_after(facts.of("fact")).items():
        await facts.set(call.tx, "fact", name, value)
    if terms.is_written:
        await facts.set(
            call.tx, "ending", terms.written_id, await minute_now(call, player), ending.id
        )
    await _shift_affinities(call, player, ending.affinity, reference)
    risen = await advance(call)
    news = milestones(player.reach, risen.reach)
    news["story"] = newly_told(world, player.reach, risen.reach)
    if ending.next:
        standing = replace(
            risen.standing(), active=written_among(await stored_open_quests(call.tx, player.id))
        )
        if following := world.written.begun_by(ending, standing):
            quest = await begin_written(call, risen, following)
            news["next_quest"] = NextQuest(
                task_id=quest.reference,
                giver=quest.npc,
                reason=following.offer,
                summary=summary(world, quest.terms),
            )
    return news


async def _shift_affinities(
    call: Call, player: Player, changes: Mapping[str, int], reason: str
) -> None:
    for npc in filter(None, map(call.world.npcs.get, changes)):
        relation = await load_relation(call.tx, player.id, npc, call.now)
        await shift_affinity(call.tx, relation, call.now, changes[npc.name], reason, limited=False)
