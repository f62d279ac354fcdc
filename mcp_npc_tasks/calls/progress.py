"""Telling every toolset what a player has done, asking the game's clock, and going to an NPC."""

from collections.abc import Sequence
from typing import Literal

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Journey, QuestProgress
from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.players.service import Player, store_done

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
