"""Storing a draft, and turning it into a quest."""

from dataclasses import replace

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.formats import dump_terms
from mcp_npc_tasks.quests.records import RULE_OF_PAY, SCRIPT, Draft, Quest, Version
from mcp_npc_tasks.quests.rules.endings import written_script
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.quests.rules.tracking import Tracking
from mcp_npc_tasks.quests.service.following import begin
from mcp_npc_tasks.quests.service.written import first_version
from mcp_npc_tasks.quests.views import promise_view
from mcp_npc_tasks.quests.words.dialogue import Script, speech
from mcp_npc_tasks.world.written import WrittenQuest


async def add_draft(
    call: Call, player: Player, npc: str, affinity: int, first: Version, status: str = "pending"
) -> Draft:
    chapter = player.reach.chapter
    row = await call.tx.one(
        tables.ADD_DRAFT,
        player=player.id,
        npc=npc,
        status=status,
        chapter=chapter,
        affinity=affinity,
        pricing=RULE_OF_PAY,
        created_at=call.now,
    )
    return await add_version(call, Draft(row["id"], npc, status, chapter, affinity, ()), first)


async def add_version(call: Call, draft: Draft, version: Version) -> Draft:
    await call.tx.run(
        tables.ADD_VERSION,
        draft_id=draft.id,
        version=len(draft.versions),
        terms=dump_terms(version.terms),
        reward_value=version.reward_value,
        final_min=version.budget.final_min,
        final_max=version.budget.final_max,
        ceiling=version.ceiling,
        created_at=call.now,
    )
    return replace(draft, versions=(*draft.versions, version))


async def publish(call: Call, player: Player, draft: Draft, terms: Terms, script: Script) -> Quest:
    value, stored_script = reward_value(call.world, terms), SCRIPT.dump_json(script).decode()
    if draft.status == "pending":
        await call.tx.run(tables.SET_DRAFT_STATUS, id=draft.id, status="confirmed")
    row = await call.tx.one(
        tables.ADD_QUEST,
        draft_id=draft.id,
        player=player.id,
        npc=draft.npc,
        status="active",
        terms=dump_terms(terms),
        reward_value=value,
        script=stored_script,
        get_speech=speech(script.get_dialogue),
        finish_speech=speech(script.finish_dialogue),
        confirmed_at=call.now,
    )
    quest = Quest(
        row["id"], player.id, draft.npc, "active", terms, value, stored_script, Tracking()
    )
    await record_event(
        call.tx,
        call.now,
        "task_confirmed",
        player.id,
        **dict(promise_view(call.world, quest)),
        giver=draft.npc,
        draft_id=draft.reference,
        get_dialogue=script.get_dialogue,
        finish_dialogue=script.finish_dialogue,
    )
    await begin(call, player, quest)
    return quest


async def begin_written(call: Call, player: Player, written: WrittenQuest) -> Quest:
    """Begins the quest that an ending names as its `next`, with no offer."""
    version = await first_version(call, player, written)
    draft = await add_draft(call, player, written.giver, 0, version, "confirmed")
    return await publish(
        call, player, draft, version.terms, written_script(call.world, version.terms)
    )
