"""Reading and changing a player's state, inside the caller's transaction."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from mcp_npc_tasks.objectives.reach import Reach
from mcp_npc_tasks.objectives.step import Evidence, Step
from mcp_npc_tasks.players import ledger, tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import Start, advanced, player_account, saved_or_starting
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.world.model import World


@dataclass(frozen=True, slots=True)
class Player:
    id: str
    reach: Reach
    npc: str | None  # the last one that talk_to_npc chose
    clears: Mapping[tuple[str, str], int]  # as in Evidence


async def load_player(tx: Transaction, world: World, start: Start, player: str) -> Player:
    unsaved: Row = dict.fromkeys(tables.players.c.keys())
    row = await tx.first(tables.PLAYER, player=player) or unsaved
    rows = await tx.all(tables.CLEARS, player=player)
    clears = {(clear["stage"], clear["difficulty"]): clear["mark"] for clear in rows}
    reach = Reach(
        *saved_or_starting(world, start, row["chapter"], row["level"]),
        world.gates.intersection(stage for stage, _ in clears),
        frozenset(json.loads(row["unlocked_stages"])) if row["unlocked_stages"] else None,
    )
    return Player(player, reach, row["npc"], clears)


async def load_evidence(tx: Transaction, player: Player) -> Evidence:
    return Evidence(player.clears, await ledger.holdings(tx, player_account(player.id)))


async def record_clears(
    tx: Transaction, world: World, player: Player, cleared: Iterable[Step]
) -> Player:
    """Stores clears, given in the world's exact names. Follow it with `advance`."""
    mark = Evidence(player.clears).mark + 1
    new = {(step.target, str(step.difficulty)): mark for step in cleared}
    for stage, difficulty in new:
        await tx.run(
            tables.SET_CLEAR, player=player.id, stage=stage, difficulty=difficulty, mark=mark
        )
    gates = player.reach.cleared | world.gates.intersection(stage for stage, _ in new)
    return replace(
        player, reach=replace(player.reach, cleared=gates), clears={**player.clears, **new}
    )


async def advance(tx: Transaction, world: World, player: Player, now: int) -> Player:
    """After a clear or a gain in experience: raise the level and chapter as far as they go."""
    if not world.keeps_journal:
        return player
    xp = await ledger.balance(tx, player_account(player.id), world.xp.name)
    reach = advanced(world, player.reach, xp)
    if reach.level != player.reach.level:
        await tx.run(tables.SET_LEVEL, player=player.id, level=reach.level)
        await record_event(tx, now, "level_reached", player.id, level=reach.level)
    if reach.chapter != player.reach.chapter:
        await tx.run(tables.SET_CHAPTER, player=player.id, chapter=reach.chapter)
        await record_event(tx, now, "chapter_reached", player.id, chapter=reach.chapter)
    return replace(player, reach=reach)
