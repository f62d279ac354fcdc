"""Telling every toolset what a player has done, asking the game's clock, and going to an NPC."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Journey, QuestProgress
from mcp_npc_tasks.players import tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import advanced
from mcp_npc_tasks.players.service import Player, store_done
from mcp_npc_tasks.world.step import Step

GameClock = Literal["host", "table"]


async def record(
    call: Call, player: Player, done: Sequence[Step] = (), *, at_once: bool = False
) -> tuple[Player, list[QuestProgress]]:
    """Counts these clears and deeds, in order, toward all that wants them. Follow with `advance`.

    Returns the player, and the quests that moved. What is done `at_once` counts in whichever
    order a quest asks for. Call it with none after a change to holdings or to the clock, which
    quests also follow.
    """
    moved = []
    for toolset in call.toolsets:
        if toolset.follow:
            moved += await toolset.follow(call, player, done, at_once)
    return await store_done(call.tx, call.world, player, done), moved


async def game_minutes(call: Call, player: Player, clock: GameClock) -> tuple[int, str] | None:
    """The time on one of the game's clocks and its campaign, if the player has that clock."""
    if clock == "host":
        return None if player.game_minutes is None else (player.game_minutes, "")
    reader = next((t.game_minutes for t in call.toolsets if t.game_minutes), None)
    return await reader(call) if reader else None


def clock_of(call: Call, player: Player) -> GameClock | None:
    """The clock that a new deadline runs on: the host's where it reports one, else the table's."""
    if player.game_minutes is not None:
        return "host"
    return "table" if any(toolset.game_minutes for toolset in call.toolsets) else None


def walks(call: Call) -> bool:
    """Whether dealing with an NPC takes the player there. A game that names one has done so."""
    has_map = any(toolset.visit for toolset in call.toolsets)
    rules = call.world.ruleset
    return has_map and rules is not None and rules.travel and call.caller.npc is None


async def visit(call: Call, player: Player, npc: str) -> Journey | None:
    """Takes the player to an NPC, or refuses if there is no way. None if they need not move."""
    go = next((toolset.visit for toolset in call.toolsets if toolset.visit), None)
    return await go(call, player, npc) if go and walks(call) else None


async def minute_now(call: Call, player: Player) -> int:
    """The time that waits are measured in: the game's, or the real one where it has no clock."""
    clock = clock_of(call, player)
    now = await game_minutes(call, player, clock) if clock else None
    return now[0] if now else call.now // 60


async def up_to_date(call: Call, player: Player) -> Player:
    """`Player.at` the present minute. The clock is read only in a world where that matters."""
    is_timed = call.world.changes_with_time and player.facts.ended
    return player.at(call.world, await minute_now(call, player) if is_timed else 0)


async def advance(call: Call, player: Player) -> Player:
    """After anything that moves the game on: raises the level and chapter, and ends the story."""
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
