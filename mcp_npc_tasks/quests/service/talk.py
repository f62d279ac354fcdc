"""talk_to_npc: choosing an NPC, and all that a model needs to play them."""

from collections.abc import Iterable
from itertools import islice

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import MOST_NPCS_LISTED, calling_player, known
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.players import tables as player_tables
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import Talk
from mcp_npc_tasks.quests.records import Quest, drafts_from, quest_from
from mcp_npc_tasks.quests.replies import Conversation, DraftView, NpcEntry, QuestEntry
from mcp_npc_tasks.quests.rules.catalog import catalog_of
from mcp_npc_tasks.quests.rules.offers import suggested_types
from mcp_npc_tasks.quests.service.journal import active_quests, holdings, undertaking
from mcp_npc_tasks.quests.service.meeting import meet
from mcp_npc_tasks.quests.views import draft_fields, standing_fields
from mcp_npc_tasks.world.model import Npc

_ABOUT_LENGTH = 120
_QUESTS_REMEMBERED = 4


async def talk_to_npc(call: Call, sent: Talk) -> Conversation:
    world, player = call.world, await calling_player(call)
    name = sent.npc or call.caller.npc
    if name is None:
        return Conversation(
            npcs=[_entry(npc) for npc in islice(world.npcs.values(), MOST_NPCS_LISTED)],
            **standing_fields(world, player.reach),
            next=call.say(
                f"Call talk_to_npc with the name of one of the {len(world.npcs)} NPCs.",
                f"共有 {len(world.npcs)} 名 NPC，请用其中一个名字调用 talk_to_npc。",
            ),
        )
    npc = known(world, "npc", world.npcs, "npc", name)
    if call.caller.npc not in (None, npc.name):
        raise Refusal(
            "forbidden",
            call.say(
                f"This conversation is with {call.caller.npc}.",
                f"本次对话的对象是{call.caller.npc}。",
            ),
            call.say("Call talk_to_npc without npc.", "请不带 npc 调用 talk_to_npc。"),
        )
    if call.caller.npc is None and player.npc != npc.name:
        await call.tx.run(player_tables.SET_NPC, player=player.id, npc=npc.name)
    return await _conversation(call, player, npc)


async def _conversation(call: Call, player: Player, npc: Npc) -> Conversation:
    world, meeting = call.world, await meet(call, player, npc)
    pending = drafts_from(await call.tx.all(tables.PENDING_DRAFT, player=player.id, npc=npc.name))
    ready = await _ready_for(call, player, npc)
    recent = await call.tx.all(
        tables.QUESTS_WITH_NPC, player=player.id, npc=npc.name, limit=_QUESTS_REMEMBERED
    )
    if ready:
        next_step = call.say(
            "When the player reports back, call turn_in_task for each of ready_to_turn_in.",
            "玩家来交任务时，对 ready_to_turn_in 中的任务调用 turn_in_task。",
        )
    elif pending:
        next_step = call.say(
            "An offer awaits the player's answer: confirm, update or cancel it only as they say.",
            "有一份草案在等玩家答复：按玩家的意思确认、修改或取消。",
        )
    else:
        next_step = call.say(
            "Speak as this NPC. If a quest fits, call prepare_task_context, then draft_agent_task.",
            "以该 NPC 的口吻说话。若适合派任务，依次调用 prepare_task_context、draft_agent_task。",
        )
    shop_types = catalog_of(world).shop_reward_types(npc, player.reach.chapter)
    return Conversation(
        npc=npc.name,
        persona=npc.persona,
        role=npc.role,
        title=npc.title,
        emotions=npc.emotions,
        suggested_task_types=world.task_types.label_all(suggested_types(meeting.situation)),
        shop_reward_types=world.kinds.label_all(shop_types),
        affinity=meeting.relation.affinity,
        affinity_level=world.affinity_label(meeting.relation.affinity),
        **standing_fields(world, player.reach),
        pending_draft=DraftView(**draft_fields(world, pending[0])) if pending else None,
        recently_refused=meeting.recently_refused,
        ready_to_turn_in=_entries(ready),
        recent_quests=_entries(map(quest_from, recent)),
        next=next_step,
    )


async def _ready_for(call: Call, player: Player, npc: Npc) -> list[Quest]:
    if not call.world.keeps_journal:
        return []
    here = [quest for quest in await active_quests(call) if quest.terms.finish_npc == npc.name]
    needs_items = any(q.terms.finish_submit_items or q.terms.finish_contain_items for q in here)
    held = await holdings(call) if needs_items else {}
    return [quest for quest in here if undertaking(call, player, quest, held).ready]


def _entries(quests: Iterable[Quest]) -> list[QuestEntry] | None:
    entries = [
        QuestEntry(task_id=q.reference, title=q.terms.title, status=q.status) for q in quests
    ]
    return entries or None


def _entry(npc: Npc) -> NpcEntry:
    about = npc.persona.partition(". ")[0] or npc.title or npc.role
    return NpcEntry(name=npc.name, about=about[:_ABOUT_LENGTH])
