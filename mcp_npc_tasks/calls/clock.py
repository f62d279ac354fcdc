"""What time it is in a player's game."""

from typing import Literal

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.players.service import Player

GameClock = Literal["host", "table"]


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


async def minute_now(call: Call, player: Player) -> int:
    """The time that waits are measured in: the game's, or the real one where it has no clock."""
    clock = clock_of(call, player)
    now = await game_minutes(call, player, clock) if clock else None
    return now[0] if now else call.now // 60


async def up_to_date(call: Call, player: Player) -> Player:
    """`Player.at` the present minute. The clock is read only in a world where that matters."""
    is_timed = call.world.changes_with_time and player.facts.ended
    return player.at(call.world, await minute_now(call, player) if is_timed else 0)
