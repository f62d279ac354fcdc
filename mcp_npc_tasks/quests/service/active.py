"""A player's open quests, brought up to date before anything else reads them."""

import json
from collections.abc import Sequence

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.replies import QuestProgress
from mcp_npc_tasks.players.events import tell
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests.records import Quest
from mcp_npc_tasks.quests.service.effects import lose
from mcp_npc_tasks.quests.service.following import (
    count_toward,
    evidence_for,
    is_late,
    stored_open_quests,
)
from mcp_npc_tasks.world.step import Step


async def open_quests(call: Call, player: Player) -> Sequence[Quest]:
    """The player's active and void quests, newest first. Any whose time has run out expires."""
    quests = await stored_open_quests(call.tx, player.id)
    late = [quest for quest in quests if await is_late(call, player, quest)]
    for quest in late:
        await lose(call, player, quest, "expired")
        title = json.dumps(quest.terms.title, ensure_ascii=False)
        text = call.say("Time ran out for {title}.", title=title)
        await tell(call.tx, call.now, player_account(player.id), quest.reference, text)
    return await stored_open_quests(call.tx, player.id)


async def follow(
    call: Call, player: Player, done: Sequence[Step], at_once: bool
) -> list[QuestProgress]:
    """Counts clears and deeds that are about to be stored. Returns the quests that moved."""
    if not (quests := await open_quests(call, player)):
        return []
    player = await calling_player(call)  # a quest that has just expired may have paid
    evidence = await evidence_for(call, player, quests)
    return await count_toward(call, player, quests, evidence, done, at_once=at_once)
