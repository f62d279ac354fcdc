"""Reading and changing a player's state, inside the caller's transaction."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce

from mcp_npc_tasks.objectives.reach import Reach
from mcp_npc_tasks.objectives.step import Evidence, Step
from mcp_npc_tasks.objectives.steps import kind_of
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
    hosted: bool  # whether a host has ever reported for them
    game_minutes: int | None  # the host's clock, if it reports one
    earnings: str | None  # as JSON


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
    return Player(
        player, reach, row["npc"], clears, bool(row["hosted"]), row["game_minutes"], row["earnings"]
    )


async def load_evidence(tx: Transaction, player: Player, steps: Iterable[Step] = ()) -> Evidence:
    """With the totals of only the deeds that these steps count, however many others there are."""
    deeds = {}
    for action, target in {(s.action, s.target) for s in steps if kind_of(s.action).is_tallied}:
        if row := await tx.first(tables.DEED, player=player.id, action=action, target=target):
            deeds[action, target] = row["total"]
    return Evidence(player.clears, await ledger.holdings(tx, player_account(player.id)), deeds)


async def note_host(tx: Transaction, player: Player, game_minutes: int | None = None) -> Player:
    """Notes that a game speaks for this player, and its clock, which never runs backwards."""
    minutes = max((m for m in (player.game_minutes, game_minutes) if m is not None), default=None)
    if not player.hosted or minutes != player.game_minutes:
        await tx.run(tables.SET_HOSTED, player=player.id, hosted=1, game_minutes=minutes)
    return replace(player, hosted=True, game_minutes=minutes)


async def store_done(tx: Transaction, world: World, player: Player, done: Iterable[Step]) -> Player:
    """Stores clears and deeds, given in the world's exact names."""
    new = reduce(Evidence.after, done, Evidence(player.clears))
    for (action, target), total in new.deeds.items():
        await tx.run(tables.ADD_DEEDS, player=player.id, action=action, target=target, total=total)
    for (stage, difficulty), mark in new.clears.items() - player.clears.items():
        await tx.run(
            tables.SET_CLEAR, player=player.id, stage=stage, difficulty=difficulty, mark=mark
        )
    gates = world.gates.intersection(stage for stage, _ in new.clears)
    return replace(player, reach=replace(player.reach, cleared=gates), clears=new.clears)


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
