"""Reading and changing a player's state, inside the caller's transaction."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mcp_npc_tasks.players import ledger, tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.objectives import Clears, Requirement
from mcp_npc_tasks.players.rules import Reach, Start, advanced, saved_or_starting
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import World


@dataclass(frozen=True, slots=True)
class Player:
    id: str
    reach: Reach
    npc: str | None  # the last one that talk_to_npc chose
    clears: Clears


async def load_player(tx: Transaction, world: World, start: Start, player: str) -> Player:
    rows = await tx.all(tables.PLAYER_AND_CLEARS, player=player)
    unsaved: Row = dict.fromkeys(tables.players.c.keys())
    row = next((r for r in rows if r["mark"] is None), unsaved)
    clears = Clears(
        {Requirement(r["stage"], Difficulty(r["difficulty"])): r["mark"] for r in rows if r["mark"]}
    )
    chapter, level = saved_or_starting(world, start, row["chapter"], row["level"])
    reach = Reach(
        chapter,
        level,
        world.gates.intersection(clear.stage_name for clear in clears.marks),
        frozenset(json.loads(row["unlocked_stages"])) if row["unlocked_stages"] else None,
    )
    return Player(player, reach, row["npc"], clears)


async def record_clears(
    tx: Transaction, world: World, player: Player, cleared: Iterable[Requirement]
) -> Player:
    """Takes the world's exact names. Follow it with `advance`."""
    new = dict.fromkeys(cleared, player.clears.mark + 1)
    for clear, mark in new.items():
        stage, difficulty = clear.stage_name, clear.difficulty.value
        await tx.run(
            tables.SET_CLEAR, player=player.id, stage=stage, difficulty=difficulty, mark=mark
        )
    gates = player.reach.cleared | world.gates.intersection(clear.stage_name for clear in new)
    clears = Clears({**player.clears.marks, **new})
    return replace(player, reach=replace(player.reach, cleared=gates), clears=clears)


async def advance(tx: Transaction, world: World, player: Player, now: int) -> Player:
    """After a clear or a gain in experience: raise the level and chapter as far as they go."""
    if not world.keeps_journal:
        return player
    xp = await ledger.balance(tx, ledger.player_account(player.id), world.xp.name)
    reach = advanced(world, player.reach, xp)
    if reach.level != player.reach.level:
        await tx.run(tables.SET_LEVEL, player=player.id, level=reach.level)
        await record_event(tx, now, "level_reached", player.id, level=reach.level)
    if reach.chapter != player.reach.chapter:
        await tx.run(tables.SET_CHAPTER, player=player.id, chapter=reach.chapter)
        await record_event(tx, now, "chapter_reached", player.id, chapter=reach.chapter)
    return replace(player, reach=reach)
