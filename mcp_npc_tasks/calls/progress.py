"""Telling every toolset what a player has done, and going to an NPC."""

from collections.abc import Sequence
from dataclasses import replace

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.clock import up_to_date
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.replies import Journey, QuestProgress
from mcp_npc_tasks.players import tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import advanced
from mcp_npc_tasks.players.service import Player, store_done
from mcp_npc_tasks.world.step import Step


async def record(
    call: Call, done: Sequence[Step] = (), *, at_once: bool = False
) -> list[QuestProgress]:
    """Counts these clears and deeds, in order, toward all that wants them. Follow with `advance`.

    Returns the quests that moved. What is done `at_once` counts in whichever order a quest asks
    for. Call it with none after a change to holdings or to the clock, which quests also follow.
    """
    player, moved = await calling_player(call), []
    for toolset in call.toolsets:
        if toolset.follow:
            moved += await toolset.follow(call, player, done, at_once)
    await store_done(call.tx, player, done)
    return moved


def walks(call: Call) -> bool:
    """Whether dealing with an NPC takes the player there. A game that names one has done so."""
    has_map = any(toolset.visit for toolset in call.toolsets)
    rules = call.world.ruleset
    return has_map and rules is not None and rules.travel and call.caller.npc is None


async def visit(call: Call, player: Player, npc: str) -> Journey | None:
    """Takes the player to an NPC, or refuses if there is no way. None if they need not move."""
    go = next((toolset.visit for toolset in call.toolsets if toolset.visit), None)
    return await go(call, player, npc) if go and walks(call) else None


async def advance(call: Call) -> Player:
    """After anything that moves the game on: raises the level and chapter, and ends the story."""
    player = await calling_player(call)
    world, tx, before = call.world, call.tx, player.reach
    xp = player.held.get(world.xp.name, 0)
    reach = advanced(world, before, xp) if world.keeps_journal else before
    if reach.level != before.level:
        await tx.run(tables.SET_LEVEL, player=player.id, level=reach.level)
        await record_event(tx, call.now, "level_reached", player.id, level=reach.level)
    if reach.chapter != before.chapter:
        await tx.run(tables.SET_CHAPTER, player=player.id, chapter=reach.chapter)
        await record_event(tx, call.now, "chapter_reached", player.id, chapter=reach.chapter)
    return await note_story(call, replace(player, reach=reach))


async def note_story(call: Call, player: Player) -> Player:
    """Stores the story's ending when one is first reached, since it is final."""
    player, tx = await up_to_date(call, player), call.tx
    if (ending := player.reach.ending) and ending not in player.facts.of("story"):
        await player.facts.set(tx, "story", ending, 1)
        await record_event(tx, call.now, "story_ended", player.id, ending=ending)
    return player
